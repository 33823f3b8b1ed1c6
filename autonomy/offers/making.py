"""Works out what a person's reply could teach, and stores it as offers. Nothing here learns anything."""

import hashlib
from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from autonomy.gates import Code
from autonomy.models import Draft, Offer, Outgoing, Revision
from autonomy.offers import general
from autonomy.offers.details import Parties
from autonomy.offers.lessons import Learnable, Lesson, learnable
from autonomy.offers.manner import changes_of_manner
from autonomy.terms import Verdict
from autonomy.tracing.opposites import is_negative
from autonomy.tracing.wording import Wording
from connect_site.language.sentences import split_sentences
from connect_site.workspaces.models import Workspace
from knowledge.derivation.cues import LEANS_ON_QUESTION
from knowledge.models import Asking, Fact, Gap
from knowledge.search import searchable
from knowledge.storing import lock_knowledge
from mail.models import Mailbox, Message
from memory.directives import directives
from memory.recall import recall

LONGEST_MAIL = 20_000
MOST_MAILS = 10
MOST_QUESTIONS = 6


def offer_from_reply(reply_id: UUID) -> None:
    """The task that follows a person's reply, whether it left by the outbox or by their own mail program."""
    reply = Message.objects.filter(pk=reply_id).select_related("thread__contact", "workspace").first()
    if not reply or not reply.thread or Offer.objects.filter(reply=reply).exists():
        return
    thread, outgoing = reply.thread, Outgoing.objects.filter(mail=reply).first()
    if outgoing and Code.CORRECTION in outgoing.draft.hold_codes:
        return  # It quotes what was wrong.
    if outgoing and any(one and one.is_key for one in (outgoing.by, outgoing.revision.by)):
        return  # Only what a person wrote and sent is worth learning.
    text = outgoing.revision.text if outgoing else reply.text.partition(reply.mailbox.signature or "\0")[0]
    theirs = list(thread.messages.filter(ours=False).order_by("-received_at")[:MOST_MAILS])
    answered = list(outgoing.draft.messages.all() if outgoing else reply.answers.all())
    drafted = _drafted(outgoing, answered)
    wrote = "\n".join(f"{mail.subject}\n{mail.text[:LONGEST_MAIL]}" for mail in theirs)
    parties = _parties(reply.workspace, thread.contact.name, thread.contact.address, wrote, text)

    askings = Asking.objects.filter(message__in=answered, gap__answer=None).order_by("created_at")
    gaps = dict(askings.values_list("question", "pk"))
    questions = _questions("\n".join(mail.text for mail in answered), first=list(gaps))
    scope = searchable(reply.workspace, mailbox=thread.mailbox)
    cited = list(scope.filter(versions__citations__sentence__revision=drafted).distinct()) if drafted else []
    not_new = split_sentences(drafted.text) if drafted else []
    if outgoing:
        not_new += outgoing.revision.sentences.filter(verdict=Verdict.SUPPORTED).values_list(
            "text", flat=True
        )
    found = learnable(text, parties, questions, scope, cited=cited, not_new=not_new)

    manners = []
    if drafted:
        standing = directives(recall(thread.mailbox, thread.contact, thread.channel))
        manners = changes_of_manner(drafted, text, standing, cited, edited=bool(outgoing))
    with transaction.atomic():
        lock_knowledge(reply.workspace_id)  # Or two alike replies, worked at once, would both be offered.
        if Offer.objects.filter(reply=reply).exists():
            return
        for lesson in found.lessons:
            _offer_lesson(reply.workspace, lesson, parties, reply=reply, asking_id=gaps.get(lesson.asked))
        for offer in _corrections(found, reply):
            if not _offered(reply.workspace, offer.marks):
                offer.save()
        # Accepted for one contact, a manner may be offered for the next. One for each reply is enough.
        for manner in manners:
            same = Offer.within(reply.workspace).filter(marks=[manner.mark])
            if not same.exclude(status=Offer.Status.ACCEPTED).exists():
                Offer.objects.create(
                    workspace=reply.workspace,
                    kind=Offer.Kind.MANNER,
                    reply=reply,
                    text=manner.text,
                    key=manner.key,
                    why=manner.why,
                    marks=[manner.mark],
                )
                break


