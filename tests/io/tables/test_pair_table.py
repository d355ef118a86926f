import pytest

from ordrum.errors import UserError
from ordrum.evaluate.oracles import read_oracle
from ordrum.io.tables.pairs import PairRow, read_pair_table


def read(tmp_path, text, **options):
    path = tmp_path / "pairs.tsv"
    path.write_bytes(text.encode())
    return read_pair_table(path, **options)


@pytest.mark.parametrize(
    "text",
    [
        "hund\tkatt\t0.5\nbåt\tskepp\t2\n",
        "hund  katt 0.5\nbåt skepp 2",
        "  hund katt 0.5 \n båt skepp 2",
        "hund, katt, 0.5\nba\u030at, skepp, 2\n",
        "\ufeffOrd 1;Ord 2;Vikt\r\nhund;katt;0,5\r\n;;\r\n\r\nbåt;skepp;2,0;\r\n",
        '"A","B","WEIGHT"\n"hund","katt","0,5"\n"båt","skepp","2"\n',
        "Min lista, 2024;;\nExport;;\n;;\na;b;weight\nhund;katt;0,5\nbåt;skepp;2\n",
        "Min lista\nhund\tkatt\t0,5\nbåt\tskepp\t2\n",
        "sep=;\nhund;katt;5e-1\nbåt;skepp;+2\n",
        "# Word 1\tWord 2\tHuman (mean)\nhund\tkatt\t.5\nbåt\tskepp\t2\n",
        "score,note,target,source\n0.5,pets,katt,hund\n2,,skepp,båt\n",
        ",word1,word2,cosine\n0,hund,katt,0.5\n1,båt,skepp,2\n",
        "svenska\tsläkting\tvikt\nhund\tkatt\t0.5\nbåt\tskepp\t2\n",
        "word_1\tword_2\ta1\ta2\tlabel\nhund\tkatt\t0\t1\t0.5\nbåt\tskepp\t1\t3\t2\n",
        "a,b,weight\nhund,katt,0.5\na,b,weight\nbåt,skepp,2\n",
        ";hund;katt;0,5\n;båt;skepp;2\n",
        "hund\t\tkatt\t0.5\nbåt\t\tskepp\t2\n",
        "a,,b,weight\nhund,,katt,0.5\nbåt,,skepp,2\n",
    ],
)
def test_every_way_to_save_a_table_gives_the_same_rows(tmp_path, text):
    rows = [(row.a, row.b, row.number) for row in read(tmp_path, text)]
    assert rows == [("hund", "katt", 0.5), ("båt", "skepp", 2.0)]


@pytest.mark.parametrize("header", ["", "a,b", "Ord,Synonym", "token1,token2", "from,to"])
def test_two_columns_keep_their_lines(tmp_path, header):
    assert read(tmp_path, f"{header}\nHund,katt\n\nha kvar,nan\n") == [
        PairRow(2, "Hund", "katt"),
        PairRow(4, "ha kvar", "nan"),
    ]


@pytest.mark.parametrize("header", ["", "a\ta_vector\tb\tb_vector\tweight"])
def test_five_columns_name_the_vectors(tmp_path, header):
    rows = read(tmp_path, f"{header}\nhund\tWord\tkatt\tcontext\t1.5\n")
    assert rows == [PairRow(2, "hund", "katt", 1.5, "word", "context")]


def test_the_column_settles_what_a_comma_means(tmp_path):
    assert [row.number for row in read(tmp_path, "x;y;1,234\nx;z;0,5\n")] == [1.234, 0.5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row with two words"),
        ("a\tb\n", "no row with two words"),
        ("hund\nkatt\n", "no row with two words"),
        ("hund\t12\nkatt\t7\n", "line 1: the second word is a number in every row"),
        ("hund,katt,0,5\n", "line 1: it has 4 cells"),
        ("hund;katt;1,234\n", "line 1: '1,234' may hold thousands"),
        ("hund;katt;0,5\nbåt;skepp;1.000\n", "line 2: '1.000' may hold thousands"),
        ("hund\tkatt\t1\nbåt\tskepp\tnan\n", "line 2: 'nan' is no finite number"),
        ("hund\tkatt\t1e999\n", "line 1: '1e999' is no finite number"),
        ("hund\tkatt\nbåt\n", "line 2: it lacks one of its two words"),
        ("hund\tkatt\t1\nbåt\t0.5\n", "line 2: the number '0.5' stands"),
        ("hund\nbåt\tskepp\n", "line 1: 'hund' is a title, or a row"),
        ("hund katt\nbåt\tskepp\n", "line 1: 'hund katt' is a title, or a row"),
        ("hund, katt, 0.5\nbåt;skepp;2\n", "line 1: 'hund, katt, 0.5' is a title, or a row"),
        ("hund katt\n" * 50 + "\nbåt\tskepp\t2\n", "line 52: .* another separator"),
        ("hund,katt\n\nbåt;skepp\n", "line 1"),
        ("hund,katt\nko,kalv\n\nbåt;skepp\n", "line"),
        ("ord\tmening\nbåt\tskepp\n", "line 1: 'ord' and 'mening' may be a header"),
        ('hund,"katt\nbåt,skepp\n', "line 1: a cell is badly quoted"),
        ("a,b,x,y\nhund,katt,1,2\n", "line 1: the header does not say"),
        ("hund\tword\tkatt\trho\t1\n", "line 1: a vector is 'word' or 'context', not 'rho'"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(UserError, match=message) as error:
        read(tmp_path, text)
    assert "pairs.tsv" in str(error.value)


def test_a_skipped_title_is_named(tmp_path, caplog):
    assert read(tmp_path, "Min lista\n\nhund\tkatt\n") == [PairRow(3, "hund", "katt")]
    assert "line 1: 'Min lista' is taken for a title" in caplog.text


def test_a_rating_can_be_required(tmp_path):
    with pytest.raises(UserError, match="line 2: it has no number"):
        read(tmp_path, "hund\tkatt\t1\nbåt\tskepp\n", needs_number=True)


def test_a_missing_weight_in_an_oracle_is_told(tmp_path, caplog):
    (tmp_path / "oracle.csv").write_text("hund,djur,0.5\nhund,mat,\n")
    assert read_oracle(tmp_path / "oracle.csv") == {"hund": {"djur": 0.5, "mat": 1}}
    assert "line 2: this and any other missing weight is taken as 1" in caplog.text
