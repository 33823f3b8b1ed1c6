import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.derivation import derive
from knowledge.readers.plain import read_plain


def texts(outline):
    return [statement.text for statement in derive("", outline)]


def test_a_statement_knows_its_headings_and_its_place():
    outline = "# Hire\n\n## Skua\n\n### Seats\n\nOne seat.\n\n## Petrel\n\nThe hull is red. Seats are padded."
    last = derive("Hire", outline)[-1]
    assert (last.heading, outline[last.start : last.end]) == ("Hire > Petrel", "Seats are padded.")


@pytest.mark.parametrize(
    "follower",
    [
        "They must be dry.",
        "However, sale boats are final.",
        "Tandems are the exception.",
        "After that we charge.",
    ],
)
def test_a_sentence_that_leans_on_a_rule_stays_with_it(follower):
    rule = f"Boats can be returned within 9 days. {follower}"
    assert texts(f"{rule} Lessons run daily.") == [rule, "Lessons run daily."]


def test_an_item_keeps_its_lead_in():
    assert texts(
        "Read this first. We do not repair:\n\n- boats that have been in a fire\n- wooden paddles"
    ) == [
        "Read this first.",
        "We do not repair: boats that have been in a fire",
        "We do not repair: wooden paddles",
    ]


def test_a_list_of_names_stays_whole():
    assert texts("We deliver to:\n- Norway\n- Sweden") == ["We deliver to:\n- Norway\n- Sweden"]


def test_steps_stay_whole_even_with_blank_lines_between_them():
    assert texts("To book:\n\n1. Pick a day.\n\n2. Pay. It is quick.") == [
        "To book:\n1. Pick a day.\n2. Pay. It is quick."
    ]


@pytest.mark.parametrize("outline", ["Q: Can dogs come?\nA: No. Sorry.", "## Can dogs come?\n\nNo. Sorry."])
def test_an_answer_keeps_its_question(outline):
    assert texts(outline) == ["Can dogs come?\nNo. Sorry."]


def test_a_question_with_no_answer_states_nothing():
    assert texts("Need more help?\n\nRing the boathouse.") == ["Ring the boathouse."]


def test_a_row_becomes_sentences_with_its_column_names_and_units():
    assert texts("| Model | Weight (kg) | Colours | Price (£) |\n| Skua | 18.50 | red or blue | 1,200 |") == [
        "For Skua, the weight is 18.50 kg.",
        "For Skua, the colours are red or blue.",
        "For Skua, the price is £1,200.",
    ]


@pytest.mark.parametrize(
    "table",
    [
        "| MODEL | WEIGHT (KG) |\n| Skua | 18 |",
        "| Model | Weight (kg) |\n| Skua | 18 kg |",
        "| Model | Weight |\n| | kg |\n| Skua | 18 |",
        "| Weight (kg) | Model | Stock |\n| 18 | Skua | #REF! |",
    ],
)
def test_a_row_says_the_same_however_its_table_is_laid_out(table):
    assert texts(table) == ["For Skua, the weight is 18 kg."]


def test_rows_that_share_a_first_cell_are_told_apart_by_the_next():
    assert texts("| Jacket | Size | Chest |\n| Squall | S | 80-90 cm |\n| | M | 91-100 cm |") == [
        "For jacket Squall with size S, the chest is 80-90 cm.",
        "For jacket Squall with size M, the chest is 91-100 cm.",
    ]


def test_text_with_no_full_stops_is_cut_between_words():
    parts = texts("paddle " * 1000)
    assert max(map(len, parts)) <= 1100
    assert " ".join(parts).split() == ["paddle"] * 1000


PIECES = [
    "# ",
    "- ",
    "  - ",
    "1. ",
    "2. ",
    "| ",
    " |",
    "Q: ",
    "A: ",
    "\n",
    "\n\n",
    "Yes",
    "oar",
    ". ",
    "?",
    ":",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_statements_that_lie_within_it(typed):
    outline = read_plain(typed)
    for statement in derive("Title", outline):
        assert statement.text.strip()
        assert 0 <= statement.start < statement.end <= len(outline)


def test_the_first_product_of_a_catalogue_does_not_head_the_others():
    text = "# Skua\n\n## Care\n\nRinse the hull.\n\n# Petrel\n\n## Care\n\nOil the deck."
    assert [one.heading for one in derive("Skua", text)] == ["Skua > Care", "Petrel > Care"]
    handbook = "# Skua\n\nThe hull is red.\n\n# Care\n\n## Hull\n\nRinse the hull."
    assert [one.heading for one in derive("Skua", handbook)] == ["Skua", "Skua > Care > Hull"]
