"""Threads made as rows, for tests in which the agent is not the thing tested."""

from uuid import uuid4

from autonomy.claims import Claim
from autonomy.models import Draft
from autonomy.revisions import add_revision
from autonomy.terms import Verdict
from mail.models import Contact, Message, Thread
from mail.terms import State


def asked(mailbox, name, text, state=State.HELD):
    """A customer's mail, in a thread of its own."""
    owned = {"workspace": mailbox.workspace}
    address = f"{name.lower()}@post.example"
    contact, _ = Contact.objects.get_or_create(address=address, defaults={"name": name}, **owned)
    thread = Thread.objects.create(mailbox=mailbox, contact=contact, subject="A question", **owned)
    return Message.objects.create(
        mailbox=mailbox,
        thread=thread,
        identity=uuid4().hex,
        message_id=f"<{uuid4().hex}@post.example>",
        sender=address,
        sender_name=name,
        subject=thread.subject,
        text=text,
        state=state,
        **owned,
    )


def drafted(mailbox, name, fact, sentence=None, **fields):
    """A held reply whose one sentence rests on the Fact."""
    message = asked(mailbox, name, "Please tell me.")
    draft = Draft.objects.create(workspace=mailbox.workspace, thread=message.thread, **fields)
    draft.messages.add(message)
    sentence = sentence or fact.text
    add_revision(draft, sentence, [Claim(sentence, Verdict.SUPPORTED, facts=(fact,))])
    return draft
