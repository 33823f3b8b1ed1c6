import pytest

from assistant.grounding import ANSWERED, ground
from assistant.triage import triage
from assistant.triage.reading import Question, Reading
from autonomy.terms import TurnKind
from knowledge.sources import add_text
from mail.terms import Priority

KNOWLEDGE = """## Returns
Paddles can be returned within 30 days. Carbon paddles must still be in their sleeve.

## Lessons
A beginners' lesson lasts two hours.

## Boats
| Boat | Weight | Colour | Length |
| Skua | 18 kg | red | 4.2 m |
| Petrel | 22 kg | blue | 5.1 m |

## Buoyancy aids
| Size | Chest |
| Small | 80-90 cm |
| Medium | 91-100 cm |
| Large | 101-112 cm |
"""


@pytest.fixture
def ask(workspace):
    add_text(workspace, "Tern Kayaks", KNOWLEDGE)

    def ask(*questions):
        reading = Reading(
            TurnKind.INFORMATION, Priority.NORMAL, "en", tuple(Question(q, q) for q in questions)
        )
        return ground(workspace, reading, text=" ".join(questions))

    return ask


def answer(finding):
    return [fact.text for fact in finding.answer]


def test_an_answer_comes_with_its_condition_and_its_source(ask, django_assert_num_queries):
    (finding,) = ask("How long do I have to return a paddle?").findings
    assert answer(finding) == [
        "Paddles can be returned within 30 days.",
        "Carbon paddles must still be in their sleeve.",
    ]
    assert finding.match >= 0.8
    with django_assert_num_queries(0):
        assert {fact.source.title for fact in finding.hits} == {"Tern Kayaks"}


def test_the_right_cell_of_the_right_row_answers(ask):
    assert answer(ask("How heavy is the Petrel?").findings[0]) == ["For boat Petrel, the weight is 22 kg."]


def test_a_measure_finds_the_range_that_holds_it(ask):
    (finding,) = ask("Which size of buoyancy aid fits a 96cm chest?").findings
    assert answer(finding) == ["For size Medium, the chest is 91-100 cm."]


def test_a_measure_does_not_answer_the_question_beside_it(workspace, ask):
    text = "My chest is 96cm. Which size of buoyancy aid fits? And is there a whistle?"
    found = ground(workspace, triage("Buoyancy aids", text), subject="Buoyancy aids", text=text).findings
    assert [finding.answered for finding in found] == [True, False]


@pytest.mark.parametrize("question", ["How wide is the Skua?", "What is the minimum age for a lesson?"])
def test_the_right_topic_without_the_answer_is_not_answered(ask, question):
    assert (ask(question).match or 0) < ANSWERED


WARRANTIES = """## Warranty
Tern tents have a 5-year warranty against faults in stitching.

Tern sleeping bags have a 3-year warranty.

## Trial
You can return an unused kayak within 30 days.

## Pets
Dogs are allowed in the boathouse.
"""


@pytest.mark.parametrize(
    ("question", "answered"),
    [
        ("What warranty do your tents have?", True),
        ("What warranty do your stoves have?", False),
        ("Is there a warranty on Tern stoves?", False),
        ("How long is the stove warranty?", False),
        ("Do lanterns come with a warranty?", False),
        ("Is my spaniel allowed in the boathouse?", True),
        ("Is my ferret allowed in the boathouse?", False),
        ("Can I return a kayak that I have never used?", True),
        ("Can I return a kayak that I have used twice?", False),
    ],
)
def test_a_fact_about_another_thing_or_state_is_no_answer(workspace, ask, question, answered):
    add_text(workspace, "Promises", WARRANTIES)
    assert ask(question).findings[0].answered is answered


LANTERN = """# Glowworm 300 Rechargeable Camping Lantern

- Runs for 40 hours on one charge.
- Folding steel handle.
- Designed for tents, sheds and power cuts.
"""


@pytest.mark.parametrize(
    ("question", "answered"),
    [("how many hours does it run on a charge?", True), ("would this be any good on my narrowboat?", False)],
)
def test_naming_a_product_does_not_make_its_page_the_answer(workspace, question, answered):
    add_text(workspace, "Lantern", LANTERN)
    subject = "Glowworm 300 Rechargeable Camping Lantern"
    (finding,) = ground(workspace, triage(subject, question), subject=subject, text=question).findings
    assert finding.answered is answered


@pytest.mark.parametrize(("count", "answered"), [(4, True), (30, False)])
def test_a_remedy_whose_steps_do_not_all_fit_is_no_answer(workspace, ask, count, answered):
    steps = "\n".join(
        f"{n}. Loosen bolt {n} of the rudder, clean it and tighten it." for n in range(1, count)
    )
    note = f"# Rudder jams\n\n## Problem\n\nThe rudder jams in a turn.\n\n## Solution\n\n{steps}"
    add_text(workspace, "Rudder", note)
    (finding,) = ask("How do I fix a rudder that jams in a turn?").findings
    assert "Loosen bolt 1 " in " ".join(answer(finding))
    assert finding.answered is answered


def test_the_only_source_does_not_answer_just_for_want_of_a_rival(workspace):
    add_text(
        workspace, "Tern Kayaks", "## Returns\nYou can return an unused kayak within 30 days of delivery."
    )
    text = "Can I leave my kayak with you during the winter months?"
    assert not ground(workspace, triage("Hello", text), subject="Hello", text=text).findings[0].answered


def test_nothing_is_searched_for_what_knowledge_cannot_settle(workspace, django_assert_num_queries):
    with django_assert_num_queries(0):
        (finding,) = ground(workspace, triage("", "Please cancel my order 5512.")).findings
    assert not finding.answered


def test_each_question_has_its_finding_and_the_lowest_match_counts(ask):
    grounding = ask("How long is a beginners' lesson?", "How heavy is the Skua?")
    assert [answer(finding)[0] for finding in grounding.findings] == [
        "A beginners' lesson lasts two hours.",
        "For boat Skua, the weight is 18 kg.",
    ]
    assert grounding.match == min(finding.match for finding in grounding.findings)


def test_there_is_no_match_without_a_question_or_with_one_that_has_no_hit(ask):
    assert ask().match is None
    assert ask("How heavy is the Skua?", "Which vaccines does a parrot need?").match is None


def test_an_internal_source_never_grounds_a_reply(workspace, ask):
    add_text(workspace, "Staff", "The alarm code is 4471.", internal=True)
    assert not any("4471" in fact.text for fact in ask("What is the alarm code?").findings[0].hits)
