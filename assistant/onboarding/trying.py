"""“Try a question”: the real agent and the real gates, on a thread that is never saved."""

import logging
from typing import Any

from django import forms
from django.http import HttpResponse

from assistant import agent
from assistant.assignment import Assignment
from assistant.onboarding import checklist
from assistant.outcomes import Drafted, Outcome
from autonomy.gates import Code
from connect_site.workspaces.models import Role, Workspace
from connect_site.workspaces.pages import Form, page
from connect_site.workspaces.scoping import MemberRequest, has_role, members_only
from mail.models import Contact, Mailbox, Thread

logger = logging.getLogger(__name__)

CUSTOMER = "customer@trial.invalid"
LONGEST_QUESTION = 5000


class QuestionForm(Form):
    question = forms.CharField(
        label="What might a customer write?",
        max_length=LONGEST_QUESTION,
        widget=forms.Textarea({"rows": 3, "autofocus": True, "dir": "auto"}),
    )

    def __init__(self, workspace: Workspace, data: Any) -> None:
        super().__init__(data)
        self.mailboxes = Mailbox.within(workspace).order_by("created_at")
        if self.mailboxes.count() > 1:
            self.fields["mailbox"] = forms.ModelChoiceField(
                self.mailboxes, empty_label=None, label="To which mailbox?"
            )


@members_only
def try_a_question(request: MemberRequest) -> HttpResponse:
    workspace = request.workspace
    form = QuestionForm(workspace, request.POST if request.method == "POST" else None)
    context = {"title": "Try a question", "form": form, "has_knowledge": checklist.has_knowledge(workspace)}
    if form.is_valid():
        mailbox = form.cleaned_data.get("mailbox") or form.mailboxes.first() or Mailbox(workspace=workspace)
        try:
            outcome = answer(mailbox, form.cleaned_data["question"].replace("\r\n", "\n"))
        except Exception as error:
            logger.exception("Trying a question raised")
            form.add_error(None, f"Connect hit an error ({type(error).__name__}). Its log has the details.")
        else:
            checklist.note_tried(workspace)
            context |= {"outcome": outcome, "good_enough": _only_auto_send_holds(outcome)}
    context["setting_up"] = has_role(request, Role.MANAGER) and checklist.is_open(workspace)
    return page(request, "onboarding/try.html", context)


def answer(mailbox: Mailbox, question: str) -> Outcome:
    """What the agent would do, had a new contact just written this."""
    contact = Contact(workspace=mailbox.workspace, address=CUSTOMER)
    thread = Thread(workspace=mailbox.workspace, mailbox=mailbox, contact=contact)
    return agent.work(Assignment(thread=thread, subject="", text=question))


def _only_auto_send_holds(outcome: Outcome) -> bool:
    results = outcome.results if isinstance(outcome, Drafted) else ()
    return [result.hold.code for result in results if result.hold] == [Code.CHANNEL_OFF]
