import random

import pytest
from conllu import parse as parse_conllu
from corpus_cases import read, save, words

from ordrum import UserError


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def conllu(*rows):
    return "".join("\t".join([*row.split(), *"____", "0", *"__"]) + "\n" for row in rows) + "\n"


def test_conllu_forms_lemmas_and_documents():
    first = conllu("1 Fåglarna fågel", "2 återvänder återvända", "2.1 tomt tom", "3 . .")
    second = conllu("1-2 del _", "1 de de", "2 el el", "3 Xyz _")
    name = save("a.conllu", f"# newdoc id = a\n# text = Annat\n{first}{first}# newdoc\n{second}")
    assert words(read(name)) == ["fåglarna återvänder fåglarna återvänder", "del xyz"]
    assert words(read(name, lemmas=True)) == ["fågel återvända fågel återvända", "de el xyz"]
    assert words(read(name, where={"id": "a"})) == words(read(name))[:1]
    twice = read(save("b.conllu", f"# newdoc\n# newdoc id = b\n{first}"))
    assert twice.metadata["id"].tolist() == ["b"]
    with pytest.raises(UserError, match="no lemma"):
        read(save("a.conllu", conllu("1 a _")), lemmas=True)
    with pytest.raises(UserError, match=r"a\.conll, line 6: .*no CoNLL-U"):
        read(save("a.conll", first + "Anna\tB-PER\n"))


def test_conllu_gives_the_words_that_a_full_parser_finds():
    pick, text = random.Random(1).choice, ""
    for _ in range(200):
        text += pick(["", "", "# newdoc id = a = b\n", "#newdoc\n", "# newdocs = 2\n# 1\tx\n"])
        for number in range(1, pick([2, 3, 12])):
            form, lemma = pick(["ön", "ha kvar", "#ab"]), pick(["ö", "_", "ta i"])
            text += (
                pick(["", " "]) + pick(["\t", "   "]).join([str(number), form, lemma, *"X_"]) + "\n"
            )
        text += pick(["\n", " \t\n", "\n\n\n"])
    name = save("a.conllu", text.rstrip().replace("\n", "\r\n").encode("utf-8-sig"))

    for column in ("form", "lemma"):
        documents = [""]
        for sentence in parse_conllu(text):
            documents += [""] * any(key in sentence.metadata for key in ("newdoc", "newdoc id"))
            found = (word[column].strip("_") or word["form"] for word in sentence)
            documents[-1] += " ".join(found) + "\n"
        plain = read(save("plain.txt", "\n".join(documents)))
        corpus = read(name, lemmas=column == "lemma")
        assert words(corpus) == words(plain)
        assert set(corpus.metadata["id"].dropna()) == {"a = b"}


@pytest.mark.parametrize(
    "row",
    [
        "x\ta\ta\tX",
        "_\ta\ta\tX",
        "2\ta\ta",
        "2\ta\ta\t",
        "2 a a X",
        "3-1\ta\ta\tX",
        "# global.columns = FORM",
    ],
)
def test_conllu_names_and_shows_a_bad_row(row):
    good = conllu("1 ön ö")
    with pytest.raises(UserError, match=r"a\.conllu, line 8: '.+' is no CoNLL-U"):
        read(save("a.conllu", f"\n{good}\n{good}{good.strip()}\n{row}\n\n{good}"))


DEL = conllu("1-2 del _", "1 de de", "2 el el")


@pytest.mark.parametrize(
    ("text", "forms", "lemmas"),
    [
        (DEL.rstrip() + "\n" + conllu("1 ön ö"), "del ön", "de el ö"),
        (DEL.replace("\n", "\r\r\n"), "del", "de el"),
        (f"\ufeff{DEL}\ufeff# text = ön\n{conllu('1 ön ö')}", "del ön", "de el ö"),
        (conllu("0 ROOT ROOT", "1 ön ö") + "1 \tbron\t\tX\n", "ön bron", "ö bron"),
        ("# global.columns = ID UPOS LEMMA FORM\n1\tNOUN\tö\tön\n", "ön", "ö"),
    ],
)
def test_conllu_as_tools_and_people_save_it(text, forms, lemmas):
    name = save("a.conllu", text)
    assert words(read(name)) + words(read(name, lemmas=True)) == [forms, lemmas]


def test_conllu_plus_without_lemmas_does_not_give_its_tags_for_them():
    name = save("a.conllu", "# global.columns = ID FORM UPOS\n1\tön\tNOUN\n")
    assert words(read(name)) == ["ön"]
    with pytest.raises(UserError, match="no lemma"):
        read(name, lemmas=True)


def test_conllu_is_known_by_its_start():
    assert words(read(save("a.txt", "# text = x\n1\tön\tö\tNOUN\t_\t_\t0\troot\t_\t_\n"))) == ["ön"]
