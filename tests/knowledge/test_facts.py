import pytest

from connect_site.errors import Refused
from knowledge import facts
from knowledge.search import search
from knowledge.sources import add_text


@pytest.fixture
def fact(workspace):
    return add_text(workspace, "Visiting", "Lessons run daily.").facts.get()


def history(fact):
    return list(fact.versions.order_by("number").values_list("text", "by"))


def test_a_correction_is_a_new_version_that_search_finds(workspace, fact, staff):
    facts.correct(fact, " Lockers are by the jetty. ", by=staff)
    assert history(fact) == [("Lessons run daily.", None), ("Lockers are by the jetty.", staff.pk)]
    assert search(workspace, "Where are the lockers?")[0].score > 0


def test_saving_the_same_words_makes_no_version(fact, staff):
    assert facts.correct(fact, fact.text, by=staff).version == 1


def test_a_retirement_names_who_did_it_and_ends_corrections(fact, staff):
    facts.retire(fact, by=staff)
    facts.retire(fact, by=staff)
    assert [by for _, by in history(fact)] == [None, staff.pk]
    with pytest.raises(Refused, match="retired"):
        facts.correct(fact, "Lessons run weekly.", by=staff)


@pytest.mark.parametrize("text", [" \n", "word " * 400])
def test_an_empty_or_very_long_fact_is_refused(fact, staff, text):
    with pytest.raises(Refused):
        facts.add(fact.source, text, by=staff)
