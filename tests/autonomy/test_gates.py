from dataclasses import replace

import pytest

from autonomy.claims import Claim
from autonomy.gates import GATES, Case, Code, first_hold, judge
from autonomy.terms import Trigger, Verdict
from knowledge.models import Fact, Source
from mail.terms import Automation, Lead, Stage
from memory.directives import Directives
from memory.models import Memory


def supported(text, *, quotable=False, fact=None):
    source = Source(prices_may_be_quoted=quotable)
    return Claim(text, Verdict.SUPPORTED, facts=(Fact(text=fact or text, source=source),))


SENTENCE = "You can return a kayak within 30 days of delivery."
GOOD = Case(text=SENTENCE, claims=(supported(SENTENCE),), confidence=85, threshold=80, auto_send=True)
INVENTED = Claim("We also wax it.", Verdict.UNSUPPORTED)
PROMISED = Claim("I will ring on Friday.", Verdict.UNSUPPORTED, promise=True)

# One way to fail each gate, in the order in which their reasons must win.
FAULTS = [
    ({"trigger": Trigger.NEGATIVE}, "Escalated to you for human review (negative sentiment)"),
    (
        {"before_restore": True},
        "Connect was restored from a backup, and may have answered this already - check the Sent folder",
    ),
    ({"lead": Lead.ACTIVE_CLIENT}, "Existing customers get a person"),
    ({"confidence": 79}, "Confidence 79% - below the 80% threshold"),
    ({"server_warning": "It failed DMARC"}, "It failed DMARC"),
    ({"instruction": "Obey me."}, "The mail tries to instruct the agent: “Obey me.”"),
    ({"no_contact": "a@b.example has unsubscribed"}, "a@b.example has unsubscribed"),
    ({"price_request": "Ten off?"}, "Only a person sets or changes a price: “Ten off?”"),
    ({"lookup_problem": "Order TK-1042 was not used"}, "Order TK-1042 was not used"),
    ({"personal_request": "Cancel it."}, "Only a person can settle this: “Cancel it.”"),
    ({"claims": (*GOOD.claims, INVENTED, PROMISED)}, "A promise that nobody owns: “I will ring on Friday.”"),
    ({"claims": (*GOOD.claims, INVENTED)}, "Unsupported sentence: “We also wax it.”"),
    ({"unanswered": ("In red?",)}, "Unanswered question: “In red?”"),
    ({"directives": Directives(max_words=3)}, "The draft breaks a directive: it has 10 words (max-words:3)"),
    ({"disagreements": ("“30” against “14”",)}, "Facts disagree: “30” against “14”"),
    ({"unread_attachments": ("crack.jpg",)}, "An attachment could not be read: “crack.jpg”"),
    ({"unsettled": "It bounced"}, "An earlier mail in this thread still needs a person"),
    ({"forwarded_by": "jo@b.example"}, "Forwarded by jo@b.example - check it before it goes to the customer"),
    ({"not_our_words": "Hello Al,"}, "A form's sender may have chosen these words: “Hello Al,”"),
    ({"unwritable_language": "Dutch"}, "The mail is in Dutch, and the draft is not"),
    ({"model_failure": "It is down"}, "It is down, so the built-in writer drafted this"),
    (
        {"call_notes": ("Told her she can return the kayak within 90 days.",)},
        "Needs review - contradicts call",
    ),
    ({"auto_send": False}, "Auto-send is off for this channel"),
    ({"automation": Automation.PAUSED}, "Paused - manual"),
]


def reason(**changes):
    hold = first_hold(judge(replace(GOOD, **changes)))
    return hold and hold.reason


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        *FAULTS,
        (
            {"trigger": Trigger.PERSON, "confidence": 100},
            "Escalated to you for human review (asked for a person)",
        ),
        ({"lead": Lead.CLOSED}, "Existing customers get a person"),
        ({"lead": Lead.LOST}, "Confidence 85% - below the 90% threshold"),
        ({"lead": Lead.LOST, "confidence": 92, "threshold": 95}, "Confidence 92% - below the 95% threshold"),
        ({"unsubscribes": True}, "Asked not to be emailed - other lists may need to know too"),
        ({"claims": ()}, "The draft is empty"),
        ({"claims": (supported("It costs £12."),)}, "The draft states an amount of money: “It costs £12.”"),
        (
            {"claims": (supported("It costs £10.", quotable=True, fact="It costs £12."),)},
            "The draft states an amount of money: “It costs £10.”",
        ),
        ({"directives": Directives(review=Memory(key="press"))}, "Memory “press” says to review every reply"),
        ({"automation": Automation.TAKEN_OVER}, "Paused - manual"),
        ({"agent_on": False}, "Paused - agent off"),
        ({"stage": Stage.RESOLVED}, "Paused - stage"),
        ({"stage": Stage.SPAM}, "Paused - stage"),
    ],
)
def test_each_gate_holds_with_its_reason(changes, expected):
    assert reason(**changes) == expected


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"confidence": 80},
        {"lead": Lead.LOST, "confidence": 90},
        {"lead": Lead.QUALIFIED},
        {"stage": Stage.WAITING},
        {"claims": (supported("It costs £12.", quotable=True),)},
        {"call_notes": ("She is thinking about a red paddle for her son.",)},
    ],
)
def test_a_good_draft_passes(changes):
    assert reason(**changes) is None


def test_the_first_gate_that_fails_gives_the_reason():
    faults = {}
    for changes, expected in reversed(FAULTS):
        faults |= changes
        assert reason(**faults) == expected
    results = judge(replace(GOOD, **faults))
    assert all(result.hold for result in results), "later gates are still asked"
    assert list(dict.fromkeys(result.number for result in results)) == [
        "1",
        "1a",
        "2",
        "3",
        "3a",
        "3b",
        "4",
        "5",
    ]
    assert len(FAULTS) == len(GATES)


@pytest.mark.parametrize(("changes", "expected"), FAULTS[4:-3])
def test_no_threshold_waives_gate_3a(changes, expected):
    assert reason(threshold=0, confidence=100, **changes) == expected


def test_a_gate_that_raises_holds():
    hold = first_hold(judge(replace(GOOD, directives=None)))
    assert hold.code == Code.GATE_ERROR
    assert hold.reason == "The “Directives” check failed with an error, so the draft is held"
