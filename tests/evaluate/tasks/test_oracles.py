import bz2
import re

import pytest
from table_cases import workbook

from ordrum.errors import UserError
from ordrum.evaluate.oracles import (
    SUPERSENSES,
    read_oracle,
    saldo_oracle,
    wordnet_oracle,
    write_oracle,
)
from ordrum.io.tables.columns import TableFile, TableKeys

ORACLE = {"får": {"djur": 0.5, "ha": 1.5}, "ko": {"djur": 1}}
SALDO = (
    "# A comment\nPRIM..1\t\nleva..1\tPRIM..1\tPRIM..1\nha..1\tPRIM..1\tPRIM..1\n"
    "får..1\tdjur..1\tha..1\ndjur..1\tleva..1\tPRIM..1\nfå..1\tha..1\tPRIM..1\n"
    "få_se..1\tleva..1\tPRIM..1\nring..1\tring..1\tPRIM..1\n"
)
CORPUS = """<text><sentence>
<token sense="|får..1:0.750|få..1:0.250|">Får</token>
<w sense="|få..1:-1.000|få_se..1:-1.000|">får</w>
<token sense="|får..1:-1.000|få..1:-1.000|">får</token>
<token sense="|få_se..1:3:-1.000|">se</token> <token sense="|">.</token>
<token sense="|djur..1|">djuren</token> <token sense="|ring..1:-1.000|">ring</token>
</sentence></text>"""


def written(path, text):
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize(
    "text",
    [
        'får\t{"djur": 0.5, "ha": 1.5}\nko\t{"djur": 1}\n',
        '\ufeff# Mine\r\n\r\nfa\u030ar {"djur": 0.5}\r\nko  {"djur": 1}\t\r\nfår\t{"ha": 1.5}',
        'Mitt orakel\nord;drag\nfår;"{""djur"": 0.5, ""ha"": 1.5}";\n;;\n"ko";"{""djur"": 1}"\n',
        "ord;klass;vikt\nfår;djur;0,5\nfår;ha;1,5\nko;djur;1\n",
        "får\tdjur\t0.5\nfår\tha\t1.5\nko\tdjur\n",
    ],
)
def test_forms_of_one_oracle(tmp_path, text):
    assert read_oracle(written(tmp_path / "oracle", text)) == ORACLE
    write_oracle(tmp_path / "copy", ORACLE)
    assert read_oracle(tmp_path / "copy") == ORACLE


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('får\t{"ha": 1', "line 2: expected a word"),
        ('{"ha": 1}', "line 2: expected a word"),
        ('får\t{"ha": NaN}', "line 2: 'ha' has no finite"),
        ('får\t{"ha": "1"}', "line 2: 'ha' has no finite"),
        ("", "needs 2 to 2,000 features, and this has 1"),
    ],
)
def test_faults_in_an_oracle(tmp_path, line, message):
    with pytest.raises(UserError, match=message):
        read_oracle(written(tmp_path / "oracle", 'ko\t{"djur": 1}\n' + line))


def test_an_oracle_in_a_spreadsheet(tmp_path):
    rows = [["får", '{"djur": 0.5, "ha": 1.5}'], ["ko", '{"djur": 1}']]
    assert read_oracle(workbook(tmp_path / "json.xlsx", rows)) == ORACLE
    rows = [["n", "drag", "sak"], [0.5, "djur", "får"], [1.5, "ha", "får"], [1, "djur", "ko"]]
    keys = TableKeys(("sak", "drag", "n"))
    assert read_oracle(TableFile(workbook(tmp_path / "table.xlsx", rows), keys)) == ORACLE


def test_wordnet_counts_each_synset_of_a_lemma_once(tmp_path):
    rows = ["01313093-n får", "01313092-n får", "02199590-v får", "02411705-n får"]
    rows += ["00005205-a får", "08766236-n Rom", "01313093-n ko mage"]
    text = "".join(row.replace(" ", "\tswe:lemma\t", 1) + "\n" for row in rows)
    path = written(tmp_path / "wn.tab", f"# Title\n{text}01313093-n\tswe:def\t0\tdjur\n")
    expected = {"noun.animal": 0.5, "noun.act": 0.25, "verb.possession": 0.25}
    assert wordnet_oracle([path, path]) == {"får": expected}
    with pytest.raises(UserError, match="line 1: expected a synset"):
        wordnet_oracle([written(path, "får\n")])


def test_the_real_wordnets_give_12012_words_by_41(data):
    oracle = wordnet_oracle(sorted(data.glob("mirror/wn-*-swe.tab")))
    assert (len(oracle), len({f for row in oracle.values() for f in row})) == (12_012, 41)
    assert oracle["häst"]["noun.animal"] > 0
    rows = (data / "checks/wordnet-supersenses.tsv").read_text().splitlines()[1:]
    assert rows == [f"{p}\t{o}\t{n}" for p, names in SUPERSENSES.items() for o, n in names.items()]


def test_saldo_follows_primary_descriptors_and_shares_a_token_among_its_senses(tmp_path):
    saldo, corpus = written(tmp_path / "saldo.txt", SALDO), tmp_path / "corpus.xml.bz2"
    corpus.write_bytes(bz2.compress(CORPUS.encode()))
    sheep = pytest.approx({"leva..1": 1.25 / 3, "ha..1": 1.75 / 3})
    assert saldo_oracle(saldo, [corpus], 1) == {"får": sheep, "djuren": {"leva..1": 1}}
    assert saldo_oracle(saldo, [corpus], 3) == {"får": sheep}


@pytest.mark.parametrize(
    ("saldo", "corpus", "message"),
    [
        ("får..1\tdjur..1\n", CORPUS, "no sense has PRIM..1"),
        ("leva..1\tPRIM..1\n", CORPUS, "no class to 5 of the 5 tokens"),
        (SALDO + "får\n", CORPUS, "line 10: expected a sense"),
        (SALDO, CORPUS[:-9], "damaged or cut short"),
        (SALDO, "<text><w>får</w></text>", "`sense` attribute"),
        (SALDO, CORPUS, "no word form has a sense 5 times"),
    ],
)
def test_faults_in_saldos_inputs(tmp_path, saldo, corpus, message):
    with pytest.raises(UserError, match=message):
        saldo_oracle(written(tmp_path / "saldo", saldo), [written(tmp_path / "xml", corpus)], 5)


def test_real_saldo_rows_and_real_sparv_annotation(data, tmp_path):
    head = (data / "samples/saldo/saldo20v03-head.txt").read_text("utf-8")
    corpus = data / "samples/saldo/sparv-sense-sample.xml"
    senses = set(re.findall(r"\|(\w+\.\.\d+):", corpus.read_text("utf-8")))
    roots = "".join(f"{sense}\tPRIM..1\n" for sense in senses)
    oracle = saldo_oracle(written(tmp_path / "saldo.txt", roots + head), [corpus], 1)
    assert oracle["anvisar"] == pytest.approx({"anvisa..1": 0.985, "anvisa..2": 0.015})
    assert oracle["betänkande"] == {"betänkande..1": 1}
