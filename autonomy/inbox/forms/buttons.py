"""What takes one click or one choice."""

from typing import Any

from django import forms

from autonomy import drafts, follow_ups, handling
from autonomy.gates import Code
from autonomy.inbox.forms.action import Action
from connect_site.errors import Refused
from connect_site.workspaces.owned_admin import members_of
from mail import contacts
from mail.terms import TERMINAL_STAGES, Automation, Lead, Priority, Stage


class Write(Action):
    name = "write"

    def perform(self, **values: Any) -> str:
        drafts.begin(self.thread, by=self.by)
        return ""


class Redraft(Action):
    name = "redraft"

    def perform(self, **values: Any) -> str:
        drafts.turn_down(self.thread, by=self.by)
        return ""


class SendAsItStands(Action):
    """For sending many at once, unread, so only what passed every check on its words."""

    name = "send"
    WORDS_WERE_GOOD = {
        Code.CHANNEL_OFF,
        Code.NOT_EARNED,
        Code.SPOT_CHECK,
        Code.PAUSED,
        Code.EXISTING_CUSTOMER,
        Code.TOO_OLD,
    }

    def perform(self, **values: Any) -> str:
        self.require_seen()
        draft = self.held_draft()
        if {draft.code, *draft.hold_codes} - self.WORDS_WERE_GOOD or draft.latest().by:
            raise Refused("This draft must be read before it is sent.")
        if draft.hold_codes == {Code.SPOT_CHECK}:
            raise Refused("A spot check must be read before it is sent.")
        drafts.release(draft, by=self.by, read=False)
        return "Sending."


class Assign(Action):
    name = "assign"
    owner: Any = forms.ModelChoiceField(None, required=False, empty_label="Nobody")

    def prepare(self, fields: Any) -> None:
        fields["owner"].queryset, fields["owner"].initial = members_of(self.request), self.thread.owner_id

    def perform(self, **values: Any) -> str:
        handling.assign(self.thread, values["owner"], by=self.by)
        return f"Assigned to {values['owner'] or 'nobody'}."


class SetPriority(Action):
    name = "priority"
    priority = forms.TypedChoiceField(choices=Priority.choices, coerce=int)

    def prepare(self, fields: Any) -> None:
        fields["priority"].initial = self.thread.priority

    def perform(self, **values: Any) -> str:
        handling.set_priority(self.thread, values["priority"], by=self.by)
        return f"Priority: {Priority(values['priority']).label.lower()}."


class SetLead(Action):
    name = "lead"
    lead = forms.ChoiceField(label="Lead status", choices=Lead.choices)

    def prepare(self, fields: Any) -> None:
        fields["lead"].initial = self.thread.contact.lead

    def perform(self, **values: Any) -> str:
        contacts.set_lead(self.thread.contact, values["lead"])
        return f"Lead status: {Lead(values['lead']).label}."


class SetTags(Action):
    name = "tags"
    tags = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "warranty, trade"}))

    def prepare(self, fields: Any) -> None:
        fields["tags"].initial = ", ".join(self.thread.tags)

    def perform(self, **values: Any) -> str:
        handling.set_tags(self.thread, values["tags"].split(","), by=self.by)
        return "Tags saved."


class SetStage(Action):
    name = "stage"
    stage = forms.ChoiceField(choices=Stage.choices)

    def perform(self, **values: Any) -> str:
        stage = values["stage"]
        self.moves_on = stage in TERMINAL_STAGES
        if self.moves_on:
            self.require_seen()
        handling.set_stage(self.thread, stage, by=self.by, read=not self.in_bulk)
        return f"Marked as {stage}."


class SetAutomation(Action):
    name = "automation"
    automation = forms.ChoiceField(choices=Automation.choices)

    def perform(self, **values: Any) -> str:
        handling.set_automation(self.thread, values["automation"], by=self.by)
        return f"Automation: {Automation(values['automation']).label.lower()}."


class ReviewTrigger(Action):
    name = "review"
    fair = forms.BooleanField(required=False)

    def perform(self, **values: Any) -> str:
        drafts.review_trigger(self.held_draft(), fair=values["fair"], by=self.by)
        return "Noted."


class OwnPromises(Action):
    name = "own"

    def perform(self, **values: Any) -> str:
        for promise in follow_ups.unowned_promises(self.held_draft().latest()):
            follow_ups.add(self.thread, promise, owner=self.by)
        return "It is your follow-up now."


class FinishFollowUp(Action):
    name = "done"
    follow_up: Any = forms.ModelChoiceField(None)

    def prepare(self, fields: Any) -> None:
        fields["follow_up"].queryset = self.thread.follow_ups.all()

    def perform(self, **values: Any) -> str:
        follow_ups.finish(values["follow_up"], by=self.by)
        return "Follow-up done."


class Wake(Action):
    name = "wake"

    def perform(self, **values: Any) -> str:
        handling.snooze(self.thread, None, by=self.by)
        return "Back in the lists."
