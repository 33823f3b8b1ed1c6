from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone

from autonomy.models import Draft
from connect_site.errors import Refused
from connect_site.workspaces.pages import Form
from connect_site.workspaces.scoping import MemberRequest
from mail import threads
from mail.models import Thread


class Action(Form):
    name = ""
    title = ""  # If it has one, it is a panel with this title.
    button = ""
    key = ""
    moves_on = False  # The thread leaves the list, so the next one opens.
    in_bulk = False  # So nobody has read the thread.

    # When the page was drawn, so that nobody closes mail that they have not seen.
    seen = forms.DateTimeField(required=False, widget=forms.HiddenInput)

    def __init__(self, request: MemberRequest, thread: Thread, data: Any = None) -> None:
        super().__init__(data, auto_id=f"{self.name}-%s", initial={"seen": timezone.now().isoformat()})
        self.request, self.thread, self.by = request, thread, request.user
        self.prepare(self.fields)

    def prepare(self, fields: Any) -> None:
        """Fills in the choices that depend on the thread."""

    def perform(self, **values: Any) -> str:
        raise NotImplementedError

    def run(self) -> str:
        """What was done. If nothing was, the form's errors say why."""
        try:
            if self.is_valid():
                with transaction.atomic():
                    return self.perform(
                        **{name: value for name, value in self.cleaned_data.items() if name != "seen"}
                    )
        except Refused as refusal:
            self.add_error(None, str(refusal))
        return ""

    def require_seen(self) -> None:
        seen = self.cleaned_data["seen"]
        if seen and threads.lock(self.thread).messages.filter(ours=False, created_at__gt=seen).exists():
            raise Refused("The customer has written again. Read that first.")

    def held_draft(self) -> Draft:
        if draft := self.thread.drafts.filter(status=Draft.Status.HELD).first():
            return draft
        raise Refused("This thread has no held draft any more.")
