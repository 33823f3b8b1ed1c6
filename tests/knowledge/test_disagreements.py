from datetime import timedelta
from uuid import uuid4

import pytest

from connect_site.errors import Refused
from knowledge import facts
from knowledge.disagreements import MOST_FLAGGED, disagreeing, settle
from knowledge.models import Disagreement, Fact
from knowledge.sources import add_text, revise, set_use

RULE = "Paddles can be returned within {}."


@pytest.fixture
def disagreement(workspace):
    add_text(workspace, "Returns policy", RULE.format("30 days"))
    add_text(workspace, "FAQ", RULE.format("14 days"))
    return Disagreement.objects.get()


@pytest.mark.parametrize(
    ("first", "second", "flagged"),
    [
        (("Returns", RULE.format("30 days")), ("Help", "You can return paddles within two weeks."), True),
        (("Hours", "The boathouse opens at 9am."), ("Hours", "The boathouse opens at 10am."), True),
        (("Returns", RULE.format("14 days")), ("Help", RULE.format("2 weeks")), False),
        (("House rules", "Check-in is at 3pm."), ("Your stay", "Check-in is at 2pm."), True),
        (("Returns", "We assess claims in 3 days."), ("Warranty", "We assess claims in 9 days."), False),
        (("Home plan", "Storage is 5 GB."), ("Business plan", "Storage is 50 GB."), False),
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
    assert Disagreement.objects.exists() is flagged


def test_rows_of_one_table_do_not_disagree(workspace):
    add_text(workspace, "Post", "| Weight | Carrier |\n| 2 kg | van |\n| 5 kg | van |")
    assert not Disagreement.objects.exists()


def test_another_workspace_may_say_otherwise(workspace, other_workspace):
    add_text(workspace, "Returns", RULE.format("30 days"))
    add_text(other_workspace, "Returns", RULE.format("14 days"))
    assert not Disagreement.objects.exists()


def test_keeping_one_fact_retires_the_other(disagreement, staff):
    settle(disagreement, keep=disagreement.second, by=staff)
    assert Fact.objects.get(retired=False) == disagreement.second
    assert disagreeing([disagreement.second]) == []


def test_both_may_be_right_and_a_re_import_does_not_ask_again(disagreement, staff):
    settle(disagreement, keep=None, by=staff)
    source = disagreement.first.source
    revise(source, title=source.title, text=f"Hello there. {source.text}")
    assert not Fact.objects.filter(retired=True).exists()
    assert disagreeing(Fact.objects.all()) == []
    with pytest.raises(Refused, match="settled"):
        settle(disagreement, keep=disagreement.first, by=staff)


def test_a_correction_ends_a_disagreement_or_starts_one(disagreement, staff):
    fact = disagreement.first
    facts.correct(fact, disagreement.second.text, by=staff)
    assert disagreeing([fact]) == []
    facts.correct(fact, RULE.format("60 days"), by=staff)
    assert len(disagreeing([fact])) == 1


def test_a_retired_fact_disagrees_with_nothing(disagreement, staff):
    facts.retire(disagreement.first, by=staff)
    assert disagreeing([disagreement.second]) == []


@pytest.mark.parametrize(
    ("first", "second", "flagged"),
    [
        ("You can return items within 30 days.", "Returns are accepted within 14 days.", True),
        ("You can return items within 30 days.", "Returns are accepted within 3 months.", True),
        ("You can return items within 30 days.", "Returns are accepted within 1 month.", False),
        ("You can return items within 30 days.", "You can return sale items within 14 days.", False),
        ("Delivery takes 2 days and costs £4.", "Shipping costs £6.", True),
        ("Delivery takes 2 to 3 days.", "Delivery takes 7 days.", True),
        ("Delivery takes 2 to 3 days.", "We deliver within 3 days.", False),
        ("Delivery costs £4.", "Delivery costs €6.", False),
        ("Delivery costs £4.", "Delivery takes 6 days.", False),
        ("Returns are free.", "Returns cost £3.", True),
        ("Delivery is free over £50.", "Delivery costs £3.", False),
        ("Vouchers are valid for 12 months.", "Vouchers expire in 2 years.", True),
        ("## Vouchers\n\nThey are valid for 12 months.", "Vouchers are valid for 6 months.", True),
        ("An account can have up to 5 users.", "An account can have up to 8 users.", True),
        ("We open from 9am to 5pm.", "We open from 10am to 4pm.", True),
        ("On Monday we open at 9am.", "On Sunday we open at 10am.", False),
        ("Dogs are welcome.", "Dogs are not allowed.", True),
        ("Dogs are welcome.", "Dogs are not allowed in the cafe.", False),
        ("We accept Visa, cash and cheques.", "We do not accept cheques.", True),
        ("We ship to Norway.", "We don't deliver to Norway or Iceland.", True),
        ("We ship to Norway.", "We don't deliver to Iceland.", False),
        ("Q: Do you offer gift wrapping?\nA: No.", "Gift wrapping is available.", True),
        ("Q: Can I park?\nA: Yes.", "Q: Can I park?\nA: No. Sorry.", True),
        ("Q: Can I park?\nA: Yes.", "Q: Can I camp?\nA: No. Sorry.", False),
        ("The deposit is refundable.", "The deposit is non-refundable.", True),
        ("The Solo plan includes export.", "The Crew plan does not include export.", False),
        ("## Solo\n\nExport is included.", "## Crew\n\nExport is not included.", False),
        ("We are open on Sundays.", "We are closed on Sundays.", True),
        ("You can book a lane.", "You do not need to book a lane.", False),
        ("We do not take cheques.", "Cheques are not accepted.", False),
    ],
)
def test_a_disagreement_is_found_in_other_words_and_between_yes_and_no(workspace, first, second, flagged):
    add_text(workspace, "Terms", first)
    add_text(workspace, "FAQ", second)
    assert Disagreement.objects.exists() is flagged


def test_sources_for_different_mailboxes_do_not_disagree(disagreement):
    shop, trade = uuid4(), uuid4()
    set_use(disagreement.first.source, mailboxes=[shop])
    assert Disagreement.objects.exists()
    set_use(disagreement.second.source, mailboxes=[trade])
    assert not Disagreement.objects.exists()
    set_use(disagreement.second.source, mailboxes=[trade, shop])
    assert Disagreement.objects.exists()


def test_a_source_disagrees_until_its_last_day(disagreement, workspace):
    source = disagreement.first.source
    set_use(source, ends_on=workspace.today())
    assert disagreeing([disagreement.second]) == [disagreement]
    source.ends_on -= timedelta(days=1)
    source.save()
    assert disagreeing([disagreement.second]) == []
    add_text(workspace, "Help", disagreement.second.text)
    assert Disagreement.objects.count() == 1


@pytest.mark.parametrize(
    ("title", "text", "flagged"),
    [
        ("Opening hours", "We open at 11am.", True),
        ("Opening hours over the holidays", "We open at 11am.", False),
        ("Opening hours", "From 24 to 31 December we open at 11am.", False),
    ],
)
def test_passing_hours_disagree_unless_they_name_their_occasion(workspace, title, text, flagged):
    add_text(workspace, "Opening hours", "We open at 9am.")
    set_use(add_text(workspace, title, text), ends_on=workspace.today() + timedelta(days=9))
    assert Disagreement.objects.exists() is flagged


def test_a_new_end_date_does_not_ask_again_what_was_settled(disagreement, workspace, staff):
    settle(disagreement, keep=None, by=staff)
    set_use(disagreement.first.source, ends_on=workspace.today() + timedelta(days=9))
    assert disagreeing([disagreement.first]) == []


def test_a_sentence_that_many_pages_share_is_flagged_only_a_few_times(workspace):
    for _ in range(MOST_FLAGGED + 2):
        add_text(workspace, "Returns", RULE.format("30 days"))
    add_text(workspace, "FAQ", RULE.format("14 days"))
    assert Disagreement.objects.count() == MOST_FLAGGED
