"""Who was told what a Fact no longer says, and the drafts that put it right."""

import pytest
from django.urls import reverse

from autonomy import drafts, outreach
from autonomy.citing import corrections, told
from autonomy.citing.corrections import Status
from autonomy.claims import Claim
from autonomy.gates import Code
from autonomy.models import Draft
from autonomy.models.offers import Offer
from autonomy.revisions import add_revision
from autonomy.terms import Verdict
from knowledge import facts, sources
from mail.contacting import restrict
from mail.models import Message, Restriction
from mail.terms import State
from tests.support.desk import ANSWER, KNOWLEDGE, fresh
from tests.support.mailroom import text_of
from tests.support.rows import drafted
from tests.support.visiting import as_user, submit, words

RIGHT = "Paddles have a 3-year warranty."


@pytest.fixture
def fact(desk):
    return desk.source.facts.get(text=ANSWER)


@pytest.fixture
def tell(desk, staff, fact):
    def tell(name, about=fact, sentence=None):
        drafts.release(draft := drafted(desk.mailbox, name, about, sentence), by=staff)
        desk.run_later()
        return draft.thread

    return tell


def statuses(fact):
    return {one.telling.thread.contact.name: one.status for one in corrections.of(fresh(fact))}


def held_in(thread):
    return thread.drafts.get(status=Draft.Status.HELD)


def test_only_those_who_were_sent_the_old_version_are_listed(desk, staff, outsider, fact, tell):
    outreach.forward(tell("Ana"), "colleague@tern.example", "", by=staff)
    Message.objects.filter(thread=tell("Bounced"), ours=True).update(state=State.FAILED)
    tell("Other", desk.source.facts.get(text__contains="4 working days"))
    drafted(desk.mailbox, "Held", fact)
    drafts.discard(drafted(desk.mailbox, "Discarded", fact), by=staff)
    add_revision(edited := drafted(desk.mailbox, "Edited", fact), "I will ask.", (), by=staff)
    drafts.release(edited, by=staff)
    desk.run_later()
    assert statuses(fact) == {}

    client = as_user(staff)
    page = client.get(submit(client, fact.get_absolute_url(), text=RIGHT).url)
    tell("Later", fresh(fact))

    assert "1 customer was told an earlier version Draft 1 correction" in words(page)
    assert [(one.thread.contact.name, one.words) for one in told.tellings(fresh(fact))] == [("Ana", ANSWER)]
    assert "1 to correct" in words(client.get(reverse("corrections")))
    assert RIGHT not in words(as_user(outsider).get(reverse("corrections")))
    assert as_user(outsider).get(reverse("fact-told", args=[fact.pk])).status_code == 404
    assert as_user(outsider).post(reverse("fact-corrections", args=[fact.pk])).status_code == 404


def test_corrections_are_held_drafted_once_and_take_nothing_away(desk, staff, fact, tell, monkeypatch):
    monkeypatch.setattr(corrections, "AT_ONCE", 1)
    ana, bo, cy, di = map(tell, ["Ana", "Bo", "Cy", "Di"])
    own = drafts.begin(bo, by=staff)
    restrict(desk.workspace, cy.contact.address, Restriction.Kind.DO_NOT_CONTACT, "Asked")
    facts.correct(fact, RIGHT, by=staff)

    assert corrections.draft_all(fact, by=staff) == 2
    desk.run_later()
    assert corrections.draft_all(fact, by=staff) == 0
    assert statuses(fact) == {"Ana": "drafted", "Bo": "busy", "Cy": "barred", "Di": "drafted"}
    assert (held_in(bo), fresh(ana).code, len(desk.sent)) == (own, Code.CORRECTION, 4)

    drafts.release(held_in(ana), by=staff)
    drafts.discard(held_in(di), by=staff)
    drafts.discard(own, by=staff)
    desk.run_later()
    first, correction = desk.sent[0], desk.sent[-1]
    assert (correction["To"], correction["In-Reply-To"]) == (first["To"], first["Message-ID"])
    assert f"we told you: “{ANSWER}”" in text_of(correction)
    assert RIGHT in text_of(correction)
    assert corrections.draft_all(fact, by=staff) == 1
    assert statuses(fact) == {"Ana": "corrected", "Bo": "drafted", "Cy": "barred", "Di": "discarded"}

    facts.correct(fact, "Paddles have a 5-year warranty.", by=staff)
    corrections.draft_all(fact, by=staff)
    desk.run()
    assert f"“{RIGHT}”" in held_in(ana).latest().text
    assert all("5-year" in held_in(thread).latest().text for thread in (ana, bo, di))


