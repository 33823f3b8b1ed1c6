"""What is done to drafts. The inbox, the API and the Assistant all come through here."""

import mimetypes
from collections.abc import Iterable, Sequence

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Length

from autonomy import follow_ups, outbox
from autonomy.claims import Claim, claims_in
from autonomy.gates import Code
from autonomy.models import Copy, Decision, Draft, DraftFile, Revision
from autonomy.people_only import why_only_a_person
from autonomy.recheck import why_not_send
from autonomy.revisions import add_revision
from autonomy.terms import Verdict
from autonomy.trust import trials
from connect_site.errors import Refused
from connect_site.language.sentences import split_sentences
from connect_site.workspaces.models import User
from knowledge.models import Fact
from knowledge.nearest import nearest
from mail import leases, threads
from mail.models import Attachment, Message, Thread
from mail.terms import NEED_A_PERSON, Automation, Stage, State, Step

LONGEST_DRAFT = 20_000
MOST_FILE_BYTES = 18 * 2**20  # 25 MB once encoded, which is what most mail servers take.
MOST_SEARCHED_SENTENCES = 20


def edit(
    draft: Draft, text: str, *, by: User, cc: Sequence[str] | None = None, seen: int | None = None
) -> Revision:
    """Saves a person's text and traces it again. What tracing finds warns them and does not stop them.

    `seen` is the number of the revision that they began from, so that they cannot erase a colleague's work.
    """
    text = text.replace("\r\n", "\n").replace("\0", "").strip()
    if len(text) > LONGEST_DRAFT:
        raise Refused(f"A reply can have {LONGEST_DRAFT:,} characters, and this one has {len(text):,}.")
    latest = draft.latest()
    claims = _traced(draft, text) if text != latest.text else None  # Slow, so before the lock.
    with transaction.atomic():
        thread = _lock_held(draft)
        unseen = (
            draft.revisions.filter(number__gt=seen).exclude(by=by).order_by("number").last() if seen else None
        )
        if unseen and claims is not None:
            raise Refused(
                f"{unseen.by} has changed this draft since you opened it. Read their version first."
            )
        if claims is not None or (cc is not None and list(cc) != draft.cc):
            _take_over(thread)
        if cc is not None:
            draft.cc = list(cc)
            draft.save(update_fields=["cc"])
        return latest if claims is None else add_revision(draft, text, claims, by=by)


@transaction.atomic
def attach(draft: Draft, files: Sequence[UploadedFile]) -> None:
    _take_over(_lock_held(draft))
    size = draft.files.aggregate(size=Sum(Length("content"), default=0))["size"]
    if size + sum(file.size or 0 for file in files) > MOST_FILE_BYTES:
        raise Refused(
            f"A reply can carry {MOST_FILE_BYTES // 2**20} MB of files. Send a link to larger ones."
        )
    for file in files:
        name = file.name or "attachment"
        DraftFile.objects.create(
            workspace_id=draft.workspace_id,
            draft=draft,
            name=name,
            content_type=mimetypes.guess_type(name)[0] or "application/octet-stream",
            content=file.read(),
        )


@transaction.atomic
def detach(file: DraftFile) -> None:
    _lock_held(file.draft)
    file.delete()


@transaction.atomic
def release(draft: Draft, *, by: User, revision: Revision | None = None, read: bool = True) -> None:
    """Sends a held draft. `revision` is the text that the person saw, and by default the latest.

    Only a draft that they have `read` says anything about its writer, and an API key reads nothing.
    """
    thread = _lock_held(draft)
    revision = revision or draft.latest()
    if not revision.text:
        raise Refused("The reply is empty.")
    if by.is_key and (why := why_only_a_person(draft)):
        raise Refused(f"{why}, so only a person can send this reply.")
    if why := why_not_send(draft, by=by):
        raise Refused(f"{why}, so nothing was sent.")
    if leases.unworked().filter(thread=thread).exists():
        raise Refused("Connect is working on a newer message in this thread. Read that before you reply.")
    Thread.objects.filter(pk=thread.pk).update(snoozed_until=None)
    outbox.put(draft, revision, by=by)
    if read and not by.is_key:
        trials.note(draft, sent=revision)


