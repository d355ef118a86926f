import unicodedata
from collections import Counter

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from ordrum import Corpus
from ordrum.text.policy import TextPolicy

ZWNJ, ZWJ = "\u200c", "\u200d"
# These need no language to be given.
DIVIDED = [
    ("fr", "L'école, une école, d’école", "l école une école d école"),
    ("fr", "Jusqu'à l’Europe qu'il n'y a, l'homme", "jusqu à l europe qu il n y a l homme"),
    ("fr", "« 'l'été' » l´île lʼÉtat", "l été l île l état"),
    ("it", "Dell'Europa un'amica c'è nell’anno l'8", "dell europa un amica c è nell anno l 8"),
    ("ca", "L'escola d'aigua s'ha", "l escola d aigua s ha"),
    ("oc", "L'ostal qu'es", "l ostal qu es"),
    ("ga", "D'ól m'athair, d'fhág", "d ól m athair d fhág"),
    ("br", "D'ar c'hoari n'eo", "d ar c'hoari n eo"),
    ("el", "Σ'αγαπώ απ’το σʼ εμένα λόγος\u0387και", "σ αγαπώ απ το σ εμένα λόγος και"),
    ("he", "בית־ספר בית-ספר ב-2020", "בית ספר בית ספר ב 2020"),
    ("he", "ב\"הארץ\" 'שלום' 'ספר' 'עיר גדולה'", "ב הארץ שלום ספר עיר גדולה"),
    ("ar", "مدرسة مدرســـة ـــــ قال:نعم", "مدرسة مدرسة قال نعم"),
    ("am", "ሰላም፡ለዓለም። ሰላም:ለዓለም::", "ሰላም ለዓለም ሰላም ለዓለም"),
    ("bo", "བཀྲ་ཤིས།", "བཀྲ ཤིས"),
    ("zh", "约翰·史密斯", "约翰 史密斯"),
]
DIVIDED_IN_ITS_LANGUAGE = [
    ("fr", "j't'aime", "j t aime"),
    ("it", "trent'anni l'FBI O'Brien McDonald's", "trent anni l fbi o'brien mcdonald's"),
    ("ca", "porta'l l'FBI", "porta l l fbi"),
    ("ga", "b'fhéidir", "b fhéidir"),
    ("cy", "Mae'r ci a'i dad", "mae r ci a i dad"),
    ("mt", "Il-ktieb tal-Belt f'Malta m'għandux", "il ktieb tal belt f malta m għandux"),
    ("lb", "d'Kanner", "d kanner"),
    ("en", "kW·h", "kw h"),
]
WHOLE = {
    "fr": "aujourd'hui quelqu'un presqu'île prud'homme chef-d'œuvre peut-être étudiant·e·s",
    "en": "don't o'clock o'er ma'am y'all d'you rock'n'roll l's qur'an hawaiʻi novel·la",
    "sv": "eu:s e-post 1800-talet",
    "ca": "col·legi",
    "oc": "des·har",
    "nl": "auto's zo'n m'n d'r",
    "br": "c'hwec'h marc'h",
    "ga": "n-athair t-uisce",
    "tr": "ankara'da türkiye'nin 1990'da",
    "uk": "м'ясо",
    "el": "ό,τι",
    "haw": "ʻōlelo",
    "he": "ארה״ב ח״כים ג׳ורג׳ פרופ׳",
    "fa": f"نامه{ZWNJ}ای نام{ZWNJ}های می{ZWNJ}روم ۳٫۱۴",
    "si": f"ශ්{ZWJ}රී",
    "mr": f"दर्{ZWJ}या दर्या",
    "bn": f"র{ZWJ}্যাব",
    "ml": f"സദ്{ZWNJ}വാരം സദ്വാരം അവന്",
    "mn": "ᠬᠠᠷ\u180eᠠ",
}
SAME_WORD = [
    ("ca", "novel·la noveŀla NOVEĿLA novel‧la"),
    ("he", "ארה״ב ארה\"ב ארה”ב ארה''ב"),
    ("he", "ג׳ירפה ג'ירפה ג’ירפה"),
    ("he", "ג׳ורג׳ ג'ורג'"),
    ("uk", "м'ясо м’ясо мʼясо м`ясо"),
    ("be", "сям'я сям’я сямʼя"),
    ("br", "c'hoari cʼhoari c’hoari"),
    ("en", "hawai'i Hawai‘i"),
    ("hy", "ինչու ինչո՞ւ ինչո՜ւ ինչո՛ւ"),
    ("hy", "կ'ուզեմ կ՚ուզեմ"),
    ("ar", "مدرسة مدرســـة"),
    ("fa", f"می{ZWNJ}روم می{ZWNJ}{ZWNJ}روم {ZWNJ}می{ZWNJ}\u200fروم{ZWNJ}"),
    ("fa", f"روزها روز{ZWNJ}ها"),
    ("hi", f"क्या क्{ZWJ}या क्{ZWNJ}या"),
    ("ml", f"അവൻ അവന്{ZWJ}"),
    ("bn", f"হঠাৎ হঠাত্{ZWJ}"),
    ("mn", "ᠨᠣᠮ\u180eᠤᠨ ᠨᠣᠮ\u202fᠤᠨ"),
    ("de", f"auflage Auf{ZWNJ}lage"),
]
SAME_WORD_IN_ITS_LANGUAGE = [
    ("ca", "col·legi col.legi col•legi"),
    ("uk", "п'ять п\"ять"),
    ("uz", "oʻzbek o'zbek O‘zbek o`zbek"),
    ("uz", "togʻ tog' tog‘"),
    ("haw", "ʻōlelo 'ōlelo ‘Ōlelo"),
    ("haw", "hawaiʻi Hawai'i"),
    ("mt", "taʼ ta' ta’"),
    ("ha", "ʼyan 'yan"),
    ("nv", "łóóʼ łóó'"),
    ("ckb", f"ئەمە ئه{ZWNJ}مه{ZWNJ}"),
]


