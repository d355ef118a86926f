import gzip
import subprocess
import sys
from pathlib import Path

import pytest

from ordrum import Corpus, Graph, UserError
from ordrum.graphs.lexicons.mythes import MyThes
from ordrum.graphs.lexicons.unimorph import UniMorph
from ordrum.study.plan.graphs import graph as graph_job
from ordrum.study.plan.plan import Plan
from ordrum.study.schema.load import load_study

THESAURUS = """UTF-8
hund|2
(Nomen)|Hund|Köter (ugs., abwertend)|Tier (Oberbegriff)|Dackel (Unterbegriff)|treuer Freund
-|(der) Schuft|Hund (derb)|Katze (related term)
heiß|2
|warm|kalt (Antonym)
(антоним)|kühl
"""
FORMS = "Hund\tHunde\tN;NOM;PL\nHund\tHundes\tN;GEN;SG\nHund\t--\tN;VOC\n\nheiß\theißer\tADJ;CMPR\n"
WORDS = "Hund Köter Tier Dackel Schuft Katze heiß warm kalt kühl Hunde Hundes heißer"
SYNONYMS = {"Hund Köter", "Hund Schuft", "heiß warm"}
INFLECTED = {"Hund Hunde", "Hund Hundes", "Hunde Hundes", "heiß heißer"}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edges(relation, key, content, language="de"):
    Path("own.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    corpus = Corpus.from_texts([WORDS], language, min_count=1, keep_case=True, threads=1)
    return Graph.from_lexicons(relation, **{key: "own.txt"}).within(corpus)


def pairs(*arguments):
    return set(map(" ".join, edges(*arguments).pairs))


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        ("synonym", SYNONYMS),
        ("antonym", {"heiß kalt", "heiß kühl"}),
        ("hypernym", {"Hund Tier", "Dackel Hund"}),
        ("hyponym", {"Tier Hund", "Hund Dackel"}),
    ],
)
def test_the_notes_of_a_thesaurus_tell_its_relations_apart(relation, expected):
    assert pairs(relation, "mythes", THESAURUS) == expected


def test_a_word_with_an_unknown_note_is_no_synonym_and_is_counted(caplog):
    thesaurus = """UTF-8
heiß|3
(Adjectif)|warm (fam.)|kalt (contraire)|kühl(contraire)|(ant.) Katze|Tier (fig., contraire)
(contraire)|Hund|Dackel (fam.)
(agg. Caldo)|heißer|Schuft (rarissime) (antonym)
"""
    assert pairs("synonym", "mythes", thesaurus) == {"heiß warm", "heiß heißer"}
    assert "own.txt: entries with an unknown note" in caplog.text
    assert "6 in all, most often (contraire) 4, (ant.) 1, (fig., contraire) 1." in caplog.text
    assert pairs("antonym", "mythes", thesaurus) == {"Schuft heiß"}


def test_a_note_that_only_starts_as_a_word_class_is_unknown():
    thesaurus = "UTF-8\nheiß|1\n(adj. qualificatif)|warm (adj.)|kalt (adj. contraire)\n"
    assert pairs("synonym", "mythes", thesaurus) == {"heiß warm"}


def test_a_list_with_a_relation_ties_as_the_relation_does_and_reads_no_lexicon():
    corpus = Corpus.from_texts([WORDS], "de", min_count=1, keep_case=True, threads=1)
    listed = Graph.from_pairs([("Hund", "Tier"), ("Dackel", "Hund")], relation="hypernym")
    assert listed.within(corpus).columns == edges("hypernym", "mythes", THESAURUS).columns
    assert not listed.within(corpus).lexicons


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + THESAURUS.replace("\n", " \r\n\r\n"),
        THESAURUS.replace("UTF-8", "ISO8859-1").replace("антоним", "antonym").encode("latin-1"),
    ],
)
def test_a_thesaurus_as_it_is_saved(content):
    assert pairs("synonym", "mythes", content) == SYNONYMS


@pytest.mark.parametrize(
    "content",
    [
        FORMS,
        "\ufeffMy table\r\n\r\nlemma\tform\tfeatures\r\n" + FORMS.replace("\n", "\r\n"),
        FORMS.replace("\t", ","),
        FORMS.replace("\t", ";").encode("utf-16"),
        "Form,Lemma,Tags\nHunde,Hund,n;pl\nHundes,Hund,n;gen\nheißer,heiß,adj\n",
    ],
)
def test_a_table_of_forms_as_it_is_saved(content):
    assert pairs("inflection", "unimorph", content) == INFLECTED


