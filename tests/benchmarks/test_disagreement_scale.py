"""Looking for disagreements must not slow down as an import goes on, even when its pages are alike."""

import time

import pytest

from knowledge import disagreements
from knowledge.models import Disagreement, Fact, Source
from knowledge.rivals import fingerprints

PAGES, FACTS_A_PAGE, SAMPLE = 1_000, 20, 100
MOST_SLOWDOWN = 3


def page(workspace, number):
    """Half of its Facts are on every page, and half give the product's own figures."""
    source = Source.objects.create(workspace=workspace, title=f"Boat B{number}", text="")
    facts = []
    for part in range(FACTS_A_PAGE):
        text = f"Fitting F{part} is guaranteed for {2 + number * (part % 2)} months."
        fact = Fact(workspace=workspace, source=source, heading=source.title, text=text, embedding=[0.0])
        fact.derived_text, fact.wordings = text, fingerprints(fact)
        facts.append(fact)
    return Fact.objects.bulk_create(facts)


@pytest.mark.django_db
def test_the_last_pages_are_reviewed_about_as_fast_as_the_first(workspace):
    times = []
    for number in range(PAGES):
        facts = page(workspace, number)
        if SAMPLE // 2 <= number < SAMPLE or number >= PAGES - SAMPLE // 2:
            started = time.perf_counter()
            disagreements.review(facts)
            times.append(time.perf_counter() - started)
    early, late = (sorted(half)[len(half) // 2] for half in (times[: SAMPLE // 2], times[SAMPLE // 2 :]))
    print(f"\nA page takes {early:.3f} s early, {late / early:.1f}x that late (target {MOST_SLOWDOWN}x)")
    assert not Disagreement.objects.exists()
    assert late / early <= MOST_SLOWDOWN
