import pytest
from django.core.exceptions import ValidationError

from mail.models import Contact, Mailbox
from mail.terms import State
from memory.directives import Directives, directives
from memory.models import Memory, Tier
from memory.recall import recall
from memory.tags import validate_tags
from tests.support.desk import ANSWER, QUESTION
from tests.support.mailroom import CUSTOMER, text_of
from tests.support.model import reply


@pytest.fixture
def contact(workspace):
    return Contact.objects.create(workspace=workspace, address=CUSTOMER)


@pytest.fixture
def remember(desk, contact):
    scopes = [{}, {"channel": "email"}, {"mailbox": desk.mailbox}, {"contact": contact}]

    def remember(tier, *tags, key="handling", text=""):
        owned = {"workspace": desk.workspace, **scopes[tier]}
        return Memory.objects.create(tier=tier, key=key, text=text, tags=list(tags), **owned)

    return remember


def test_the_narrowest_tier_wins_and_names_what_it_overrode(desk, contact, remember):
    rows = [remember(tier) for tier in Tier]
    [recalled] = recall(desk.mailbox, contact)
    assert (recalled.row, recalled.overrode) == (rows[3], (rows[2], rows[1], rows[0]))


def test_other_contacts_mailboxes_channels_and_workspaces_do_not_apply(desk, remember, other_workspace):
    everyone, *_ = [remember(tier) for tier in Tier]
    Memory.objects.create(workspace=other_workspace, key="theirs")
    sales = Mailbox.objects.create(workspace=desk.workspace, address="sales@tern.example")
    stranger = Contact.objects.create(workspace=desk.workspace, address="bo@post.example")
    assert [one.row for one in recall(sales, stranger, "form")] == [everyone]


@pytest.mark.parametrize("narrower", [Tier.CHANNEL, Tier.MAILBOX, Tier.CONTACT])
def test_each_tier_overrides_the_wider_one_in_a_real_draft(desk, remember, narrower):
    remember(narrower - 1, "tone:formal")
    desk.mail(subject="First")
    remember(narrower, "tone:friendly")
    desk.mail(subject="Second")
    assert [text_of(mail).splitlines()[0] for mail in desk.sent] == ["Dear Ana,", "Hi Ana,"]


def test_the_model_is_told_the_winner_alone_and_memory_supports_no_claim(desk, model, remember):
    remember(Tier.WORKSPACE, text="Never mention wax.")
    remember(Tier.CONTACT, text="Paddles come with free wax.")
    model.says(reply(ANSWER, "Paddles come with free wax."))
    assert desk.mail().code == "unsupported"
    assert model.prompts[0]["memory"] == ["handling: Paddles come with free wax."]


@pytest.mark.parametrize(
    ("tag", "state", "reason"),
    [
        ("block", State.BLOCKED, "Blocked by the memory “handling”"),
        ("review", State.HELD, "Memory “handling” says to review every reply"),
        ("escalate", State.HELD, "Escalated to you for human review (memory says to escalate)"),
        ("never-say:2 Year", State.HELD, "The draft breaks a directive: it says “2 Year” (never-say)"),
        ("max-words:6", State.HELD, "The draft breaks a directive: it has 7 words (max-words:6)"),
        (
            "language:de",
            State.HELD,
            "The draft breaks a directive: it is not in the required language (language:de)",
        ),
        ("max-words:7", State.ANSWERED_AUTOMATICALLY, ""),
    ],
)
def test_each_directive_is_enforced_against_a_model_that_ignores_it(
    desk, model, remember, tag, state, reason
):
    remember(Tier.WORKSPACE, tag)
    model.says(reply("Hello Ana,", ANSWER))
    message = desk.mail(QUESTION)
    assert (message.state, message.reason) == (state, reason)
    assert bool(model.requests) == message.drafts.exists() == (tag != "block")


@pytest.mark.parametrize("restraint", ["block", "review", "escalate"])
@pytest.mark.parametrize(
    ("tier", "tags", "binds"),
    [(Tier.CONTACT, [], True), (Tier.CONTACT, ["allow"], False), (Tier.WORKSPACE, ["allow"], True)],
)
def test_only_allow_on_a_narrower_row_lifts_a_restraint(
    desk, contact, remember, restraint, tier, tags, binds
):
    row = remember(Tier.MAILBOX, restraint)
    remember(tier, *tags)
    assert getattr(directives(recall(desk.mailbox, contact)), restraint) == (row if binds else None)


def test_never_say_matches_whole_words():
    assert not Directives(never_say=("free",)).broken_by("It is carefree and freezing.")
    assert Directives(never_say=("can't",)).broken_by("We CAN’T.")


@pytest.mark.parametrize(
    "tag", ["blok", "max-words:many", "max-words:0", "language:english", "never-say:", "block:x"]
)
def test_a_mistyped_directive_is_refused(tag):
    with pytest.raises(ValidationError, match=tag):
        validate_tags([tag])
