"""Real IMAP and SMTP servers on loopback, and the mail to put on them."""

from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from mail.loopback import LoopbackServers

SUPPORT = "help@tern.example"
CUSTOMER = "ana@post.example"


def eml(text, subject="A question", sender=f"Ana Ruiz <{CUSTOMER}>", attach=None, **headers):
    mail = EmailMessage(policy.SMTP)
    usual = {"From": sender, "To": SUPPORT, "Subject": subject, "Date": formatdate()}
    usual["Message-ID"] = headers.pop("message_id", None) or make_msgid(domain="post.example")
    for name, value in (usual | {name.replace("_", "-"): value for name, value in headers.items()}).items():
        mail[name] = value
    mail.set_content(text)
    if attach:
        name, content_type, content = attach
        mail.add_attachment(content, *content_type.split("/"), filename=name)
    return bytes(mail)


class Mailroom(LoopbackServers):
    """Keeps what SMTP is given in `sent`. `rcpt_answers` and `data_answers` script its next answers."""

    HANG_UP = "hang up"

    def __init__(self):
        super().__init__(self)
        self.sent, self.envelopes, self.data_answers = [], [], []
        self.rcpt_answers = {}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.rcpt_answers.get(address):
            return self.rcpt_answers[address].pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        answer = self.data_answers.pop(0) if self.data_answers else "250 OK"
        if answer in ("250 OK", self.HANG_UP):
            self.envelopes.append(envelope)
            self.sent.append(message_from_bytes(envelope.original_content, policy=policy.default))
        if answer == self.HANG_UP:
            server.transport.close()
        return answer


def text_of(mail):
    return mail.get_body(["plain"]).get_content().replace("\r\n", "\n").strip()
