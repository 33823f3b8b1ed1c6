"""The door through which a person is erased. All of it happens, or none."""

from dataclasses import dataclass
from uuid import UUID

from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django_q.models import Task

from assistant.models import (
    Chunk,
    Conversation,
    PastReply,
    PrivacyAction,
    Rehearsal,
    RehearsedGap,
    RehearsedMail,
)
from assistant.privacy import chats, deleting, mentions
from assistant.privacy.amounts import in_words
from assistant.privacy.people import BY_A_MACHINE, Person
from autonomy.models import Copy, Draft, FollowUp, Note, Outgoing
from autonomy.models.offers import Offer
from connect_site.errors import Refused
from connect_site.language.sentences import split_sentences
from connect_site.workspaces.models import Change, Owned, User
from mail.models import Attachment, Contact, Mailbox, Restriction, Thread
from mail.terms import NEED_A_PERSON, State

KEPT_REASON = "Kept when the contact was erased"
SENDING = Outgoing.Status.SENDING


@dataclass(frozen=True)
class Preview:
    goes: list[str]
    unfinished: list[str]  # Of that, what somebody has yet to deal with.
    mentioned_in: int  # Other people's threads.
    restrictions: list[Restriction]
    kept: list[Owned]
    finds_anything: bool


def preview(person: Person) -> Preview:
    threads, found, goes = person.threads(), mentions.find(person), in_words(_counts(person))
    unfinished = {
        "unanswered mail": person.messages().filter(ours=False, state__in=[State.WAITING, *NEED_A_PERSON]),
        "open follow-up": FollowUp.objects.filter(thread__in=threads, done_at=None),
    }
    return Preview(
        goes=goes + in_words({"Assistant chat": (chatted := len(chats.about(person)))}),
        unfinished=in_words({thing: rows.count() for thing, rows in unfinished.items()}),
        mentioned_in=len(found.threads),
        restrictions=list(person.restrictions()),
        kept=mentions.kept(person),
        finds_anything=bool(person.contact or goes or chatted or found or _changes(person)),
    )


@transaction.atomic
def erase(person: Person, *, by: User | None) -> str:
    """Returns what went, in words that name nobody."""
    workspace = person.workspace
    _refuse_what_cannot_be_erased(person)
    # Locks in the order that intake, restoring and the outbox take them: filtered mail, contact, threads.
    filtered = [*_locked(person.filtered()), *_locked(person.bounces())]
    if person.contact and not _locked(Contact.objects.filter(pk=person.contact.pk)):
        raise Refused("Somebody has just erased this contact.")
    found, conversations = mentions.find(person), chats.about(person)
    threads = list(person.threads().values_list("pk", flat=True))
    _locked(Thread.objects.filter(pk__in=[*threads, *found.threads]))
    _refuse_while_busy(threads, found.threads)

    went = ", ".join(in_words(_counts(person))) or "no mail"
    Conversation.objects.filter(pk__in=conversations).delete()
    _delete_rehearsed(person)
    person.records().delete()
    deleting.delete_mail(workspace, threads, filtered)
    if person.contact:
        Contact.objects.filter(pk=person.contact.pk).delete()
    mentions.strike_out(person, found)
    person.restrictions().update(reason=KEPT_REASON)
    _tidy_logs(person, found)
    PrivacyAction.objects.create(workspace=workspace, kind=PrivacyAction.Kind.ERASED, detail=went, by=by)
    return went


def _counts(person: Person) -> dict[str, int]:
    threads, messages = person.threads(), person.messages()
    rows = {
        "thread": threads.filter(merged_into=None),
        "mail": messages,
        "attachment": Attachment.objects.filter(message__in=messages),
        "draft": Draft.objects.filter(thread__in=threads),
        "note": Note.objects.filter(thread__in=threads),
        "follow-up": FollowUp.objects.filter(thread__in=threads),
        "call": person.calls(),
        "memory row": person.memory(),
        "lookup record": person.records(),
        "rehearsed mail": person.rehearsed(),
    }
    return {thing: some.count() for thing, some in rows.items()}


