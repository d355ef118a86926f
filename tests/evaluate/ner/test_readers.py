import bz2
import zipfile
from collections import Counter

import pytest
from ner_cases import sentence
from table_cases import workbook

from ordrum.errors import UserError
from ordrum.evaluate.ner.entities import entities, iob2
from ordrum.evaluate.ner.readers import read_sentences
from ordrum.evaluate.ner.settings import BUILT_IN
from ordrum.evaluate.ner.splits import split_sentences
from ordrum.io.tables.columns import TableFile, TableKeys

CLEAN = [
    sentence('Åsa/B-PER Berg/I-PER sa " hej , # None'),
    sentence("I Malmö/B-LOC ; 0 #metoo ."),
]


def table(row, gap="", head="", quote=lambda token: token):
    blocks = [
        "".join(
            row.format(word=quote(token), tag=tag, n=n, s=s, first=s if n == 1 else "") + "\n"
            for n, (token, tag) in enumerate(zip(*tagged, strict=True), 1)
        )
        for s, tagged in enumerate(CLEAN, 1)
    ]
    return head + ("" if gap is None else gap + "\n").join(blocks)


def as_csv(token):
    return '"' + token.replace('"', '""') + '"' if token in '",;' else token


def read(tmp_path, text, name="data.txt", format="conll", **keys):
    path = tmp_path / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_sentences(TableFile(path, TableKeys(**keys)), format)