@transaction.atomic
def review_trigger(draft: Draft, *, fair: bool, by: User) -> None:
    if not draft.trigger:
        raise Refused("This draft was not escalated.")
    Draft.objects.filter(pk=draft.pk).update(trigger_was_fair=fair)
    Decision.log(
        draft, Decision.Outcome.REVIEWED, code=f"{draft.trigger}_{'fair' if fair else 'unfair'}", by=by
    )


@transaction.atomic
def begin(thread: Thread, *, by: User) -> Draft:
    """A held draft for a person to write. After a failed reply, it starts from that reply's text."""
    thread = threads.lock(thread)
    if held := thread.drafts.filter(status=Draft.Status.HELD).first():
        return held
    replies = thread.drafts.filter(purpose__in=[Draft.Purpose.REPLY, Draft.Purpose.FOLLOW_UP])
    if replies.filter(status=Draft.Status.RELEASED).exists():
        raise Refused("A reply is on its way out. Write the next one once it has left.")
    unanswered = list(_unanswered(thread)) or thread.messages.filter(ours=False).order_by("-received_at")[:1]
    last = replies.order_by("created_at").last()
    # Only if that very reply failed: after a failed forward, the customer has already had it.
    lost = [State.FAILED, State.UNCERTAIN]
    unsent = Q(outgoing__mail__state__in=lost) & ~Exists(
        Copy.objects.filter(mail__outgoing__draft=OuterRef("pk"))
    )
    failed = replies.filter(unsent, pk=last.pk).first() if last else None
    draft = Draft.objects.create(
        workspace=thread.workspace,
        thread=thread,
        cc=failed.cc if failed else [],
        code=Code.BY_HAND,
        reason=f"Being written by {by}",
    )
    draft.messages.set(unanswered)
    add_revision(draft, failed.latest().text if failed else "", (), by=by)
    if failed:
        copy_files(failed.files.all(), to=draft)
    Thread.objects.filter(pk=thread.pk, stage=Stage.RESOLVED).update(stage=Stage.OPEN)
    _unanswered(thread).filter(state=State.WAITING).update(
        state=State.HELD, code=draft.code, reason=draft.reason, step=""
    )
    return draft


@transaction.atomic
def discard(draft: Draft, *, by: User, read: bool = True) -> None:
    thread = _lock_held(draft)
    Draft.objects.filter(pk=draft.pk).update(status=Draft.Status.DISCARDED)
    being_redrafted = Q(state=State.WAITING) & ~Q(step=Step.SEND)
    unanswered = draft.messages.filter(Q(state=State.HELD) | being_redrafted)
    unanswered.update(state=State.DISCARDED, reason=f"Discarded by {by}", step="")
    Decision.log(draft, Decision.Outcome.DISCARDED, code=draft.code, by=by)
    Thread.objects.filter(pk=thread.pk).update(guidance="")
    follow_ups.resolve_if_finished(thread)
    if read and not by.is_key:
        trials.note(draft, sent=None)


@transaction.atomic
def undo(draft: Draft, *, by: User) -> None:
    """Takes back a send that has not left, or a discard that nothing has overtaken."""
    thread = threads.lock(draft.thread)
    draft.refresh_from_db(fields=["status"])
    later = Q(created_at__gt=draft.created_at, purpose=Draft.Purpose.REPLY)
    in_hand = Q(status__in=[Draft.Status.HELD, Draft.Status.RELEASED])
    if draft.status != Draft.Status.DISCARDED:
        outbox.take_back(draft, by=by)
    elif thread.drafts.filter(later | in_hand).exists() or _unanswered(thread).filter(state=State.WAITING):
        raise Refused("The thread has moved on since this draft was discarded.")
    else:
        Draft.objects.filter(pk=draft.pk).update(status=Draft.Status.HELD)
        draft.messages.filter(state=State.DISCARDED).update(
            state=State.HELD, code=draft.code, reason=draft.reason
        )
        Thread.objects.filter(pk=thread.pk).update(stage=Stage.OPEN)
    Decision.log(draft, Decision.Outcome.UNDONE, by=by)
    if not by.is_key:  # A program cannot take back what a person made of the draft.
        trials.forget(draft)


