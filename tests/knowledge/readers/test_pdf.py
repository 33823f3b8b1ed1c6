import pytest

from knowledge.readers.docx import read_docx
from knowledge.readers.pdf import read_pdf
from tests.knowledge.readers.making import PICTURE, at, pdf, saved

LONG = "Every boat that we hire out is checked by a member of staff before it leaves, and a"
TABLE = "| Boat | Fee |\n| Skua | £20 |\n| Tern | £25 |\n| Auk | £30 |"
ROWS = [("Boat", "Fee"), ("Skua", "£20"), ("Tern", "£25"), ("Auk", "£30")]
LEFT = [
    "The boathouse opens at nine and",
    "closes an hour before it gets dark,",
    "unless the wind is strong or the",
    "lake has frozen over in the night or",
    "the staff are away at a race.",
]
RIGHT = [line.replace("boathouse", "workshop") for line in LEFT]


def lines(x, y, texts, step=12):
    return [at(x, y + step * place, text) for place, text in enumerate(texts)]


def rows(y, cells):
    return "".join(at(50, y + 14 * n, a) + at(200, y + 14 * n, b) for n, (a, b) in enumerate(cells))


def test_pages_headers_and_footers_leave_no_trace():
    """Its list, a paragraph and its table each run over a page, under a running header."""
    assert read_pdf(saved("terms.pdf")) == read_docx(saved("terms.docx"))


def test_a_page_printed_from_a_browser_reads_as_it_was_written():
    """Two justified, hyphenated columns, a watermark, drawn bullets, and tables with and without borders."""
    assert read_pdf(saved("handbook.pdf")) == (saved("handbook.outline").decode().strip(), "")


@pytest.mark.parametrize(
    "drawn",
    [
        lines(50, 200, LEFT) + lines(300, 200, RIGHT),
        lines(300, 200, RIGHT) + lines(50, 205, LEFT),
        [a + b for a, b in zip(lines(50, 200, LEFT), lines(300, 200, RIGHT), strict=True)],
    ],
)
def test_columns_are_read_downwards_in_whatever_order_they_were_drawn(drawn):
    assert read_pdf(pdf("".join(drawn))).text.split() == " ".join(LEFT + RIGHT).split()


@pytest.mark.parametrize(
    "pages",
    [
        [rows(200, ROWS)],
        ["".join(lines(50, 200, [a for a, _ in ROWS]) + lines(200, 200, [b for _, b in ROWS]))],
        [at(100, 186, "Boat") + at(260, 186, "Fee") + rows(200, ROWS[1:])],
        [rows(700, ROWS[:3]), rows(60, ROWS[3:])],
        [rows(60, ROWS[:2]), rows(60, [ROWS[0], *ROWS[2:]])],
        [rows(200, ROWS) + "40 545 250 70 re S 190 545 m 190 615 l S 40 597 m 290 597 l S"],
    ],
    ids=["across", "downwards", "centred header", "over a page", "header repeated", "no lines between rows"],
)
def test_alignment_alone_makes_a_table(pages):
    assert read_pdf(pdf(*pages)).text == TABLE


@pytest.mark.parametrize(
    ("end", "start", "mended"),
    [
        ("confirma-", "tion is sent.", "confirmation is sent."),
        ("non-", "refundable fee is due.", "non-refundable fee is due."),
        ("long-", "term plan is made.", "long-term plan is made."),
        ("wait of 3-", "5 days follows.", "wait of 3-5 days follows."),
        ("child under", "12. Ask us.", "child under 12. Ask us."),
    ],
)
def test_a_line_end_changes_no_word_or_figure(end, start, mended):
    assert read_pdf(pdf(at(50, 200, f"{LONG} {end}") + at(50, 212, start))).text == f"{LONG} {mended}"


def test_lines_that_differ_only_by_a_figure_are_not_taken_for_a_running_header():
    pages = [
        at(50, 60, f"The fee is £{fee}.") + at(290, 770, f"- {n} -") for n, fee in enumerate((9, 5, 7), 1)
    ]
    assert read_pdf(pdf(*pages)).text.split("\n\n") == ["The fee is £9.", "The fee is £5.", "The fee is £7."]


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("For refunds, see page 12", True),
        ("Page 3 of the form must be signed.", True),
        ("Page 1 of 4", False),
    ],
)
def test_a_sentence_about_a_page_is_no_page_number(line, kept):
    assert (line in str(read_pdf(pdf(at(50, 300, LONG) + at(50, 780, line))))) is kept


def test_a_table_of_contents_goes_but_a_price_list_with_dots_stays():
    contents = at(50, 200, "Contents", 14) + at(50, 230, "Drinks .............. 2")
    menu = at(50, 200, "Drinks", 14) + at(50, 230, "Flat white coffee .............. 3")
    assert read_pdf(pdf(contents, menu)).text == "# Drinks\n\nFlat white coffee: 3"


@pytest.mark.parametrize(
    ("markers", "listed"), [("oo", "- Rinse it\n- Dry it"), ("12", "1. Rinse it\n2. Dry it")]
)
def test_a_letter_or_a_bare_number_can_mark_a_list(markers, listed):
    page = at(50, 200, markers[0]) + at(68, 200, "Rinse it") + at(50, 214, markers[1]) + at(68, 214, "Dry it")
    assert read_pdf(pdf(page)).text == listed


def test_a_page_that_lies_on_its_side_is_turned():
    assert read_pdf(pdf(rows(300, ROWS), settings="/Rotate 90")).text == TABLE


def test_letters_that_are_drawn_twice_are_read_once():
    assert read_pdf(pdf(at(50, 200, "All 100 fit.") + at(50.3, 200, "All 100 fit."))).text == "All 100 fit."


def test_a_scanned_page_among_others_is_reported():
    assert read_pdf(pdf(at(50, 200, "Ask us."), PICTURE)) == ("Ask us.", "Pictures on page 2 were not read.")
