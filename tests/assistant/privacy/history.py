"""One customer who has left a trace wherever a customer can, and a way to read the whole database."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone
from django_q.models import Task

from assistant.models import Chunk, Conversation, Event, PastReply, Proposal, Turn
from assistant.rehearsals import offering
from autonomy import drafts, follow_ups, handling, outreach
from autonomy.models import Draft
from autonomy.notices import finding
from connect_site.ai.models import Usage
from knowledge.models import Record
from mail.contacting import clear, restrict
from mail.inbound import Arrival, receive
from mail.models import Contact, Restriction
from mail.sent import take_sent
from memory.models import Tier
from tests.support.desk import ANGRY, QUESTION, fresh
from tests.support.mailroom import eml
from tests.support.posting import Poster
from tests.support.rehearsing import mbox, staff_reply, upload, work
from tests.support.visiting import admin_url, as_user, submit

ADDRESS = "wombat@post.example"
SENDER = f"Zelda Quokka <{ADDRESS}>"
MARKERS = ("wombat", "quokka", "numbat")  # Her address, her name, and a word in all that is said.
ASKED = "Do you run guided numbat tours of the estuary?"
FILE = b"A numbat's scan \x00\xff"
LESSON = "Numbat trailers can be hired at the harbour office."


def everything():
    """Every row of every table, with bytes and JSON as text."""
    rows = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f'SELECT * FROM "{table}"')
            rows |= {
                (table, repr([bytes(v) if isinstance(v, memoryview) else v for v in row])) for row in cursor
            }
    failed = Task.objects.values_list("result", flat=True)  # Pickled, and then in Base64.
    return rows | {(Task._meta.db_table, str(error)) for error in failed}


def marked(rows):
    return {(table, row) for table, row in rows if any(marker in row.lower() for marker in MARKERS)}


def write_history(desk, manager):
    """Returns her contact."""
    answered = _mail(desk, manager)
    contact = answered.thread.contact
    _desk_work(desk, contact, manager)
    _mail_of_others(desk, answered, manager)
    _rehearsal(desk)
    _chats(contact, answered.thread, manager)
    _logs(contact, manager)
    return Contact.objects.get(pk=contact.pk)


def _mail(desk, manager):
    answered = desk.mail(QUESTION, subject="Numbat paddles", sender=SENDER)
    draft = desk.held(
        ASKED, subject="Numbat tours", sender=SENDER, attach=("../../numbat.bin", "application/x-scan", FILE)
    )
    drafts.edit(draft, f"Hello Zelda Quokka,\n\n{LESSON}", by=manager, cc=["numbat.friend@post.example"])
    drafts.attach(draft, [SimpleUploadedFile("numbat-map.txt", b"numbat map")])
    desk.mailroom.rcpt_answers["numbat.friend@post.example"] = ["550 No such user"]
    drafts.release(fresh(draft), by=manager)
    desk.run_later()
    outreach.forward(answered.thread, "warehouse@tern.example", "About the numbat", by=manager)
    desk.run_later()
    by_hand = staff_reply(
        "One more numbat tip.", answered.message_id, to=ADDRESS, subject="Re: Numbat paddles"
    )
    take_sent(desk.mailbox, by_hand, Arrival())
    Poster(desk).worked("Is the numbat kayak in stock?", email=ADDRESS, name="Zelda Quokka")
    desk.mail("I am away with my numbat.", subject="Away", sender=SENDER, Auto_Submitted="auto-replied")
    desk.mail("The numbat is ready.", subject="Numbat", sender=desk.mailbox.address, To=ADDRESS)
    bounce = eml(f"Delivery to {ADDRESS.title()} failed: numbat", "Undelivered", "mailer-daemon@post.example")
    receive(desk.mailbox, bounce)
    return answered


def _desk_work(desk, contact, manager):
    angry = desk.mail(f"{ANGRY} My numbat agrees.", subject="Numbat fury", sender=SENDER).thread
    other = desk.mail("Can my numbat ride in the front hatch?", subject="Numbat hatch", sender=SENDER).thread
    handling.merge(other, angry, by=manager)
    desk.run()
    handling.add_note(angry, "She keeps a numbat.", by=manager)
    handling.set_tags(angry, ["numbat"], by=manager)
    handling.guide(fresh(angry), "Ask after the numbat.", by=manager, tier=Tier.CONTACT)
    follow_ups.add(angry, "Ring about the numbat", owner=manager, due_at=timezone.now() - timedelta(hours=1))
    desk.run()
    finding.sweep()
    owned, message = {"workspace": desk.workspace, "name": "Order"}, angry.messages.earliest("received_at")
    Record.objects.create(message=message, address=ADDRESS, values=[["Items", "Numbat saddle"]], **owned)
    Record.objects.create(
        message=message,
        address="cleo@post.example",
        values=[["Items", "Cleo's oar"]],
        is_anothers=True,
        **owned,
    )
    submit(as_user(manager), admin_url("mail_call_add"), contact=contact.pk, notes="She rang about a numbat.")
    as_user(manager).post(
        admin_url("mail_contact_change", contact), {"name": contact.name, "lead": "qualified"}
    )


def _mail_of_others(desk, answered, manager):
    bobs = desk.held(
        f"Could you tell {ADDRESS} whether you sell gift vouchers?",
        subject="Vouchers",
        sender="Bob Lee <bob@post.example>",
        Cc=f'"Quokka, Zelda" <{ADDRESS}>, Dee <dee@post.example>',
    )
    drafts.edit(bobs, f"We have told {ADDRESS}.", by=manager, cc=[ADDRESS, "dee@post.example"])
    handling.add_note(bobs.thread, f"He is a friend of {ADDRESS}.", by=manager)
    Record.objects.create(
        workspace=desk.workspace,
        message=bobs.messages.get(),
        name="Order",
        address=ADDRESS.title(),
        values=[["Items", "Numbat lead"]],
        is_anothers=True,
    )
    assert fresh(bobs).status == Draft.Status.HELD


def _rehearsal(desk):
    old = eml("Where can I hire a numbat cart?", "Old numbat", SENDER, message_id="<old@post.example>")
    reply = staff_reply("Numbat carts can be hired from the boathouse.", "<old@post.example>", to=ADDRESS)
    rehearsal = work(upload(desk.workspace, mbox(old, reply, eml(QUESTION, "Old", "eve@post.example"))))
    offering.start(rehearsal)
    assert work(rehearsal).offers
    # As an ending that was cut short leaves them.
    Chunk.objects.create(rehearsal=rehearsal, number=0, content=old)
    PastReply.objects.create(
        rehearsal=rehearsal, keys=[], by_subject=False, sent_at=timezone.now(), text="numbat"
    )


def chat(workspace, user, question="What is new?", **fields):
    conversation = Conversation.objects.create(workspace=workspace, user=user, title=question)
    usual = {"status": Turn.Status.DONE, "leased_until": timezone.now()}
    return Turn.objects.create(
        workspace=workspace, conversation=conversation, question=question, **usual | fields
    )


def _chats(contact, thread, manager):
    workspace = contact.workspace
    chat(workspace, manager, "What did zelda  quokka want?")
    chat(workspace, manager, route="/memory/?contact=wombat%40post.example")
    chat(workspace, manager, answer="A numbat.", sources=[{"url": thread.get_absolute_url()}])
    running = chat(workspace, manager, status=Turn.Status.RUNNING)
    Event.objects.create(turn=running, number=1, kind="text", data={"text": f"From:\n{ADDRESS}"})
    Proposal.objects.create(
        workspace=workspace,
        turn=chat(workspace, manager),
        action="remember",
        arguments={"contact": admin_url("mail_contact_change", contact)},
        changes=[{"label": "Text", "value": "numbat"}],
    )


def _logs(contact, manager):
    workspace, now = contact.workspace, timezone.now()
    restrict(workspace, ADDRESS, Restriction.Kind.SUPPRESSED, "The numbat bounced")
    clear(Restriction.within(workspace).get(address=ADDRESS), why="Quokka asked", by=manager)
    spent = {"input_tokens": 0, "output_tokens": 0, "cost": 0, "milliseconds": 1}
    Usage.objects.create(workspace=workspace, error=f"Refused the text {ADDRESS}", **spent)
    Task.objects.create(
        id="1", func="f", result=f"Key ({ADDRESS}) exists", started=now, stopped=now, success=False
    )