@pytest.mark.parametrize(
    ("now", "news"),
    [
        (RIGHT, RIGHT),
        ("The warranty on every paddle now lasts for 18 months.", "18 months"),
        ("Ask us about spare parts.", corrections.WITHDRAWAL),
    ],
)
def test_a_change_to_the_source_is_recalled_too(desk, staff, fact, tell, now, news):
    thread = tell("Ana")
    sources.revise(desk.source, title=desk.source.title, text=KNOWLEDGE.replace(ANSWER, now))
    assert "1 customer was told" in words(as_user(staff).get(desk.source.get_absolute_url()))
    corrections.draft_all(fresh(fact), by=staff)
    assert news in held_in(thread).latest().text
    assert statuses(fact) == {"Ana": Status.DRAFTED}


def test_a_correction_never_quotes_an_internal_source(desk, staff, fact, tell):
    thread = tell("Ana")
    sources.set_use(desk.source, internal=True)
    corrections.draft_all(facts.correct(fact, RIGHT, by=staff), by=staff)
    assert RIGHT not in held_in(thread).latest().text


def test_a_sentence_that_stands_needs_no_correction_unless_a_condition_is_added(desk, staff, tell):
    fact = facts.add(desk.source, "We repair hulls. It takes 5 days.", by=staff)
    tell("Ana", fact, "We repair hulls.")
    tell("Bo", fact, "It takes 5 days.")
    assert set(statuses(facts.correct(fact, "We repair hulls. It takes 9 days.", by=staff))) == {"Bo"}
    limited = facts.correct(fact, "We repair hulls. It takes 5 days. Only our own make.", by=staff)
    assert set(statuses(limited)) == {"Ana", "Bo"}


def test_only_those_who_heard_a_price_are_corrected_and_only_by_hearing_the_new_one(desk, staff, tell):
    fact = facts.add(desk.source, "A repair takes 5 days and costs £40.", by=staff)
    tell("Ana", fact)
    tell("Bo", fact, "A repair takes 5 days.")
    fact = facts.correct(fact, "A repair takes 5 days and costs £45.", by=staff)
    tell("Ana", fact, "A repair takes 5 days.")
    assert statuses(fact) == {"Ana": Status.DUE}
    tell("Ana", fact)
    assert statuses(fact) == {"Ana": Status.CORRECTED}


def test_a_sentence_that_rests_on_two_facts_is_corrected_for_each(desk, staff, fact):
    other = desk.source.facts.get(text__contains="4 working days")
    draft, both = drafted(desk.mailbox, "Ana", fact), "Paddles come in 4 days, with a 2-year warranty."
    add_revision(draft, both, [Claim(both, Verdict.SUPPORTED, facts=(fact, other))])
    drafts.release(draft, by=staff)
    desk.run_later()
    facts.correct(other, "Delivery takes 6 working days.", by=staff)
    corrections.draft_all(facts.correct(fact, RIGHT, by=staff), by=staff)
    assert statuses(other) == {"Ana": Status.BUSY}
    drafts.release(held_in(draft.thread), by=staff)
    desk.run_later()
    assert (statuses(fact), statuses(other)) == ({"Ana": Status.CORRECTED}, {"Ana": Status.DUE})


def test_an_edited_correction_offers_nothing_to_learn(desk, staff, tell):
    fact = facts.add(desk.source, "Hull repairs take 5 days. Seats are replaced in 2 days.", by=staff)
    thread = tell("Ana", fact)
    corrections.draft_all(facts.correct(fact, "We no longer do any repairs.", by=staff), by=staff)
    draft = held_in(thread)
    drafts.edit(draft, draft.latest().text.replace("Hello", "Hi"), by=staff)
    drafts.release(draft, by=staff)
    desk.run_later()
    assert not Offer.objects.filter(reply__outgoing__draft=draft).exists()
