"""What opens a small form under the thread."""

from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone

from autonomy import follow_ups, handling, outreach
from autonomy.inbox.fixes import open_gap
from autonomy.inbox.forms.action import Action
from autonomy.models import Draft
from autonomy.models.follow_ups import within_reach
from connect_site.workspaces.owned_admin import members_of
from knowledge import gaps
from knowledge.models import Gap
from mail.models import Call
from memory.models import Tier

LONGEST_TEXT = 10_000
MORNING = 8


def _words(label: str, help_text: str = "", *, required: bool = True) -> forms.CharField:
    widget = forms.Textarea({"rows": 3})
    return forms.CharField(
        label=label, help_text=help_text, required=required, max_length=LONGEST_TEXT, widget=widget
    )


def _moment(label: str, help_text: str = "") -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    return forms.DateTimeField(
        label=label, help_text=help_text, required=False, widget=widget, validators=[within_reach]
    )


class AnswerGap(Action):
    name, title, button = "answer", "Answer the gap", "Add to knowledge and draft again"
    gap: Any = forms.ModelChoiceField(None, widget=forms.HiddenInput)
    answer = _words("Answer", "In whole sentences. Customers will read these words.")
    question = forms.CharField(max_length=500, help_text="Put it as anybody might, with no personal details.")

    def prepare(self, fields: Any) -> None:
        fields["gap"].queryset = Gap.within(self.request.workspace)

    def about(self, draft: Draft | None) -> bool:
        if gap := draft and open_gap(draft):
            self.initial = {**self.initial, "gap": gap.pk, "question": gap.question}
        return bool(gap)

    def perform(self, **values: Any) -> str:
        gaps.answer(values["gap"], values["question"], values["answer"], by=self.by)
        return "Added to your knowledge."


class Guide(Action):
    name, title, button, key = "guidance", "Guidance", "Draft again", "g"
    text = _words(
        "How should the reply be different?",
        "Even the built-in writer follows “be formal”, “mention the warranty” and “do not mention delivery”.",
    )
    tier = forms.TypedChoiceField(label="Remember it", required=False, coerce=int, empty_value=None)

    def prepare(self, fields: Any) -> None:
        fields["tier"].choices = [
            ("", "No, this draft only"),
            (Tier.CONTACT, f"For {self.thread.contact}"),
            (Tier.MAILBOX, f"For mail to {self.thread.mailbox}"),
            (Tier.CHANNEL, f"For the {self.thread.channel} channel"),
            (Tier.WORKSPACE, "For everyone"),
        ]

    def perform(self, **values: Any) -> str:
        tier = None if values["tier"] is None else Tier(values["tier"])
        handling.guide(self.thread, values["text"], by=self.by, tier=tier)
        return "" if tier is None else "Kept in memory."


class AddNote(Action):
    name, title, button, key = "note", "Note", "Add note", "n"
    text = _words("Internal note", "Only your team sees it. No writer does.")

    def perform(self, **values: Any) -> str:
        handling.add_note(self.thread, values["text"], by=self.by)
        return "Note added."


class AddFollowUp(Action):
    name, title, button, key = "follow-up", "Follow-up", "Add follow-up", "w"
    promise = forms.CharField(label="What was promised?", max_length=1000)
    owner: Any = forms.ModelChoiceField(None, empty_label=None)
    due_at = _moment("Due", "Leave empty for the day that the promise names, or the next working day.")

    def prepare(self, fields: Any) -> None:
        fields["owner"].queryset, fields["owner"].initial = members_of(self.request), self.by.pk

    def perform(self, **values: Any) -> str:
        follow_ups.add(self.thread, **values)
        return "Follow-up added."


class LogCall(Action):
    name, title, button, key = "call", "Log a call", "Save the notes", "l"
    notes = _words("What was said?", "A later draft that disagrees with these notes is held.")

    def perform(self, **values: Any) -> str:
        Call.objects.create(
            workspace=self.thread.workspace, contact=self.thread.contact, by=self.by, **values
        )
        return "Call logged."


class Snooze(Action):
    name, title, button, key = "snooze", "Snooze", "Snooze", "b"
    moves_on = True
    days = forms.TypedChoiceField(
        label="Until",
        help_text="It comes back to its owner, and sooner if the customer writes.",
        choices=[(1, "Tomorrow morning"), (3, "Three days from now"), (7, "A week from now")],
        coerce=int,
        required=False,
    )
    until = _moment("Or until")

    def perform(self, **values: Any) -> str:
        self.require_seen()
        morning = timezone.localtime().replace(hour=MORNING, minute=0, second=0, microsecond=0)
        handling.snooze(
            self.thread, values["until"] or morning + timedelta(days=values["days"] or 1), by=self.by
        )
        return "Snoozed."


class Forward(Action):
    name, title, button = "forward", "Forward", "Forward the thread"
    to = forms.EmailField(max_length=254)
    note = _words("A word with it", "Internal notes are not included.", required=False)

    def perform(self, **values: Any) -> str:
        outreach.forward(self.thread, **values, by=self.by)
        return ""


class Merge(Action):
    name, title, button = "merge", "Merge", "Merge it into this thread"
    other: Any = forms.ModelChoiceField(None, label="Another thread of this contact", empty_label=None)

    def prepare(self, fields: Any) -> None:
        others = self.thread.contact.threads.filter(merged_into=None).exclude(pk=self.thread.pk)
        fields["other"].queryset = others.order_by("-since")
        fields["other"].label_from_instance = lambda one: (
            f"{str(one)[:60]} ({timezone.localtime(one.since):%d %b})"
        )

    def perform(self, **values: Any) -> str:
        handling.merge(values["other"], self.thread, by=self.by)
        return "Merged."
