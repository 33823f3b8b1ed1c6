import math
import random

import pytest

from knowledge import facts
from knowledge.keywords import by_words
from knowledge.models import Fact
from knowledge.search import by_meaning, search, searchable
from knowledge.sources import add_text
from knowledge.vectors import probes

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


def test_facts_out_of_scope_take_no_place_on_the_shortlist(workspace, other_workspace, staff, monkeypatch):
    monkeypatch.setattr("knowledge.search.SHORTLIST", 1)
    allowed = "Small pets may come in a carrier."
    add_text(workspace, "Help", f"Paddles float.\n{allowed}\nWe close at noon.")
    add_text(other_workspace, "Help", PETS)
    add_text(workspace, "Help", PETS, internal=True)
    add_text(workspace, "Help", PETS).facts.update(embedding_model="another")
    facts.retire(add_text(workspace, "Help", PETS).facts.get(), by=staff)
    assert [fact.text for fact in by_meaning(searchable(workspace), *probes([PETS]))] == [allowed]


def test_a_corrected_fact_is_shortlisted_by_its_new_meaning(workspace, monkeypatch):
    monkeypatch.setattr("knowledge.search.SHORTLIST", 1)
    source = add_text(workspace, "Help", "Paddles float.\nCats may come in a carrier.")
    [probe] = probes([PETS])
    source.facts.filter(text="Paddles float.").update(text=PETS, embedding=probe.vector)
    assert by_meaning(searchable(workspace), probe).get().text == PETS


def test_words_rank_as_if_every_fact_were_scored(workspace):
    chance = random.Random(0)
    words = ["boat", "oar", "mast", "keel", "sail", "deck", "hull", "knot"]
    bags = [set(chance.choices(words, weights=range(8, 0, -1), k=chance.randint(1, 5))) for _ in range(120)]
    source = add_text(workspace, "Help", PETS)
    stored = Fact.objects.bulk_create(
        Fact(workspace=workspace, source=source, text=" ".join(bag), embedding=[1]) for bag in bags
    )
    scope = searchable(workspace).exclude(text=PETS)
    for limit in (1, 3, 10, 200) * 5:
        asked = chance.sample([*words, "anchor"], chance.randint(2, 5))
        rarity = {w: 1 - math.log(sum(w in bag for bag in bags) + 1) / math.log(len(bags) + 2) for w in asked}
        scores = {
            fact.pk: round(sum(rarity[w] for w in asked if w in bag) / (len(bag) + 40), 12)
            for fact, bag in zip(stored, bags, strict=True)
        }
        best = sorted(filter(scores.get, scores), key=lambda pk: -scores[pk])[:limit]
        assert by_words(scope, " ".join(asked), limit) == (best, rarity)


@pytest.mark.parametrize(
    "query",
    ["dogs & | ! ( :* \\", "dogs' 100%s; --", "dogs \x00 \ud83d", "the", "dogs " * 9000],
    ids=range(5),
)
def test_any_customer_text_is_a_valid_query(workspace, query):
    add_text(workspace, "Help", PETS)
    assert found(workspace, query) == [PETS]
