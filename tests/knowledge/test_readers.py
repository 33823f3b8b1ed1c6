import pytest

from connect_site.errors import Refused
from knowledge.readers import LARGEST_FILE, read_file, text_of

POLICY = "# Café hire\n\nA kayak costs £20 – “all in”.\n\n- Bring a towel.\n- Bring a hat."
TABLE = "| Boat | Length |\n| Skua | 4.2 m |\n| Petrel | 5.1 m |"


@pytest.mark.parametrize("name", ["hire.md", "HIRE.TXT"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(name, line_end, encoding):
    document = read_file(name, POLICY.replace("\n", line_end).encode(encoding))
    assert (document.title, document.text) == ("Café hire", POLICY)


@pytest.mark.parametrize(
    "content",
    [
        "Boat,Length\nSkua,4.2 m\nPetrel,5.1 m\n",
        "Boat;Length\n;\nSkua;4.2 m\n\nPetrel;5.1 m",
        "Boat\tLength\t\nSkua\t4.2 m\t\nPetrel\t5.1 m\t\n",
        'sep=;\n"Boat";"Length"\n"Skua"; "4.2 m"\n"Petrel";"5.1 m"\n',
        ",Boat,Length\n,Skua,4.2 m\n,Boat,Length\n,Petrel,5.1 m\n",
    ],
)
def test_a_sheet_gives_the_same_table_however_it_was_exported(content):
    assert text_of("boats.csv", content.encode()) == TABLE


def test_a_title_above_the_header_names_the_sheet():
    document = read_file("export.csv", b"Our fleet,\n,\nBoat,Length\nSkua,4.2 m\nPetrel,5.1 m\n")
    assert (document.title, document.text) == ("Our fleet", f"# Our fleet\n\n{TABLE}")


def test_decimal_commas_do_not_part_cells():
    assert text_of("a.csv", b"Boat;Length\nSkua;4,2 m\nPetrel;5,1 m") == TABLE.replace(".", ",")


def test_a_sheet_of_questions_gives_pairs():
    content = b'ID,ANSWER,Question\n7,"Yes, on a lead.",Can dogs come?\n'
    assert text_of("faq.csv", content) == "Q: Can dogs come?\nA: Yes, on a lead."


def test_markdown_loses_its_markup_but_not_its_links_or_placeholders():
    content = b"---\na: b\n---\nPut **<name>** on [the form](https://tern.example/f) within ~~7~~ 14 days."
    assert text_of("a.md", content) == "Put <name> on the form (https://tern.example/f) within 14 days."


def test_wrapped_lines_are_joined_and_short_lines_are_not():
    content = (
        b"OPENING HOURS\n\nThe boathouse opens an hour later than usual whenever the lake is\n"
        b"frozen.\n\nMonday: 9am\nTuesday: 10am\n"
    )
    assert text_of("a.txt", content) == (
        "# Opening Hours\n\nThe boathouse opens an hour later than usual whenever the lake is frozen.\n\n"
        "Monday: 9am\nTuesday: 10am"
    )


def test_a_page_gives_only_the_content_that_a_visitor_sees():
    page = b"""<html><head><title>Lessons | Tern</title><script>track()</script></head><body>
        <div class="cookie-notice">We use cookies.</div><nav><a href="/">Home</a></nav>
        <p>Lessons last <b>two</b>
        hours.<!-- draft --><span style="display: none">Lessons are free.</span></p>
        <ol><li>Book online<li>Sign the waiver</ol><footer>All rights reserved</footer></body></html>"""
    assert (
        text_of("a.html", page)
        == "# Lessons\n\nLessons last two hours.\n\n1. Book online\n2. Sign the waiver"
    )


def test_a_merged_cell_belongs_to_every_row_that_it_covers():
    page = b"<table><tr><th>Boat<th>Seats<tr><td>Skua<td rowspan=2>1<tr><td>Petrel</table>"
    assert text_of("a.html", page) == "| Boat | Seats |\n| Skua | 1 |\n| Petrel | 1 |"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("terms.doc", b"words", "does not read .doc files"),
        ("terms", b"words", "no extension"),
        ("blank.md", b"\xef\xbb\xbf \r\n", "empty"),
        ("blank.html", b"<html><script>app()</script></html>", "empty"),
        ("photo.txt", bytes(range(256)) * 4, "not text"),
        ("terms.txt", b"%PDF-1.7 and so on", "is a PDF"),
        ("ragged.csv", b"Boat,Price\nSkua,1,200\nPetrel,900\n", "row 2 has more cells"),
        ("open.csv", b'Boat,Note\nSkua,"light\nPetrel,heavy\n', "never closed"),
        ("header.csv", b"Boat,Price\n", "no rows"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_name_and_the_cause(name, content, cause):
    with pytest.raises(Refused, match=f"^{name} .*{cause}"):
        read_file(name, content)


def test_a_huge_file_is_refused():
    with pytest.raises(Refused, match="over 50 MB"):
        read_file("huge.txt", bytes(LARGEST_FILE + 1))