@pytest.mark.parametrize(
    ("relation", "key", "content", "cause"),
    [
        ("synonym", "mythes", THESAURUS.removeprefix("UTF-8\n"), "starts with its encoding"),
        ("synonym", "mythes", THESAURUS.encode("utf-16"), "starts with its encoding"),
        ("synonym", "mythes", THESAURUS.replace("UTF-8", "ISO8859-1"), "this is UTF-8"),
        ("synonym", "mythes", THESAURUS.encode("latin-1", "replace"), "not UTF-8 on line 3"),
        ("synonym", "mythes", THESAURUS.replace("hund|2", "hund|1"), "line 4: .*number of senses"),
        ("synonym", "mythes", THESAURUS.replace("heiß|2", "heiß|3"), "line 5: the file ends"),
        ("antonym", "mythes", "UTF-8\nhund|1\n-|Köter\n", "lists no antonyms"),
        ("inflection", "unimorph", THESAURUS, "no UniMorph table"),
        ("inflection", "unimorph", FORMS + "kalt kalte\n", "line 6: 'kalt kalte'"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(relation, key, content, cause):
    with pytest.raises(UserError, match=rf"^own\.txt.*{cause}"):
        edges(relation, key, content)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"unimorph": "a.tsv"}, "`unimorph` has no synonyms"),
        ({"lexicons": ["mythes"]}, "as the graph's key `mythes`"),
        ({"mythes": "missing.dat"}, r"missing\.dat: No such file"),
    ],
)
def test_a_mistaken_key(keys, cause):
    with pytest.raises(UserError, match=cause):
        Graph.from_lexicons("synonym", **keys).within(Corpus.from_texts([WORDS] * 5, "de"))


def test_it_serves_any_language_and_a_changed_file_is_read_again():
    assert edges("inflection", "unimorph", FORMS, "fo").lexicons == {"unimorph.forms"}
    assert pairs("inflection", "unimorph", "warm\tkalt\tADJ\n") == {"kalt warm"}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("th_de_DE_v2-part", "utf-8"), ("th_nb_NO_v2", "latin-1")],
)
def test_real_thesauri_have_the_senses_and_notes_of_a_plain_count(data, name, encoding):
    path = data / f"samples/thesaurus/{name}.dat.gz"
    text, entries = gzip.decompress(path.read_bytes()).decode(encoding), MyThes.read(path)
    assert len(entries) == text.count("\n-|")
    assert sum(len(entry.hypernyms) for entry in entries) == text.count("(Oberbegriff)")
    assert not any("(" in word for entry in entries for word in entry.hypernyms)


def test_a_real_table_of_forms(data):
    entries = UniMorph.read(data / "samples/unimorph/unimorph-nob.tsv.gz")
    [verb] = [e for e in entries if (e.headword, e.word_class) == ("gjespe", "verb")]
    assert {"gjesp", "gjesper", "gjespa", "gjespet", "gjespende"} <= set(verb.forms)


def test_a_study_builds_the_graph_again_when_its_lexicon_changes():
    Path("text.txt").write_text(f"{WORDS}\n" * 5, "utf-8")
    Path("study.yaml").write_text(
        "name: s\ncorpora: {c: {language: de, files: [text.txt]}}\n"
        "graphs: {g: {relation: inflection, unimorph: deu.tsv}}\n"
    )
    table = Path("results/s/graphs/c/g.tsv")
    for forms, rows in [(FORMS, 4), ("warm\tkalt\tADJ\n", 1)]:
        Path("deu.tsv").write_text(forms, "utf-8")
        subprocess.run([Path(sys.executable).with_name("ordrum"), "run", table], check=True)
        assert len(table.read_text("utf-8").splitlines()) == 1 + rows


def test_a_study_takes_the_relation_of_a_list_from_its_key():
    Path("text.txt").write_text(f"{WORDS}\n" * 5, "utf-8")
    Path("a.csv").write_text("warm,kalt\n", "utf-8")
    study = {
        "name": "s",
        "corpora": {"c": {"language": "sv", "files": ["text.txt"]}},
        "graphs": {"antonym": {"file": "a.csv"}},
        "models": {"m": {"preset": "best", "graphs": ["antonym"]}},
    }
    [(key, cause)] = Plan(load_study(study)).mistakes()
    assert key == "models.m" and "the list 'antonym' states none" in cause

    study["graphs"]["antonym"]["relation"] = "synonym"
    plan = Plan(load_study(study))
    assert not list(plan.mistakes()) and plan.spec("c", "m").mix["antonym"] > 0
    arguments = graph_job(plan, "c", "antonym").arguments
    assert arguments["downloads"] == arguments["lexicons"] == {}
