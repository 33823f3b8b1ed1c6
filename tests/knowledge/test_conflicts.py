import pytest

from connect_site.errors import Refused
from knowledge import facts
from knowledge.conflicts import disagreeing, settle
from knowledge.models import Conflict, Fact
from knowledge.sources import add_text, revise

RULE = "Paddles can be returned within {}."


@pytest.fixture
def conflict(workspace):
    add_text(workspace, "Returns policy", RULE.format("30 days"))
    add_text(workspace, "FAQ", RULE.format("14 days"))
    return Conflict.objects.get()


@pytest.mark.parametrize(
    ("first", "second", "flagged"),
    [
        (("Returns", RULE.format("30 days")), ("Help", "You can return paddles within two weeks."), True),
        (("Hours", "The boathouse opens at 9am."), ("Hours", "The boathouse opens at 10am."), True),
        (("Returns", RULE.format("14 days")), ("Help", RULE.format("2 weeks")), False),
        (("France", "Delivery takes 3 days."), ("Norway", "Delivery takes 6 days."), False),
        (("Delivery", "Delivery takes 3 days."), ("Delivery to Norway", "Delivery takes 6 days."), False),
        (("Boats", "The Skua weighs 18 kg."), ("Boats", "The Petrel weighs 22 kg."), False),
        (("Boats", "The Skua 12 weighs 18 kg."), ("Boats", "The Skua 14 weighs 22 kg."), False),
        (("Wax", "A 1 kg tub costs £4."), ("Wax", "A 2 kg tub costs £7."), False),
        (("Post", "Parcels under 2 kg go by van."), ("Post", "Parcels over 5 kg go by van."), False),
    ],
)
def test_only_one_subject_with_another_figure_is_flagged(workspace, first, second, flagged):
    add_text(workspace, *first)
    add_text(workspace, *second)
    assert bool(disagreeing(Fact.objects.all())) is flagged


@pytest.mark.parametrize(
    ("first", "second", "flagged"),
    [
        ("Looking after your boat", "The shop", True),
        ("Tern Kayaks", "Old leaflet", True),
        ("Ordering and paying", "Plan your visit", True),
        ("Payments", "Terms and conditions", True),
        ("Skua 12", "Petrel 14", False),
        ("Folding boat trolley", "Inflatable roof rack", False),
        ("Ireland", "Norway", False),
        ("Your orders from Norway", "Payments", False),
        ("Caring for your canoe", "Caring for your wetsuit", False),
    ],
)
def test_one_heading_on_two_pages_is_one_subject_unless_a_title_names_another(
    workspace, first, second, flagged
):
    add_text(workspace, first, "## Vouchers\n\nVouchers are valid for 6 months.")
    add_text(workspace, second, "## Vouchers\n\nVouchers are valid for 9 months.")
    assert Conflict.objects.exists() is flagged


def test_rows_of_one_table_do_not_disagree(workspace):
    add_text(workspace, "Post", "| Weight | Carrier |\n| 2 kg | van |\n| 5 kg | van |")
    assert not Conflict.objects.exists()


def test_another_workspace_may_say_otherwise(workspace, other_workspace):
    add_text(workspace, "Returns", RULE.format("30 days"))
    add_text(other_workspace, "Returns", RULE.format("14 days"))
    assert not Conflict.objects.exists()


def test_keeping_one_fact_retires_the_other(conflict, staff):
    settle(conflict, keep=conflict.second, by=staff)
    assert Fact.objects.get(retired=False) == conflict.second
    assert disagreeing([conflict.second]) == []


def test_both_may_be_right_and_a_re_import_does_not_ask_again(conflict, staff):
    settle(conflict, keep=None, by=staff)
    source = conflict.first.source
    revise(source, title=source.title, text=f"Hello there. {source.text}")
    assert not Fact.objects.filter(retired=True).exists()
    assert disagreeing(Fact.objects.all()) == []
    with pytest.raises(Refused, match="settled"):
        settle(conflict, keep=conflict.first, by=staff)


def test_a_correction_ends_a_conflict_or_starts_one(conflict, staff):
    fact = conflict.first
    facts.correct(fact, conflict.second.text, by=staff)
    assert disagreeing([fact]) == []
    facts.correct(fact, RULE.format("60 days"), by=staff)
    assert len(disagreeing([fact])) == 1


def test_a_retired_fact_disagrees_with_nothing(conflict, staff):
    facts.retire(conflict.first, by=staff)
    assert disagreeing([conflict.second]) == []
