import pytest

from ordrum.errors import UserError
from ordrum.evaluate.tasks.analogy import Question, read_questions, word_pair_ids
from ordrum.io.tables.columns import TableFile, TableKeys

EXPECTED = [
    Question(("man", "kvinna", "kung", "drottning"), "släkt och kön"),
    Question(("bil", "bilar", "båt", "båtar"), "gram8"),
]
GOOGLE = ": släkt och kön\nman kvinna kung drottning\n: gram8\nbil bilar båt båtar\n"
TABLE = "a;b;c;d;section\nman;kvinna;kung;drottning;släkt och kön\nbil;bilar;båt;båtar;gram8\n"


def read(folder, text, **keys):
    (folder / "questions.txt").write_bytes(text.encode())
    return read_questions([TableFile(folder / "questions.txt", TableKeys(**keys))])


@pytest.mark.parametrize(
    "text",
    [
        GOOGLE,
        "\ufeffMina frågor\n\n" + GOOGLE.replace("\n", " \r\n\r\n"),
        ": släkt och kön,,,\nman,kvinna,kung,drottning\n:gram8,,,\nbil,bilar,båt,båtar",
        TABLE,
        "Mina frågor\n" + TABLE.replace(";", "\t"),
        "Kategori,Svar,Ord 1,Ord 2,Ord 3,not\nsläkt och kön,drottning,man,kvinna,kung,x\n"
        "gram8,båtar,bil,bilar,båt\n",
    ],
)
def test_forms_of_one_file(tmp_path, text):
    assert read(tmp_path, text) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GOOGLE + "bil bilar båt\n", "line 5: it lacks one of its four words"),
        (GOOGLE + "Rom Italien New York USA\n", "line 5: it has 5 cells"),
        (TABLE + "bil;;båt;båtar;x\n", "line 4: it lacks"),
        (TABLE + "a;b;c;d;e;f\n", "line 4: it has 6 cells, and the header has 5"),
        ("a;b;c;section\nman;kvinna;kung;släkt\n", "line 1: the header lacks one"),
        (": section\n", "no row with four words"),
        ("", "no row with four words"),
    ],
)
def test_faults_name_their_line(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, text)


def test_a_label_is_the_answer_only_if_nothing_else_is(tmp_path):
    text = "label,a,b,c,d\ngram8,bil,bilar,båt,båtar\n"
    assert read(tmp_path, text) == [Question(EXPECTED[1].words, "")]
    assert read(tmp_path, text, columns=(2, 3, "c", "d", "label")) == EXPECTED[1:]
    with pytest.raises(UserError, match=r"has one twice\. Set `columns`"):
        read(tmp_path, text.replace("label", "word4"))


def test_header_settles_the_first_row(tmp_path):
    assert len(read(tmp_path, "a b c d\nen två tre fyra\n", header=False)) == 2
    assert len(read(tmp_path, "p q r s\nen två tre fyra\n", header=True)) == 1


@pytest.mark.parametrize(
    ("above", "keys", "warns"),
    [
        ("", {}, True),
        ("", {"header": False}, False),
        (": ord\n", {}, False),
        ("a b c d\n", {}, False),
    ],
)
def test_a_first_row_that_may_be_a_header_is_named(tmp_path, caplog, above, keys, warns):
    assert len(read(tmp_path, f"{above}p q r s\nen två tre fyra\n", **keys)) == 2
    assert ("line 1: 'p | q | r | s' is taken for data" in caplog.text) == warns


def test_a_word_pair_has_one_id_in_any_place_direction_and_case(tmp_path):
    questions = read(tmp_path, "en två tre fyra\nFyra tre fem sex\n")
    assert word_pair_ids(questions) == [(0, 1), (1, 2)]


def test_the_real_sets_are_read_whole(data):
    swedish = read_questions(sorted(data.glob("mirror/sweanalogy_*.tsv")))
    assert len(swedish) == 20_638
    assert sum(question.words[3] in question.words[:3] for question in swedish) == 637
    assert any("Västra Götaland" in question.words for question in swedish)
    english = read_questions([data / "mirror/questions-words.txt"])
    assert (len(english), len({question.section for question in english})) == (19_544, 14)