def offer_from_past(
    workspace: Workspace, *, question: str, reply: str, customer_name: str, customer_address: str
) -> int:
    """Offers what a past reply to the mail `question` says, and returns how many offers are new.

    What disagrees with a Fact is left out, since the Fact is likely to be the newer.
    """
    question, reply = (text[:LONGEST_MAIL].replace("\0", "") for text in (question, reply))
    parties = _parties(workspace, customer_name, customer_address, question, reply)
    found = learnable(reply, parties, _questions(question), searchable(workspace))
    with transaction.atomic():
        lock_knowledge(workspace.pk)
        return sum(_offer_lesson(workspace, lesson, parties) for lesson in found.lessons)


def general_question(gap: Gap) -> str:
    """The gap's question as other customers may be shown it, or "" if a person has to reword it."""
    askings = gap.askings.select_related("message").order_by("created_at")
    asking = askings.filter(question=gap.question).first() or askings.first()
    if not asking:
        return ""
    mail = asking.message
    wrote = f"{mail.subject}\n{mail.text[:LONGEST_MAIL]}"
    return general.question(gap.question, _parties(gap.workspace, mail.sender_name, mail.sender, wrote, ""))


def _drafted(outgoing: Outgoing | None, answered: Sequence[Message]) -> Revision | None:
    """What the writer had drafted for the same mail."""
    same = Q(draft=outgoing.draft_id) if outgoing else Q(draft__messages__in=answered)
    written = Revision.objects.filter(same, by=None).exclude(draft__purpose=Draft.Purpose.ACKNOWLEDGEMENT)
    return written.exclude(draft__writer="").order_by("created_at").last()


def _parties(workspace: Workspace, name: str, address: str, wrote: str, reply: str) -> Parties:
    ours = [part for row in Mailbox.within(workspace).values_list("address", "signature") for part in row]
    greeting = reply.strip().partition("\n")[0][:100]
    return Parties(name, address, wrote, "\n".join([workspace.name, *ours]), greeting)


def _questions(mail: str, *, first: Sequence[str] = ()) -> list[str]:
    """A gap's question is triage's wording, so the sentence that it came from is not listed again."""
    asked = [one for one in split_sentences(mail[:LONGEST_MAIL]) if one.endswith("?")]
    filed = [Wording(question).terms for question in first]
    others = (one for one in asked if not any(_mostly(Wording(one).terms, terms) for terms in filed))
    return [*first, *others][:MOST_QUESTIONS]


def _mostly(terms: frozenset[str], others: frozenset[str]) -> bool:
    return len(terms & others) >= 0.8 * min(len(terms), len(others))


def _offer_lesson(
    workspace: Workspace,
    lesson: Lesson,
    parties: Parties,
    *,
    reply: Message | None = None,
    asking_id: UUID | None = None,
) -> bool:
    question = general.question(lesson.asked, parties)
    marks = [_mark(one, question if LEANS_ON_QUESTION.match(one) else "") for one in lesson.sentences]
    if _offered(workspace, marks):
        if asking_id:  # An earlier offer of the same words now has a gap to close.
            earlier = Offer.waiting(workspace).filter(marks__contains=marks, asking=None).exclude(question="")
            earlier.update(asking=asking_id)
        return False
    Offer.objects.create(
        workspace=workspace,
        kind=Offer.Kind.KNOWLEDGE,
        reply=reply,
        asking_id=asking_id,
        question=question,
        text=lesson.text,
        marks=marks,
    )
    return True


def _corrections(found: Learnable, reply: Message) -> Iterator[Offer]:
    texts: dict[Fact, str] = {}
    for change in found.corrections:
        texts[change.fact] = texts.get(change.fact, change.fact.text).replace(change.old, change.new, 1)
    for fact, text in texts.items():
        yield Offer(
            workspace=reply.workspace,
            kind=Offer.Kind.CORRECTION,
            reply=reply,
            fact=fact,
            fact_version=fact.version,
            text=text,
            marks=[f"{fact.pk}:{fact.version}:{_mark(text)}"],
        )


def _offered(workspace: Workspace, marks: Sequence[str]) -> bool:
    earlier = Offer.within(workspace).filter(marks__overlap=marks).values_list("marks", flat=True)
    return set(marks) <= {mark for some in earlier for mark in some}


def _mark(sentence: str, question: str = "") -> str:
    """The same for sentences that differ only in their small words."""
    wording = Wording(sentence)
    terms = wording.terms if len(wording.terms) > 1 else wording.terms | Wording(question).terms
    gist = sorted(terms), [str(figure.measure) for figure in wording.figures], is_negative(wording)
    return hashlib.sha256(repr(gist).encode()).hexdigest()[:16]