def _locked(rows: QuerySet) -> list[UUID]:
    """In full, so that nothing new can be hung on them either."""
    return list(rows.select_for_update(of=["self"]).order_by("pk").values_list("pk", flat=True))


def _refuse_what_cannot_be_erased(person: Person) -> None:
    if Mailbox.within(person.workspace).filter(address=person.address).exists():
        raise Refused(f"{person.address} is one of your own mailboxes, so every customer's mail names it.")
    if (
        Rehearsal.within(person.workspace)
        .filter(Q(state__in=Rehearsal.UNFINISHED) | Q(offering=True))
        .exists()
    ):
        raise Refused(
            "A rehearsal is under way, and the mail that it has yet to read may be theirs. "
            "Nothing was erased. Wait for it, or cancel it."
        )


def _refuse_while_busy(theirs: list[UUID], others: set[UUID]) -> None:
    """A reply that only waits in their outbox goes with the thread. A dead worker's claim has run out."""
    both, leaving = [*theirs, *others], {"status": SENDING, "not_before__gt": Now()}
    if (
        Thread.objects.filter(pk__in=both, lease__isnull=False, leased_until__gt=Now()).exists()
        or Outgoing.objects.filter(draft__thread__in=both, **leaving).exists()
        or Copy.objects.filter(mail__thread__in=both, **leaving).exists()
    ):
        raise Refused(
            "Connect is drafting or sending in a thread that this would change. Nothing was erased. "
            "Try again in a moment."
        )
    if Outgoing.objects.filter(draft__thread__in=others, status=Outgoing.Status.QUEUED).exists():
        raise Refused(
            "A reply waits in the outbox in another customer's thread that names this address. "
            "Nothing was erased. Try again once it has left."
        )


def _delete_rehearsed(person: Person) -> None:
    workspace = person.workspace
    rehearsed = RehearsedMail.within(workspace)
    bounces = rehearsed.filter(code=BY_A_MACHINE, text__icontains=person.address) if person.address else []
    mails = rehearsed.filter(
        Q(pk__in=person.rehearsed())
        | Q(pk__in=[one.pk for one in bounces if mentions.names(person, one.text)])
        | Q(identity__in=person.messages().values("identity"))
        | Q(identity__in=person.bounces().values("identity"))
    )
    # Neither a past reply's offer nor a rehearsed gap's wording says which mail it came from.
    replies = " ".join(" ".join(mails.filter(offered=True).values_list("staff_reply", flat=True)).split())
    for offer in Offer.within(workspace).filter(reply=None) if replies else ():
        if any(" ".join(sentence.split()) in replies for sentence in split_sentences(offer.text)):
            offer.delete()
    RehearsedGap.objects.filter(mails__in=mails).delete()
    mails.delete()
    for leftovers in (Chunk, PastReply):
        leftovers.objects.filter(rehearsal__workspace=workspace).exclude(
            rehearsal__state__in=Rehearsal.UNFINISHED
        ).delete()


def _changes(person: Person) -> QuerySet[Change]:
    """The other kinds name members."""
    cleared = Change.within(person.workspace).filter(kind=Change.Kind.CLEARED)
    return cleared.filter(address=person.address).exclude(address="")


def _tidy_logs(person: Person, found: mentions.Mentions) -> None:
    _changes(person).update(address="", detail="The contact has been erased.")
    changed = [pk for model in deleting.NAMED_IN_ADMIN_HISTORY for pk in found.rows.get(model, ())]
    changed += person.restrictions().values_list("pk", flat=True)
    LogEntry.objects.filter(object_id__in=map(str, changed)).delete()
    deleting.tidy_admin_history()
    # The queue keeps the error of a task that failed, and an error may quote a row.
    failed = Task.objects.values_list("pk", "result").iterator()
    Task.objects.filter(pk__in=[pk for pk, error in failed if mentions.names(person, str(error))]).delete()