@transaction.atomic
def dismiss(thread: Thread, *, by: User, read: bool = True) -> None:
    """Says that nothing more is to be done about a thread's held, blocked, failed or uncertain mail."""
    thread = threads.lock(thread)
    if held := thread.drafts.filter(status=Draft.Status.HELD).first():
        discard(held, by=by, read=read)
    remaining = thread.messages.filter(ours=False, state__in=NEED_A_PERSON)
    dismissed = remaining.update(state=State.DISCARDED, reason=f"Discarded by {by}")
    if dismissed + thread.messages.filter(ours=True).exclude(code="").update(code=""):
        Decision.log(thread, Decision.Outcome.DISCARDED, by=by)
    follow_ups.resolve_if_finished(thread)


@transaction.atomic
def redraft(thread: Thread, *, by: User | None) -> None:
    """Puts a thread's unanswered mail before the agent again, and through all the gates."""
    thread = threads.lock(thread)
    if not draftable(thread).update(state=State.WAITING, code="", reason="", step="", attempts=0):
        raise Refused("This thread has no mail that Connect could draft for.")
    Decision.log(thread, Decision.Outcome.REDRAFT, by=by)
    leases.wake_for(thread)


@transaction.atomic
def turn_down(thread: Thread, *, by: User) -> None:
    """Redrafts for somebody who has read the held draft and wants another, which counts as discarding it."""
    redraft(thread, by=by)
    if not by.is_key and (held := thread.drafts.filter(status=Draft.Status.HELD).first()):
        trials.note(held, sent=None)


def draftable(thread: Thread) -> QuerySet[Message]:
    waiting = Q(state__in=[State.HELD, State.BLOCKED, State.FAILED])
    return thread.messages.filter(waiting, ours=False, reply=None).exclude(code="unreadable")


def copy_files(files: Iterable[DraftFile | Attachment], *, to: Draft) -> None:
    for file in files:
        DraftFile.objects.create(
            workspace_id=to.workspace_id,
            draft=to,
            name=file.name,
            content_type=file.content_type,
            content=file.content,
        )


def _take_over(thread: Thread) -> None:
    Thread.objects.filter(pk=thread.pk).update(automation=Automation.TAKEN_OVER)


def _unanswered(thread: Thread) -> QuerySet[Message]:
    return thread.messages.filter(ours=False, state__in=[State.WAITING, *NEED_A_PERSON])


def _lock_held(draft: Draft) -> Thread:
    thread = threads.lock(draft.thread)
    draft.refresh_from_db(fields=["status", "cc", "code"])
    if draft.aside:
        raise Refused("A forward or a “we have your mail” note cannot be changed, sent or discarded.")
    if draft.status == Draft.Status.WITHDRAWN:
        raise Refused("A newer draft has replaced this one.")
    if draft.status == Draft.Status.FAILED:
        raise Refused("This draft has been sent, and its delivery failed or is uncertain.")
    if draft.status != Draft.Status.HELD:
        deciding = [Decision.Outcome.RELEASED, Decision.Outcome.DISCARDED]
        last = draft.decisions.filter(outcome__in=deciding).latest("created_at")
        what = "discarded" if draft.status == Draft.Status.DISCARDED else "sent"
        raise Refused(f"Already {what} by {last.by or 'Connect'}.")
    return thread


def _traced(draft: Draft, text: str) -> tuple[Claim, ...]:
    """Against what the draft has cited so far, and what a search finds for the sentences that are new."""
    cited = Fact.objects.filter(versions__citations__sentence__revision__draft=draft, retired=False)
    known = set(draft.latest().sentences.filter(verdict=Verdict.SUPPORTED).values_list("text", flat=True))
    new = [sentence for sentence in split_sentences(text) if sentence not in known][:MOST_SEARCHED_SENTENCES]
    return claims_in(
        text,
        list(
            dict.fromkeys([*cited.distinct().select_related("source"), *nearest(draft.thread.mailbox, new)])
        ),
        customer_text="\n".join(draft.messages.values_list("text", flat=True)),
        names=[draft.thread.contact.name, draft.workspace.name],
    )
