import pytest

from vistdesk.library.relations.sheet import read_sheet
from vistdesk.method.bridge.knowledge import Triple
from vistdesk.system.errors import VistdeskError

CLEAN = "road,lead to,beach\ncafé,serves,crêpes\n"
TRIPLES = [Triple("road", "lead to", "beach"), Triple("café", "serves", "crêpes")]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "mine.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sheet(tmp_path / "mine.csv")

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace("é", "e\u0301").replace(" ", "\u00a0"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "\n,,\n" + CLEAN.replace("\n", ",,\n\n"),
        ",road,lead to,beach\n,café,serves,crêpes\n",
        ' road , "lead\nto", beach\n"café","serves","crêpes"\n',
        "Ours, from Paris\n\nsubject;relation;object\n" + CLEAN.replace(",", ";"),
        "From,Relations,To,Source\n" + CLEAN.replace("\n", ",a guide\n"),
        "Subject,Relation,Object\n" + CLEAN,
        "count\tObject\tPredicate\tSubject\n3\tbeach\tlead to\troad\n1\tcrêpes\tserves\tcafé\n",
        "subject,relation,object,notes; or ideas\nroad,lead to,beach,a; b; c\ncafé,serves,crêpes\n",
    ],
)
def test_a_sheet_reads_alike_however_it_was_saved(read, content):
    assert read(content) == TRIPLES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "\ndog,fetches\n", "line 4: it has no object"),
        (CLEAN + ",fetches,ball\n", "line 3: it has no subject"),
        ('"a\nroad",lead to,beach\ndog,,ball\n', "line 3: it has no relation"),
        (CLEAN + "fish, chips,go with,tea\n", "line 3: it has a cell too many"),
        (CLEAN + "dog,fetches,the\n", "line 3: its object, “the”, names nothing"),
        (CLEAN + f"dog,fetches,{'x' * 61}\n", "line 3: The object has 61 characters"),
        ('road,lead to,"beach\ndog,fetches,ball\n', "line 1: a quotation mark is never closed"),
        ("subject,relation,object,object\n" + CLEAN, "line 1: two columns"),
        ('dog,fetches,"ball\ncat,chases,"mouse\n', "line 1: a quotation mark is never closed"),
        ("Entity 1,Relation,Entity 2\n" + CLEAN, "line 1: head the three columns"),
        (CLEAN + "dog,fetches,#N/A\n", "line 3: its object is the spreadsheet's error"),
        ("road lead to beach\n", "line 1: it has no relation"),
        ("subject,relation,object\n", "has no relations"),
        ("", "has no relations"),
        (b"PK\3\4\x14\0\6\0\x08\0\0\0\xff\xfe\x81" * 9, "not plain text"),
        pytest.param(CLEAN * 60_000, "larger than 2,000 KB", id="huge"),
    ],
)
def test_a_bad_sheet_is_refused_by_its_name_and_line(read, content, message):
    with pytest.raises(VistdeskError, match=rf"mine\.csv.*{message}"):
        read(content)


def test_a_few_words_full_of_accents_are_text(read):
    assert read("bébé,aime,été".encode("cp1252")) == read("bébé,aime,été") == [Triple("bébé", "aime", "été")]
