import pytest

from knowledge import facts
from knowledge.search import search
from knowledge.sources import add_text

PETS = "Dogs are welcome on board."


def found(workspace, query, **options):
    return [hit.fact.text for hit in search(workspace, query, **options)]


def test_a_fact_is_found_by_its_meaning_or_by_a_rare_word(workspace):
    spares = [f"Spare part ZX{number} fits the rudder." for number in range(100, 160)]
    add_text(workspace, "Help", "\n".join([*spares, PETS]))
    assert found(workspace, "May I bring my puppy?")[0] == PETS
    assert found(workspace, "ZX147")[0] == "Spare part ZX147 fits the rudder."


def test_other_workspaces_and_retired_facts_are_never_found(workspace, other_workspace, staff):
    add_text(other_workspace, "Help", PETS)
    facts.retire(add_text(workspace, "Help", PETS).facts.get(), by=staff)
    assert found(workspace, "dogs", internal=True) == []


def test_an_internal_source_is_found_only_when_asked_for(workspace):
    add_text(workspace, "Staff notes", PETS, internal=True)
    assert (found(workspace, "dogs"), found(workspace, "dogs", internal=True)) == ([], [PETS])


@pytest.mark.parametrize(
    "query",
    ["dogs & | ! ( :* \\", "dogs' 100%s; --", "dogs \x00 \ud83d", "the", "dogs " * 9000],
    ids=range(5),
)
def test_any_customer_text_is_a_valid_query(workspace, query):
    add_text(workspace, "Help", PETS)
    assert found(workspace, query) == [PETS]
