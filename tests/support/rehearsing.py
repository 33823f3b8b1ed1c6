"""Old mail as files, and rehearsals of it."""

import re

from assistant.rehearsals import runs, tasks, uploads
from knowledge import background
from tests.support.desk import fresh
from tests.support.mailroom import CUSTOMER, SUPPORT, eml

SEPARATOR = b"From somebody@post.example Mon Jun  1 09:00:00 2026\n"


def mbox(*mails):
    return b"".join(SEPARATOR + re.sub(rb"(?m)^(?=>*From )", b">", raw) + b"\n" for raw in mails)


def staff_reply(text, cites=None, *, to=CUSTOMER, sender=SUPPORT, subject="Re: A question", **headers):
    headers |= {"In_Reply_To": cites} if cites else {}
    return eml(text, subject=subject, sender=sender, To=to, **headers)


def upload(workspace, files, **options):
    """`files` is one mbox's bytes, or each file's by its name."""
    files = {"old.mbox": files} if isinstance(files, bytes) else files
    rehearsal = runs.expect_files(workspace, [(name, len(raw)) for name, raw in files.items()], **options)
    whole = b"".join(files.values())
    for at in range(0, len(whole), uploads.PIECE):
        runs.receive(rehearsal, at, whole[at : at + uploads.PIECE])
    return fresh(rehearsal)


def work(rehearsal):
    while background.work_for(rehearsal.workspace_id, tasks.LANE):
        pass
    return fresh(rehearsal)
