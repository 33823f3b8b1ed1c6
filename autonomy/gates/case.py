"""What the gates look at, and what they answer."""

from dataclasses import dataclass, field

from django.db.models import TextChoices

from autonomy.claims import Claim
from autonomy.terms import Trigger
from mail.terms import Automation, Lead, Stage
from memory.directives import Directives


class Code(TextChoices):
    ESCALATED = "escalated"
    BEFORE_RESTORE = "before_restore", "May have been answered before a restore"
    EXISTING_CUSTOMER = "existing_customer", "Existing customer"
    LOW_CONFIDENCE = "low_confidence", "Low confidence"
    SUSPECT = "suspect", "Failed DMARC or marked as spam"
    INSTRUCTION = "instruction", "Tries to instruct the agent"
    NO_CONTACT = "no_contact", "May not be contacted"
    PRICING = "pricing"
    LOOKUP = "lookup", "A lookup could not be used"
    FOR_A_PERSON = "for_a_person", "Only a person can settle it"
    PROMISE = "promise", "A promise nobody owns"
    UNSUPPORTED = "unsupported", "Unsupported sentence"
    UNANSWERED = "unanswered", "Unanswered question"
    DIRECTIVE = "directive"
    DISAGREEMENT = "disagreement", "Facts disagree"
    ATTACHMENT = "attachment", "Unread attachment"
    EARLIER = "earlier", "Earlier mail needs a person"
    FORWARDED = "forwarded", "Forwarded by a colleague"
    POSTED = "posted", "May repeat a form post"
    LANGUAGE = "language", "Another language"
    MODEL_FAILED = "model_failed", "Chat model unavailable"
    CALL_NOTES = "call_notes", "Contradicts call"
    CHANNEL_OFF = "channel_off", "Auto-send off"
    NOT_EARNED = "not_earned", "Auto-send not earned"
    SPOT_CHECK = "spot_check", "Spot check"
    PAUSED = "paused"
    GATE_ERROR = "gate_error", "A check failed"
    # Found just before sending:
    PERSON_REPLIED = "person_replied", "A person replied"
    ANSWERED_BEFORE = "answered_before", "Already answered"
    FACT_CHANGED = "fact_changed", "A Fact changed"
    TOO_OLD = "too_old", "Too old"
    TOO_MANY = "too_many", "Too many automatic replies"
    THANKS_LOOP = "thanks_loop", "Thanking a thank-you"
    # A person's own:
    BY_HAND = "by_hand", "Being written"
    GUIDED = "guided", "Redrafted on guidance"
    TURNED_DOWN = "turned_down", "Drafted again for a person"
    FOLLOW_UP = "follow_up", "A follow-up is due"
    CORRECTION = "correction", "Corrects an earlier reply"
    READY = "ready", "Ready to send"


@dataclass(frozen=True)
class Hold:
    code: Code
    reason: str
    detail: str = ""  # The words that it rests on.


@dataclass(frozen=True)
class Case:
    text: str
    confidence: int  # In per cent, after the caps.
    threshold: int
    auto_send: bool
    claims: tuple[Claim, ...] = ()
    trigger: Trigger | None = None
    trigger_words: str = ""
    before_restore: bool = False
    lead: str = Lead.NEW
    server_warning: str = ""
    instruction: str = ""
    no_contact: str = ""
    unsubscribes: bool = False
    price_request: str = ""
    lookup_problem: str = ""
    personal_request: str = ""
    unanswered: tuple[str, ...] = ()
    directives: Directives = field(default_factory=Directives)
    disagreements: tuple[str, ...] = ()
    unread_attachments: tuple[str, ...] = ()
    unsettled: str = ""
    forwarded_by: str = ""
    not_our_words: str = ""  # A sentence that the poster of a form may have chosen.
    unwritable_language: str = ""
    model_failure: str = ""
    call_notes: tuple[str, ...] = ()
    unearned: Hold | None = None  # What the error budget says against auto-send.
    automation: str = Automation.ON
    stage: str = Stage.OPEN
    agent_on: bool = True
    guided: bool = False
