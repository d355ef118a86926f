from collections import Counter

import pytest

from ordrum import Corpus, UserError
from ordrum.corpus.formats import text as plain_text
from ordrum.text.policy import TextPolicy

FROM_A_PDF = "Det ﬁnns ﬂera skäl för att byg-\nga en hög\u00ad\nre bro. Sommar-\noch vinterväg.\n"
PLAIN = "det finns flera skäl för att bygga en högre bro sommar och vinterväg"


@pytest.mark.parametrize("recipe", ["thesis", "words"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n", "\n   "])
def test_text_from_a_pdf_has_its_words(recipe, line_end):
    assert TextPolicy("sv", recipe).tokens(FROM_A_PDF.replace("\n", line_end)) == PLAIN.split()


@pytest.mark.parametrize(
    ("written", "tokens"),
    [
        ("EU-\nlandet", "eu landet"),
        ("e-\npost", "e post"),
        ("Nord-\nSyd", "nord syd"),
        ("slut-\n\nbörjan", "slut början"),
        ("ja -\nnej", "ja nej"),
        ("pre-\nand post", "pre and post"),
        ("fö\u2010\nre", "före"),
        ("HÖG\u00ad\nRE", "högre"),
        ("ｗｉｄｅ 𝐛𝐨𝐥𝐝 ﻛﺘﺎﺏ", "wide bold كتاب"),
        ("ខ្ញុំ\u200bទៅ\u200bផ្ទះ", "ខ្ញុំ ទៅ ផ្ទះ"),
        ("ฉัน\u200bไป lång\u200bord", "ฉัน ไป långord"),
    ],
)
def test_only_what_print_did_is_undone(written, tokens):
    assert TextPolicy("sv").tokens(written) == tokens.split()


@pytest.mark.parametrize(
    ("broken", "elsewhere", "word"),
    [
        ("well-\nknown", "well-known Well-known wellknown", "well-known"),
        ("to-\nday", "today today to-day", "today"),
        ("byg-\nga", "", "bygga"),
        ("state-\nof-the-\nart", "state-of-the-art", "state-of-the-art"),
        ("well-es-\ntab-\nlished", "well-established", "well-established"),
        ("col-\nlegi", "col·legi", "col·legi"),
        ("co\u00ad\nop", "co-op", "coop"),
        ("EU-\nlandet", "", "eu-landet"),
        ("e-\npost", "", "e-post"),
        ("1800-\ntalet", "", "1800-talet"),
    ],
)
def test_a_word_divided_at_a_line_end_is_spelled_as_the_corpus_mostly_has_it(
    broken, elsewhere, word
):
    corpus = Corpus.from_texts([broken] * 4 + [elsewhere], "sv", min_count=1, threads=1)
    assert [corpus.words[i] for i in corpus.ids[:4]] == [word] * 4
    assert corpus.vocabulary == Counter([word] * 4 + elsewhere.lower().split())


@pytest.mark.parametrize("text", ["EU-\noch", "sommar-\noch", "slut-\nNästa", "1914-\n1918"])
def test_a_hyphen_that_ends_a_word_joins_nothing(text):
    assert len(TextPolicy("de", "words").tokens(f"{text} ")) == 2


@pytest.mark.parametrize("block", range(16, 40))
def test_a_broken_word_is_joined_wherever_the_file_is_cut(tmp_path, monkeypatch, block):
    monkeypatch.setattr(plain_text, "BLOCK_CHARACTERS", block)
    (tmp_path / "a.txt").write_text(FROM_A_PDF * 3, "utf-8")
    corpus = Corpus.read(tmp_path / "a.txt", "sv", min_count=1, threads=1)
    assert [corpus.words[i] for i in corpus.ids] == PLAIN.split() * 3


@pytest.mark.parametrize(
    "segmented",
    [
        "我们 明天 一起 去 图书馆 看 书，然后 回 家 吃 晚饭。",
        "私 は 明日 友達 と 図書館 へ 行き ます。",
        "พรุ่งนี้ ฉัน จะ ไป ห้องสมุด กับ เพื่อน",
    ],
)
def test_text_without_spaces_must_be_segmented_first(segmented):
    with pytest.raises(UserError, match="Segment the text first"):
        Corpus.from_texts([segmented.replace(" ", "")] * 20, threads=1)
    assert segmented.split()[1] in Corpus.from_texts([segmented] * 20, threads=1).words


def test_a_quotation_in_chinese_stops_nothing():
    text = "Ordspråket lyder så här på kinesiska: 千里之行始于足下"
    assert "lyder" in Corpus.from_texts([text] * 5, "sv", threads=1).words
