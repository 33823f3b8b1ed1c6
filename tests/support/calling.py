"""Calling the API with a key, and a workspace with one of everything to call it about."""

from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from autonomy import follow_ups, handling
from autonomy.claims import Claim
from autonomy.models import Decision, Draft, Policy
from autonomy.revisions import add_revision
from autonomy.terms import Verdict
from connect_site.ai.models import ChatModel, Usage
from connect_site.workspaces import keys
from connect_site.workspaces.models import Membership, Role, User
from knowledge import gaps, imports, sources
from knowledge.models import Gap
from mail.inbound import receive
from mail.models import Call, Intake, Mailbox, Message, WebForm
from memory.models import Memory
from tests.support.mailroom import eml

ROOT = "/api/v1"


class Caller:
    def __init__(self, by, role=Role.MANAGER, name=None):
        workspace = by.memberships.get().workspace
        self.key, self.secret = keys.make(workspace, name or f"Program {uuid4().hex[:6]}", role, by=by)
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})

    def get(self, path, **query):
        return self.client.get(ROOT + path, query)

    def post(self, path, *, once=None, **body):
        headers = {"Idempotency-Key": once} if once else {}
        return self.client.post(ROOT + path, body, "application/json", headers=headers)

    def patch(self, path, **body):
        return self.client.patch(ROOT + path, body, "application/json")

    def upload(self, path, name, content, *, once=None, **fields):
        headers = {"Idempotency-Key": once} if once else {}
        return self.client.post(
            ROOT + path, {"file": SimpleUploadedFile(name, content), **fields}, headers=headers
        )

    def items(self, path, **query):
        return self.get(path, **query).json()["items"]


def fault(response):
    """The status, the code and the message."""
    [error] = response.json().values()
    assert set(error) == {"code", "message"}
    return response.status_code, error["code"], error["message"]


def stocked(workspace, mark):
    """One more of each record, with `mark` in its words. Gives their ids by the API's names for them."""
    owned = {"workspace": workspace}
    for settings in (Intake, ChatModel):
        settings.of(workspace)
    Policy.objects.update_or_create(**owned, defaults={"sensitive_topics": mark})
    user = User.objects.create(email=f"{mark}@staff.example", name=mark)
    Membership.objects.create(user=user, **owned)
    mailbox = Mailbox.objects.create(address=f"{mark}@shop.example", password=f"{mark}-password", **owned)
    source = sources.add_text(workspace, mark, f"A {mark} lives for 5 years.")
    fact, question = source.facts.get(), f"Do you sell {mark} cages?"
    photo = (f"{mark}.jpg", "image/jpeg", mark.encode())
    message = receive(mailbox, eml(question, mark, f"{mark}@post.example", photo, To=mailbox.address))
    Message.objects.filter(pk=message.pk).update(state="held")
    thread = message.thread
    draft = Draft.objects.create(thread=thread, writer="built-in", **owned)
    draft.messages.add(message)
    add_revision(draft, fact.text, [Claim(fact.text, Verdict.SUPPORTED, facts=(fact,))])
    gaps.note(message, [question])
    handling.add_note(thread, mark, by=user)
    Usage.objects.create(
        purpose="draft", model=mark, input_tokens=1, output_tokens=1, cost=0, milliseconds=1, **owned
    )
    rows = {
        "mailboxes": mailbox,
        "messages": message,
        "attachments": message.attachments.get(),
        "threads": thread,
        "drafts": draft,
        "contacts": thread.contact,
        "calls": Call.objects.create(contact=thread.contact, notes=mark, by=user, **owned),
        "sources": source,
        "facts": fact,
        "gaps": Gap.objects.get(askings__message=message),
        "memory": Memory.objects.create(key=mark, text=mark, **owned),
        "follow-ups": follow_ups.add(thread, mark, owner=user),
        "decisions": Decision.log(draft, Decision.Outcome.HELD, by=user),
        "forms": WebForm.objects.create(mailbox=mailbox, **owned),
        "mailbox_id": mailbox,
        "mailbox_ids": mailbox,
        "thread_id": thread,
        "contact_id": thread.contact,
        "source_id": source,
        "last_message_id": message,
        "owner_id": user,
        "by_id": user,
    }
    batch = imports.add(workspace, f"{mark}.txt", mark.encode()).batch
    return {name: str(row.pk) for name, row in rows.items()} | {"imports": str(batch)}
