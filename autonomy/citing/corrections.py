"""Drafts that put right what a customer was told. They are always held for a person."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, TextChoices
from django.utils import dateformat, timezone

from autonomy.citing import told
from autonomy.citing.told import Telling
from autonomy.claims import Claim
from autonomy.gates import Code, Hold, Result
from autonomy.models import Citation, Decision, Draft, Revision
from autonomy.revisions import add_revision
from autonomy.terms import Verdict
from autonomy.withdrawing import withdraw_held
from connect_site.runtime.tasks import queue
from connect_site.workspaces.models import User
from knowledge.models import Fact
from knowledge.search import searchable
from mail import threads
from mail.contacting import why_not_contact
from mail.models import Restriction, Thread
from mail.terms import Stage, State

AT_ONCE = 50  # The rest are drafted in the background.
HOLD = Hold(Code.CORRECTION, "Corrects what this customer was told - check it, and send")
WITHDRAWAL = "Please disregard that, as it no longer applies."
APOLOGY = "We are sorry for the confusion."
_SHORTEST_ALONE = 4  # Words. A shorter answer needs its question.


class Status(TextChoices):
    DUE = "due", "Not corrected"
    DRAFTED = "drafted", "Correction held"
    BUSY = "busy", "Has a reply in hand"
    BARRED = "barred", "Not to be contacted"
    DISCARDED = "discarded", "Correction discarded"
    CORRECTED = "corrected"


OPEN = (Status.DUE, Status.DRAFTED, Status.BUSY)


@dataclass(frozen=True)
class Correction:
    """How the correction to one thread stands, drafted or not."""

    telling: Telling
    status: Status
    why: str = ""
    outdated: Draft | None = None  # A correction, untouched, that the Fact has changed again since.


def of(fact: Fact) -> list[Correction]:
    """Everybody who was told an earlier version, and how their correction stands."""
    return _corrections(told.tellings(fact), fact, told.right_now(fact))


def customers(corrections: Sequence[Correction], statuses: Sequence[Status] = tuple(Status)) -> int:
    return len({one.telling.thread.contact_id for one in corrections if one.status in statuses})


def draft_all(fact: Fact, *, by: User | None) -> int:
    """Returns how many were due. Asking again drafts only for those who have become due since."""
    right = told.right_now(fact)
    due = [one.telling for one in of(fact) if one.status == Status.DUE]
    for telling in due[:AT_ONCE]:
        _draft(telling, fact, right, by)
    if due[AT_ONCE:]:
        queue("autonomy.citing.corrections.draft_rest", fact.pk, by and by.pk)
    return len(due)


def draft_rest(fact_id: UUID, by_id: UUID | None) -> None:
    if fact := Fact.objects.filter(pk=fact_id).first():
        draft_all(fact, by=User.objects.filter(pk=by_id).first() if by_id else None)


@transaction.atomic
def _draft(telling: Telling, fact: Fact, right: Fact | None, by: User | None) -> None:
    thread = telling.thread
    threads.lock(thread)
    thread.refresh_from_db(fields=["stage"])
    [now] = _corrections([telling], fact, right)
    if now.status != Status.DUE:
        return
    if now.outdated:
        withdraw_held(now.outdated, code="redrafted")
    draft = Draft.objects.create(
        workspace=fact.workspace,
        thread=thread,
        purpose=Draft.Purpose.FOLLOW_UP,
        cc=[address for address in telling.mail.cc if not why_not_contact(fact.workspace, [address])],
        gates=[asdict(Result("5", "Correction", HOLD))],
        code=HOLD.code,
        reason=HOLD.reason,
    )
    name = thread.contact.first_name
    day = dateformat.format(timezone.localtime(telling.at, fact.workspace.zone), "j F Y")
    greeting = f"Hello {name}," if name else "Hello,"
    opening = f"On {day} we told you: {_quoted(telling)}"
    news = _news(right if _may_be_told(right, thread) else None)
    lead_in = ["That needs correcting. This is what applies now:"] if news[0].facts else []
    text = "\n\n".join([greeting, opening, *lead_in, "\n".join(claim.text for claim in news), APOLOGY])
    framing = [Claim(words, Verdict.COURTESY) for words in (greeting, opening, *lead_in)]
    add_revision(draft, text, [*framing, *news, Claim(APOLOGY, Verdict.COURTESY)])
    Thread.objects.filter(pk=thread.pk).update(stage=Stage.OPEN, snoozed_until=None)
    Decision.log(draft, Decision.Outcome.HELD, code=HOLD.code, by=by)


def _news(right: Fact | None) -> list[Claim]:
    if not right:
        return [Claim(WITHDRAWAL, Verdict.UNSUPPORTED, "No Fact that customers may be told takes its place")]
    lines = right.text.splitlines()
    if lines[0].endswith("?") and len(" ".join(lines[1:]).split()) >= _SHORTEST_ALONE:
        lines = lines[1:]
    return [Claim(line, Verdict.SUPPORTED, facts=(right,)) for line in lines]


def _may_be_told(right: Fact | None, thread: Thread) -> bool:
    return bool(right and searchable(right.workspace, mailbox=thread.mailbox).filter(pk=right.pk).exists())


def _quoted(telling: Telling) -> str:
    return f"“{telling.words}”"


def _corrections(tellings: Sequence[Telling], fact: Fact, right: Fact | None) -> list[Correction]:
    """A correction is known by its first text, which quotes what it corrects and never changes."""
    ids = [one.thread.pk for one in tellings]
    first_texts = Revision.objects.filter(
        draft__thread__in=ids, number=1, draft__gates__contains=[{"hold": {"code": HOLD.code}}]
    )
    cited = Citation.objects.filter(sentence__revision=OuterRef("pk"))
    # One sentence may rest on two Facts, and each needs its own correction.
    first_texts = first_texts.filter(
        ~Exists(cited) | Exists(cited.filter(version__fact__in=[fact, right or fact]))
    )
    drafted = defaultdict(list)
    for revision in first_texts.select_related("draft").order_by("-created_at"):
        drafted[revision.draft.thread_id].append(revision)
    in_hand = Draft.objects.filter(thread__in=ids, status__in=[Draft.Status.HELD, Draft.Status.RELEASED])
    busy = {
        *in_hand.values_list("thread", flat=True),
        *Thread.objects.filter(pk__in=ids, messages__state=State.WAITING).values_list("pk", flat=True),
    }
    addresses = [one.thread.contact.address for one in tellings]
    listed = set(Restriction.within(fact.workspace).filter(address__in=addresses).values_list("address"))

    def correction(telling: Telling) -> Correction:
        thread, address = telling.thread, telling.thread.contact.address
        own = (one for one in drafted[thread.pk] if _quoted(telling) in one.text)
        last = next((one for one in own if one.created_at > telling.at), None)
        state = last.draft.status if last else ""
        if telling.knows_better or state in (Draft.Status.SENT, Draft.Status.RELEASED):
            return Correction(telling, Status.CORRECTED)
        if (address,) in listed:
            return Correction(telling, Status.BARRED, why_not_contact(fact.workspace, [address]))
        if thread.stage == Stage.SPAM:
            return Correction(telling, Status.BARRED, "The thread is marked as spam")
        if last and state == Draft.Status.HELD:
            if _is_current(last, right, thread):
                return Correction(telling, Status.DRAFTED)
            if _is_untouched(last.draft):
                return Correction(
                    telling, Status.DUE, "The Fact has changed again since its draft", last.draft
                )
            return Correction(telling, Status.DRAFTED, "The Fact has changed again since. Check the draft")
        if last and state == Draft.Status.DISCARDED and _is_current(last, right, thread):
            return Correction(telling, Status.DISCARDED)
        if thread.pk in busy:
            return Correction(
                telling, Status.BUSY, "Say it in that reply, or draft this once that is dealt with"
            )
        return Correction(telling, Status.DUE)

    return [correction(telling) for telling in tellings]


def _is_current(first: Revision, right: Fact | None, thread: Thread) -> bool:
    if first.text.endswith(f"\n\n{WITHDRAWAL}\n\n{APOLOGY}"):
        return not _may_be_told(right, thread)
    news = "\n".join(claim.text for claim in _news(right))
    return first.text.endswith(f"\n\n{news}\n\n{APOLOGY}")


def _is_untouched(draft: Draft) -> bool:
    return not (draft.revisions.exclude(by=None).exists() or draft.files.exists())
