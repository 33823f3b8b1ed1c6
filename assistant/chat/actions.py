"""The changes that the Assistant can propose. Proposing only reads; `make` runs on confirmation alone.

None sends mail itself, but answering a gap redrafts for those who wait, and those drafts may pass the gates.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Annotated, Any, Literal

from django.core.exceptions import ValidationError
from django.utils import timezone
from pydantic import Field

from assistant.chat.pricing import refuse_pricing
from assistant.chat.records import LONGEST_ROUTE, cut
from assistant.chat.tools.calls import Arguments, Proposed, Result, Tool, Url
from autonomy import drafts, follow_ups, handling
from autonomy.models import Draft
from autonomy.models.follow_ups import within_reach
from autonomy.offers.making import general_question
from connect_site.errors import Refused
from connect_site.workspaces.models import User
from knowledge import facts, gaps, sources
from knowledge.models import Gap, Source
from mail import contacts
from mail.models import Mailbox, Thread
from mail.terms import Channel, Lead
from memory import keeping

Text = Annotated[str, Field(min_length=1, max_length=facts.LONGEST_FACT)]
Leads: Any = Literal[tuple(Lead.values)]
AFRESH = "Write the reply afresh."


@dataclass(frozen=True)
class Plan:
    changes: dict[str, str]  # Exactly what the asker is shown.
    make: Callable[[User], Any]  # Returns the row to link to.
    done: str


@dataclass(frozen=True)
class Action:
    name: str
    title: str
    about: str
    arguments: type[Arguments]
    plan: Callable[[Result, Any], Plan]

    @property
    def tool(self) -> Tool:
        return Tool(
            self.name, f"Proposes {self.about} Only when the user asks for it.", self.arguments, self.propose
        )

    def propose(self, result: Result, asked: Arguments) -> None:
        changes = self.plan(result, asked).changes
        result.proposed = Proposed(self.title, changes, asked.model_dump(mode="json"))
        result.data = {"status": "Not done. The user is shown this change, and may confirm it with a button."}
        result.found = "Waits for your confirmation"


class Remember(Arguments):
    text: Text
    about: str = Field(
        "", max_length=LONGEST_ROUTE,
        description="A contact's or thread's url, a mailbox's address, or a channel. Empty for everyone.",
    )  # fmt: skip
    key: str = Field("", max_length=100, description="Its topic. It replaces a row with the same key.")


def _remember(result: Result, asked: Remember) -> Plan:
    refuse_pricing(f"{asked.key}. {asked.text}")
    workspace, about = result.asker.workspace, asked.about
    scope: Any = Mailbox.within(workspace).filter(address=about.lower()).first() or about
    if about.startswith("/") and isinstance(row := result.row(about), Mailbox):
        scope = row
    elif about and scope == about and about not in Channel.values:
        scope = result.contact(about)
        result.url(scope)
    row = keeping.as_kept(workspace, asked.text, scope, key=asked.key)
    stored = type(row).objects.filter(pk=row.pk).first()
    who = f"{row.contact.name} <{row.contact.address}>".strip() if row.contact else row.scope
    changes = {"For": who, "Key": row.key, "Text": row.text, "Directives": ", ".join(row.tags)}
    return Plan(
        changes | {"Replaces": stored.text if stored else ""},
        lambda by: keeping.keep_for(workspace, asked.text, scope, key=asked.key),
        "Remembered.",
    )


class AddFollowUp(Arguments):
    thread: Url
    promise: Text
    due: date | None = Field(None, description="By default, the day that the promise names.")


def _add_follow_up(result: Result, asked: AddFollowUp) -> Plan:
    refuse_pricing(asked.promise)
    thread, zone = result.thread(asked.thread), result.asker.workspace.zone
    now = timezone.localtime(timezone=zone)
    asked.due = asked.due or follow_ups.due_time(asked.promise, now).date()  # So that it cannot drift.
    if asked.due < now.date():
        raise Refused(f"{asked.due} has passed. Choose a later day.")
    due_at = datetime.combine(asked.due, time(follow_ups.CLOSE_OF_DAY), zone)
    try:
        within_reach(due_at)
    except ValidationError as error:
        raise Refused(error.messages[0]) from error
    if thread.follow_ups.filter(promise=asked.promise, done_at=None).exists():
        raise Refused("That follow-up is already open.")
    return Plan(
        _in(result, thread)
        | {"Promise": asked.promise, "Owner": "You", "Due": f"{due_at:%a %d %b %Y, %H:%M}"},
        lambda by: follow_ups.add(thread, asked.promise, owner=by, due_at=due_at),
        "Follow-up added.",
    )


class GiveGuidance(Arguments):
    thread: Url
    guidance: Text


def _give_guidance(result: Result, asked: GiveGuidance) -> Plan:
    refuse_pricing(asked.guidance)
    thread = result.thread(asked.thread)
    if not drafts.draftable(thread).exists():
        raise Refused("This thread has no unanswered mail to draft for.")

    def make(by: User) -> Thread:
        handling.guide(thread, asked.guidance, by=by)  # A guided draft is always held.
        return thread

    then = "Connect drafts again, and holds the draft for a person."
    changes = _in(result, thread) | {"Guidance": asked.guidance, "Replaces": _held_text(thread), "Then": then}
    return Plan(changes, make, "Connect is drafting. The draft will be held.")


class DraftReply(Arguments):
    thread: Url
    text: str = Field("", max_length=4000, description="Without a signature. Empty to let Connect write it.")


def _draft_reply(result: Result, asked: DraftReply) -> Plan:
    if not asked.text:
        return _give_guidance(result, GiveGuidance(thread=asked.thread, guidance=AFRESH))
    refuse_pricing(asked.text)
    thread = result.thread(asked.thread)

    def make(by: User) -> Thread:
        drafts.edit(drafts.begin(thread, by=by), asked.text, by=by)
        return thread

    then = "It is held as your draft. Nothing is sent."
    changes = _in(result, thread) | {"Reply": asked.text, "Replaces": _held_text(thread), "Then": then}
    return Plan(changes, make, "The draft is waiting in the thread.")


class SetLeadStatus(Arguments):
    contact: Url = Field(description="The url of the contact or of a thread of theirs, or their address.")
    lead: Leads


def _set_lead_status(result: Result, asked: SetLeadStatus) -> Plan:
    contact, lead = result.contact(asked.contact), Lead(asked.lead)
    result.url(contact)
    if contact.lead == lead:
        raise Refused(f"The lead status of {cut(contact)} is already {lead.label}.")
    who = f"{contact.name} <{contact.address}>".strip()
    return Plan(
        {"Contact": who, "From": contact.get_lead_display(), "To": lead.label},
        lambda by: contacts.set_lead(contact, lead),
        f"Lead status: {lead.label}.",
    )


class AddFact(Arguments):
    text: Text = Field(description="One statement that makes sense alone.")
    source: Url | None = Field(None, description="The Source to add it to. By default, a new one.")
    gap: Url | None = Field(None, description="The open gap that it answers, or a thread that waits on one.")


def _add_fact(result: Result, asked: AddFact) -> Plan:
    refuse_pricing(asked.text, as_fact=True)
    if asked.gap:
        return _answer_gap(result, _open_gap(result, asked.gap), asked.text)
    source = result.row(asked.source) if asked.source else None
    if source and not isinstance(source := getattr(source, "source", source), Source):
        raise Refused("That record is not a Source.")
    title = " ".join(asked.text.split()[:8]).rstrip(".")[:100]
    use = "Staff only" if source and source.internal else "Replies to customers, and staff"

    def make(by: User) -> Any:
        if source:
            return facts.add(source, asked.text, by=by)
        return sources.add_text(result.asker.workspace, title, asked.text)

    where = source.title if source else f"{title} (new)"
    return Plan({"Fact": asked.text, "Source": where, "Used for": use}, make, "Added to knowledge.")


def _answer_gap(result: Result, gap: Gap, text: str) -> Plan:
    if not (question := general_question(gap)):
        raise Refused("That question may hold a customer's details. Reword it on the gap's own page.")

    def make(by: User) -> Gap:
        gaps.answer(gap, question, text, by=by)
        return gap  # Its page now shows who was waiting.

    result.url(gap)
    then = "Connect drafts again for everybody who waits on this gap. A draft that passes every gate is sent."
    changes = {"Gap": question, "Answer": text, "Then": then}
    return Plan(changes, make, "Added to knowledge. Connect is drafting for those who were waiting.")


def _open_gap(result: Result, url: str) -> Gap:
    row = result.row(url)
    about = {"pk": row.pk} if isinstance(row, Gap) else {"askings__message__thread": result.thread(url)}
    found = list(Gap.within(result.asker.workspace).filter(answer=None, **about).distinct()[:2])
    if len(found) != 1:
        raise Refused(
            "That thread has several gaps. Open the one you mean." if found else "No gap is open there."
        )
    return found[0]


def _in(result: Result, thread: Thread) -> dict[str, str]:
    return {"Thread": result.records[result.url(thread)].label}


def _held_text(thread: Thread) -> str:
    held = thread.drafts.filter(status=Draft.Status.HELD).first()
    return held.latest().text if held else ""


ACTIONS = {
    action.name: action
    for action in (
        Action("remember", "Remember this", "a row of memory.", Remember, _remember),
        Action(
            "add_follow_up", "Add a follow-up", "a follow-up that the user owns.", AddFollowUp, _add_follow_up
        ),
        Action(
            "give_guidance", "Give guidance", "redrafting a thread on guidance.", GiveGuidance, _give_guidance
        ),
        Action("draft_reply", "Draft a reply", "a held draft. It is never sent.", DraftReply, _draft_reply),
        Action(
            "set_lead_status",
            "Set a lead status",
            "a contact's lead status.",
            SetLeadStatus,
            _set_lead_status,
        ),
        Action("add_fact", "Add a Fact", "a new Fact in knowledge.", AddFact, _add_fact),
    )
}
