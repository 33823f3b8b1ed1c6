import pytest

from connect_site.ai.models import Usage
from knowledge.models import Gap
from mail.models import Mailbox, Message
from mail.terms import State
from tests.support.desk import ANGRY, ANSWER, QUESTION, UNKNOWN
from tests.support.mailroom import CUSTOMER, eml, text_of
from tests.support.model import reply
from tests.support.running import eventually


def honest_model(prompt):
    if "warranty" in prompt["mail"]["text"]:
        return reply("Hello Ana,", "Our paddles have a 2-year warranty.")
    return reply(
        "Hello,", "We do not have that answer yet.", confidence=0.2, unanswered=[prompt["mail"]["text"]]
    )


@pytest.mark.parametrize("writer", ["built-in", "scripted"])
def test_mail_on_an_imap_server_is_answered_held_escalated_or_dropped(request, writer, desk, mailroom, serve):
    if writer == "scripted":
        request.getfixturevalue("model").says(honest_model)
    eventually(lambda: Mailbox.objects.get().synced_at)

    mailroom.deliver(b"\x89\x01\x02 this is no mail \xff\xfe")
    mailroom.deliver(
        eml(QUESTION, "Paddles", message_id="<q@post.example>", References="<root@post.example>")
    )
    mailroom.deliver(eml(UNKNOWN, "Tours", "bo@post.example"))
    mailroom.deliver(eml(ANGRY, "Enough", "cy@post.example"))
    mailroom.deliver(
        eml(
            "Read this month's stories online. You are receiving this because you subscribed. Unsubscribe.",
            "Paddling Monthly",
            "news@paddling.example",
            List_Unsubscribe="<mailto:leave@paddling.example>",
        )
    )
    theirs = Message.objects.filter(ours=False)
    eventually(lambda: theirs.exclude(state=State.WAITING).count() == 5)

    assert {message.subject: (message.state, message.code) for message in theirs} == {
        "": (State.FAILED, "unreadable"),
        "Paddles": (State.ANSWERED_AUTOMATICALLY, ""),
        "Tours": (State.HELD, "low_confidence"),
        "Enough": (State.HELD, "escalated"),
        "Paddling Monthly": (State.DROPPED, "irrelevant"),
    }
    [sent] = mailroom.sent
    assert mailroom.envelopes[0].rcpt_tos == [CUSTOMER]
    assert (sent["Subject"], sent["In-Reply-To"]) == ("Re: Paddles", "<q@post.example>")
    assert sent["References"].split() == ["<root@post.example>", "<q@post.example>"]
    assert sent["Auto-Submitted"] == "auto-replied"
    assert ANSWER.lower() in text_of(sent).lower()
    assert "\n\nThe Tern team\n\nThis reply was sent automatically." in text_of(sent)
    assert "moonlight tours" in Gap.objects.get().question
    assert theirs.get(subject="Paddles").drafts.get().writer == writer
    assert Usage.objects.filter(purpose="draft").count() == (3 if writer == "scripted" else 0)
