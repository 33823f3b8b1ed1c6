"""What people do to drafts. Pages, admin actions and commands all come through here."""

from django.db import transaction
from django.db.models import QuerySet

from autonomy import follow_ups, outbox
from autonomy.claims import Claim, claims_in
from autonomy.gates import Code
from autonomy.models import Decision, Draft, Revision
from autonomy.revisions import add_revision
from connect_site.errors import Refused
from connect_site.workspaces.models import User
from knowledge.models import Fact
from mail import leases, threads
from mail.contacting import why_not_contact
from mail.models import Message, Thread
from mail.terms import NEED_A_PERSON, Automation, State

LONGEST_DRAFT = 20_000


def edit(draft: Draft, text: str, *, by: User) -> Revision:
    """Saves a person's text and traces it again. What tracing finds warns them and does not stop them."""
    text = text.replace("\r\n", "\n").replace("\0", "").strip()
    if len(text) > LONGEST_DRAFT:
        raise Refused(f"A reply can have {LONGEST_DRAFT:,} characters, and this one has {len(text):,}.")
    claims = _traced(draft, text) if text != draft.latest().text else None  # Slow, so before the lock.
    with transaction.atomic():
        _lock_held(draft)
        return draft.latest() if claims is None else add_revision(draft, text, claims, by=by)


@transaction.atomic
def release(draft: Draft, *, by: User, revision: Revision | None = None) -> None:
    """Sends a held draft. `revision` is the text that the person saw, and by default the latest."""
    thread = _lock_held(draft)
    revision = revision or draft.latest()
    if not revision.text:
        raise Refused("The reply is empty.")
    address = thread.contact.address
    if why := why_not_contact(
        thread.workspace, [address], asked=[address] if draft.messages.exists() else []
    ):
        raise Refused(f"{why}, so nothing was sent.")
    if leases.unworked().filter(thread=thread).exists():
        raise Refused("Connect is working on a newer message in this thread. Read that before you reply.")
    if revision.by:
        Thread.objects.filter(pk=thread.pk).update(automation=Automation.TAKEN_OVER)
    follow_ups.own_promises(revision, by=by)
    outbox.put(draft, revision, by=by)


@transaction.atomic
def begin(thread: Thread, *, by: User) -> Draft:
    """A held draft for a person to write. After a failed reply, it starts from that reply's text."""
    thread = threads.lock(thread)
    if held := thread.drafts.filter(status=Draft.Status.HELD).first():
        return held
    if thread.drafts.filter(status=Draft.Status.RELEASED).exists():
        raise Refused("A reply is on its way out. Write the next one once it has left.")
    unanswered = list(_unanswered(thread)) or thread.messages.filter(ours=False).order_by("-received_at")[:1]
    last = thread.drafts.order_by("created_at").last()
    text = last.latest().text if last and last.status == Draft.Status.FAILED else ""
    draft = Draft.objects.create(
        workspace=thread.workspace, thread=thread, code=Code.BY_HAND, reason=f"Being written by {by}"
    )
    draft.messages.set(unanswered)
    add_revision(draft, text, (), by=by)
    _unanswered(thread).filter(state=State.WAITING).update(
        state=State.HELD, code=draft.code, reason=draft.reason, step=""
    )
    return draft


@transaction.atomic
def discard(draft: Draft, *, by: User) -> None:
    thread = _lock_held(draft)
    Draft.objects.filter(pk=draft.pk).update(status=Draft.Status.DISCARDED)
    draft.messages.filter(state=State.HELD).update(state=State.DISCARDED, reason=f"Discarded by {by}")
    Decision.log(draft, Decision.Outcome.DISCARDED, code=draft.code, by=by)
    follow_ups.resolve_if_finished(thread)


@transaction.atomic
def dismiss(thread: Thread, *, by: User) -> None:
    """Says that nothing more is to be done about a thread's held, blocked, failed or uncertain mail."""
    thread = threads.lock(thread)
    if held := thread.drafts.filter(status=Draft.Status.HELD).first():
        discard(held, by=by)
    remaining = thread.messages.filter(ours=False, state__in=NEED_A_PERSON)
    if remaining.update(state=State.DISCARDED, reason=f"Discarded by {by}"):
        Decision.log(thread, Decision.Outcome.DISCARDED, by=by)
    follow_ups.resolve_if_finished(thread)


@transaction.atomic
def redraft(thread: Thread, *, by: User) -> None:
    """Puts a thread's unanswered mail before the agent again, and through all the gates."""
    thread = threads.lock(thread)
    again = thread.messages.filter(
        ours=False, state__in=[State.HELD, State.BLOCKED, State.FAILED], reply=None
    )
    if not again.exclude(code="unreadable").update(
        state=State.WAITING, code="", reason="", step="", attempts=0
    ):
        raise Refused("This thread has no mail that Connect could draft for.")
    Decision.log(thread, Decision.Outcome.REDRAFT, by=by)
    leases.wake_for(thread)


def _unanswered(thread: Thread) -> QuerySet[Message]:
    return thread.messages.filter(ours=False, state__in=[State.WAITING, *NEED_A_PERSON])


def _lock_held(draft: Draft) -> Thread:
    thread = threads.lock(draft.thread)
    draft.refresh_from_db(fields=["status"])
    if draft.status == Draft.Status.WITHDRAWN:
        raise Refused("A newer draft has replaced this one.")
    if draft.status != Draft.Status.HELD:
        deciding = [Decision.Outcome.RELEASED, Decision.Outcome.DISCARDED]
        last = draft.decisions.filter(outcome__in=deciding).latest("created_at")
        what = "discarded" if draft.status == Draft.Status.DISCARDED else "sent"
        raise Refused(f"Already {what} by {last.by or 'Connect'}.")
    return thread


def _traced(draft: Draft, text: str) -> tuple[Claim, ...]:
    cited = Fact.objects.filter(versions__citations__sentence__revision__draft=draft, retired=False)
    return claims_in(
        text,
        list(cited.distinct().select_related("source")),
        customer_text="\n".join(draft.messages.values_list("text", flat=True)),
        names=[draft.thread.contact.name, draft.workspace.name],
    )