TABS = table("{word}\t{tag}")
LAYOUTS = {
    "tabs": TABS,
    "spaces": table("  {word}   {tag} "),
    "windows": "\ufeff" + TABS.replace("\n", "\r\n"),
    "decomposed": TABS.replace("Å", "A\u030a"),
    "lower-case labels": TABS.replace("B-PER", "b-per").replace("\tO", "\to"),
    "no marks": TABS.replace("B-", "").replace("I-", "").replace("\tO", "\t0"),
    "many empty rows": table("{word}\t{tag}", gap="\t\n \n", head="\n"),
    "conll 2003": table("{word} NN B-NP {tag}", head="-DOCSTART- -X- -X- O\n\n"),
    "universal ner": table("{n}\t{word}\t{tag}\t-\t-", "\n# text = I, O", "# sent_id = 1\n"),
    "document ids": table("doc1\t{n}\t{word}\t{tag}"),
    "document first": table("nyheter\t{n}\t{word}\t{tag}"),
    "token ids": table("t{s}.{n}\t{word}\t{tag}"),
    "none outside": TABS.replace("B-", "").replace("I-", "").replace("\tO", "\tNONE"),
    "conll-u": table(
        "{n}\t{word}\t{word}\tX\t_\t_\t0\troot\t_\tSpaceAfter=No|name={tag}",
        head="# sent_id = 1\n1-2\tÅsaberg" + "\t_" * 8 + "\n",
    ).replace("SpaceAfter=No|name=O", "_", 3),
    "utf-16": TABS.encode("utf-16"),
    "windows-1252": TABS.encode("cp1252"),
    "notes": table("{word},{tag},x", gap=",,x", head="word,tag,note\n", quote=as_csv),
    "old mac": TABS.replace("\n", "\r"),
    "label first": table("{tag}\t{word}"),
    "title and header": table("{word}\t{tag}", head="Mina meningar 2024\n\nOrd\tEtikett\n"),
    "excel tabs": table("{word}\t{tag}", gap="\t", quote=as_csv),
    "semicolons": table("{word};{tag};", gap=";;", head="sep=;\nTOKEN;NER\n", quote=as_csv),
    "first rows numbered": table(
        "{first},{word},NN,{tag}", None, "Sentence #,Word,POS,Tag\n", as_csv
    ),
    "all rows numbered": table("{tag},{s},{word}", None, "labels,sentence_id,words\n", as_csv),
    "numbered, no header": table("{s}\t{word}\t{tag}", None),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_sentences(tmp_path, layout):
    assert read(tmp_path, LAYOUTS[layout]) == CLEAN


@pytest.mark.parametrize(
    "labels",
    [
        "B-PER I-PER B-PER O B-LOC",
        "I-PER I-PER B-PER O I-LOC",
        "B-PER E-PER S-PER O S-LOC",
        "B-PER L-PER U-PER _ U-LOC",
        "PER-B PER-I PER-B O LOC-B",
    ],
)
def test_each_scheme_marks_the_same_entities(labels):
    assert iob2(labels.split()) == ("B-PER", "I-PER", "B-PER", "O", "B-LOC")


def test_columns_by_name_and_a_header_of_unknown_names(tmp_path):
    named = table("{word},{tag},O,{s}", None, "Min text\nSana,Ulko,Sisä,Lause\n", as_csv)
    assert read(tmp_path, named, columns=("sana", "Ulko", 4)) == CLEAN
    assert read(tmp_path, "Sana\tLuokka\n" + TABS, header=True) == CLEAN
    with pytest.raises(UserError, match=r"line 1: 'Luokka' lacks .* `header: true`"):
        read(tmp_path, "Sana\tLuokka\n" + TABS)


def test_a_spreadsheet(tmp_path):
    rows = [["Ord", "Etikett"], *(line.split("\t") for line in TABS.splitlines())]
    assert read_sentences(workbook(tmp_path / "data.xlsx", rows)) == CLEAN


def test_two_columns_of_entities_need_a_choice(tmp_path):
    nested = table("{n}\t{word}\t{tag}\tO")
    with pytest.raises(UserError, match=r"unclear.*`columns`.* 2 .'Åsa'., 3 .'B-PER'., 4"):
        read(tmp_path, nested)
    assert read(tmp_path, nested, columns=(2, 3)) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row"),
        ("bara\nord\n", "needs a token and a label"),
        (TABS.replace("sa\tO", "sa"), "line 3: it has no label"),
        (TABS.replace("sa\tO", "\tO"), "line 3: it has no token"),
        (TABS.replace("sa\tO", "sa\tO\tO"), "line 3: it has 3 cells"),
        (TABS.replace("I-PER", "PER"), "line 2: 'PER' lacks the B- or I-"),
        (TABS.replace("I-PER", "I-"), "line 2: 'I-' is no label"),
        (TABS.replace("B-LOC", "5"), "line 11: '5' is no label"),
        ("Mina data\n" + LAYOUTS["no marks"], "line 1: no other row has the label 'data'"),
        (TABS.replace("\n", "\n\n"), "no sentence has two tokens"),
        (TABS.replace("\n\n", "\n"), "all one sentence"),
        ("ord\tO\n" * 2001, "line 1: this sentence has 2,001 tokens"),
        (LAYOUTS["no marks"].replace("\t0", "\tOTHER"), "line 3: every token .* 'OTHER'"),
        ("NN hund O\nNN katt O\nVB ser O\n\nNN ko O\nVB är O\nNN Bo B-PER\n", "`columns`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, text, message):
    with pytest.raises(UserError, match=f"data.txt.*{message}"):
        read(tmp_path, text)


def test_gmb_is_windows_1252_in_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "gmb.zip", "w") as archive:
        archive.writestr("data.csv", LAYOUTS["first rows numbered"].encode("cp1252"))
        archive.writestr("__MACOSX/._data.csv", "")
    assert read_sentences(tmp_path / "gmb.zip", "gmb") == CLEAN
    with pytest.raises(UserError, match="damaged"):
        read(tmp_path, (tmp_path / "gmb.zip").read_bytes()[:-30], "cut.zip")


def test_sic_1_has_the_mark_and_the_type_apart(tmp_path):
    text = table("{n}\t{word}\t_\tNN\tNN\t_\t_\t_\t_\t_\t{tag}\tid:{n}")
    text = text.replace("\tO\t", "\tO\t_\t").replace("B-", "B\t").replace("I-", "I\t")
    assert read(tmp_path, text, format="sic") == CLEAN
    with pytest.raises(UserError, match="line 1: a row of SIC has 13 columns"):
        read(tmp_path, TABS, format="sic")


def test_sic_2_takes_the_gold_names(tmp_path):
    xml = """<corpus id="sic2">\n<?xml version='1.0' encoding='utf-8'?>\n<text><sentence>
      <ne type="ORG"><name type="person"><token>Åsa</token><token>Berg</token></name></ne>
      <name type="person"><token>Bo</token></name><token>&amp;</token>
      <ne type="TME"><token>idag</token></ne>
      <name type="inst"><name type="place"><token>Lunds</token></name><token>kör</token></name>
    </sentence></text></corpus>"""
    expected = "Åsa/B-PERSON Berg/I-PERSON Bo/B-PERSON & idag Lunds/B-INST kör/I-INST"
    assert read(tmp_path, bz2.compress(xml.encode()), "sic2.xml.bz2", format="sic") == [
        sentence(expected)
    ]
    with pytest.raises(UserError, match="cut short"):
        read(tmp_path, xml[:-20], format="sic")


def real(data, name):
    dataset = BUILT_IN[name]
    return {
        split: read_sentences(data / "mirror" / file, dataset.format)
        for split, file in dataset.downloads.items()
    }


def test_the_swedish_ner_corpus(data):
    given = real(data, "swedish-ner")
    # Counted with awk.
    labels = Counter(tag[2:] for tagged in given["train"] for tag in tagged.tags)
    assert labels == {"": 107_070, "LOC": 1419, "MISC": 617, "ORG": 1123, "PER": 2896}
    assert split_sentences(given).dropped == {"dev": 0, "test": 23}


def test_universal_ner(data):
    given = real(data, "talbanken")
    assert sum(map(len, given.values())) == 6026
    assert sum(len(entities(tagged.tags)) for tagged in given["dev"]) == 23


def test_gmb(data):
    sentences = real(data, "gmb")["train"]
    tokens = Counter(token for tagged in sentences for token in tagged.tokens)
    assert (len(sentences), tokens.total()) == (47_959, 1_048_575)
    assert tokens["None"] and tokens["Göteborg"]