def also_without_language(cases):
    return [*cases, *(("und", *rest) for _, *rest in cases)]


def read(text, language):
    corpus = Corpus.from_texts([text], language, min_count=1, threads=1)
    return [corpus.words[i] for i in corpus.ids]


@pytest.mark.parametrize(
    ("language", "text", "tokens"), also_without_language(DIVIDED) + DIVIDED_IN_ITS_LANGUAGE
)
def test_a_mark_between_words_divides_them(language, text, tokens):
    assert read(text, language) == TextPolicy(language, "words").tokens(text) == tokens.split()
    cased = TextPolicy(language, "words", keep_case=True).tokens(text)
    assert [token.lower() for token in cased] == tokens.split()


@pytest.mark.parametrize(("language", "words"), also_without_language(WHOLE.items()))
def test_a_mark_inside_a_word_stays(language, words):
    policy, words = TextPolicy(language, "words"), words.split()
    assert read(", ".join(words), language) == words
    assert list(map(policy.word, words)) == list(map(policy.spelling, words)) == words


@pytest.mark.parametrize(
    ("language", "ways"), also_without_language(SAME_WORD) + SAME_WORD_IN_ITS_LANGUAGE
)
def test_the_ways_to_type_a_word_give_one_token(language, ways):
    policy, ways = TextPolicy(language, "words"), ways.split(" ")
    assert Counter(read(" ".join(ways), language)) == {ways[0]: len(ways)}
    assert {*map(policy.word, ways), *map(policy.spelling, ways)} == {ways[0]}


@pytest.mark.parametrize("language", ["sv", "en", "de", "qu"])
def test_a_language_without_elision_keeps_its_apostrophes(language):
    assert read("D'Alembert t'anta", language) == ["d'alembert", "t'anta"]


@pytest.mark.parametrize("language", ["haw", "uz", "mt"])
def test_quotes_around_a_word_are_no_letters(language):
    assert read("'alo' ‘alo’", language) == ["alo", "alo"]


def test_a_word_of_a_vector_file_is_never_divided():
    assert TextPolicy("fr", "words").spelling("L’École") == "l'école"


@pytest.mark.parametrize("word", ["col·legi", "ארה״ב", f"می{ZWNJ}روم", "ᠬᠠᠷ\u180eᠠ", "ինչո՞ւ"])
def test_unicode_has_no_boundary_in_these_words_either(word):
    assert regex.split(r"(?V1w)\b", word) == ["", word, ""]
    assert len(read(word, "und")) == 1


@pytest.mark.parametrize("recipe", ["thesis", "fasttext"])
def test_the_other_recipes_keep_their_rules(recipe):
    tokens = TextPolicy("fa", recipe).tokens(f"نامه{ZWNJ}ای مدرســة aujourd'hui")
    assert [token for token in tokens if token != "'"] == ["نامهای", "مدرســة", "aujourd", "hui"]


@given(
    st.sampled_from(["und", "fr", "it", "ca", "mt", "uz", "haw", "ckb", "uk"]),
    st.text(f"lLaoé1גהصـσن्കന്ᠠ'’‘ʼ\"·.,:-\u05f3\u05f4\u0301\u202f{ZWNJ}{ZWJ} "),
    st.booleans(),
)
def test_a_corpus_has_the_tokens_of_the_policy(language, text, phrases):
    policy = TextPolicy(language, "words", phrases=phrases)
    lines = policy.spell_chunks("".join(f"{chunk}\n" for chunk in text.split(" ")))
    assert lines.split() == policy.tokens(text, stops=phrases)
    assert [token for token in lines.split() if regex.match(r"\w", token)] == policy.tokens(text)
    assert all(unicodedata.is_normalized("NFC", token) for token in lines.split())
