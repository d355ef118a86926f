import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordrum.text.policy import RECIPES, TextPolicy, fold

SENTENCE = "Får EU:s 2 idéer, (i e-post) på Müllers ö?"
texts = st.text() | st.text("aÅéÖİΣß-:'’., \n019\u0301\u030a\xa0\u2009\xad\u200b()ह्ि")
policies = st.builds(
    TextPolicy, st.sampled_from(["sv", "en", "tr"]), st.sampled_from(RECIPES), st.booleans()
)


@pytest.mark.parametrize(
    ("recipe", "keep_case", "tokens"),
    [
        ("thesis", False, "får eu s två idéer i e post på müllers ö"),
        ("fasttext", False, "får eu s idéer , ( i e - post ) på müllers ö ?"),
        ("words", False, "får eu:s två idéer i e-post på müllers ö"),
        ("words", True, "Får EU:s två idéer i e-post på Müllers ö"),
        ("tokenised", False, SENTENCE),
    ],
)
def test_recipes(recipe, keep_case, tokens):
    assert TextPolicy("sv", recipe, keep_case).tokens(SENTENCE) == tokens.split()


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("word", ["हिन्दी", "தமிழ்", "كِتَاب", "ọ̀rọ̀", "ö", "lång" * 5000], ids=len)
def test_words_stay_whole(recipe, word):
    assert TextPolicy("sv", recipe).word(word) == word


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        (
            "hon sa: ”ja”, “nej”; «kanske» (c’est ''så'')!",
            'hon sa " ja " , " nej " kanske» ( c \' est så ) !',
        ),
        (
            "3,14 km/h, 50 % a,b a*b=c|d 1914–1918 t.ex. mp3-fil?",
            ", km/h , % a,b a b c d – t . ex . mp - fil ?",
        ),
    ],
)
def test_fasttext_gives_what_its_script_gave(line, tokens):
    assert TextPolicy("sv", "fasttext").tokens(line) == tokens.split()


def test_a_word_is_one_token_or_none():
    words = [" Idé.", "e-post", "komma ihåg", "?", "", "12"]
    assert list(map(TextPolicy("sv").word, words)) == ["idé", None, None, None, None, "tolv"]


def test_turkish_has_two_letters_i():
    assert TextPolicy("tr").tokens("ISPARTA İzmir") == ["ısparta", "izmir"]
    assert TextPolicy("sv").tokens("ISPARTA İzmir") == ["isparta", "izmir"]


@pytest.mark.parametrize("language", ["tr", "az", "az-latn"])
def test_case_is_folded_by_the_language(language):
    for written, lower in [("Işık", "ışık"), ("İzmir", "izmir"), ("I\u0307zmir", "izmir")]:
        assert TextPolicy(language).fold_case(written) == fold(written, language) == lower
        assert TextPolicy(language, keep_case=True).fold_case(written) == written


def test_unknown_recipe():
    with pytest.raises(ValueError, match="'theses' is no recipe"):
        TextPolicy("sv", "theses")


@given(policies, texts)
def test_tokens_are_nfc_and_free_of_space(policy, text):
    for token in policy.tokens(text):
        assert token.split() == [token]
        assert unicodedata.is_normalized("NFC", token)


@given(policies, st.lists(texts | st.text('IÅab(.,"!: 1'), max_size=6))
def test_chunks_have_the_same_tokens_alone_and_together(policy, parts):
    text = " ".join(parts)
    chunks = [chunk.decode() for chunk in policy.join_chunks(text.encode()).split()]
    lines = policy.spell_chunks("".join(chunk + "\n" for chunk in chunks)).split("\n")
    spelled = [list(filter(None, line.split(" "))) for line in lines]
    assert spelled == [*map(policy.tokens, chunks), []]
    assert [token for tokens in spelled for token in tokens] == policy.tokens(text)


@given(policies, texts)
def test_unicode_form_makes_no_difference(policy, text):
    assert policy.tokens(unicodedata.normalize("NFD", text)) == policy.tokens(text)


@given(st.sampled_from(["thesis", "words", "tokenised"]), texts)
def test_a_token_is_its_own_word(recipe, text):
    policy = TextPolicy("sv", recipe)
    for token in policy.tokens(text):
        assert policy.word(token) == token


@given(
    st.sampled_from(["thesis", "fasttext", "words"]),
    st.integers(0, len(SENTENCE)),
    st.sampled_from("\xad\u200b\u200c\u200d\u200e\u2060\ufeff\ufe0f\u034f\u3164\x07"),
)
def test_invisible_characters_make_no_difference(recipe, place, invisible):
    policy = TextPolicy("sv", recipe)
    assert policy.tokens(SENTENCE[:place] + invisible + SENTENCE[place:]) == policy.tokens(SENTENCE)
