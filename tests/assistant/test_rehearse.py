import json
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from tests.support.desk import ANGRY, ANSWER, KNOWLEDGE, QUESTION, UNKNOWN
from tests.support.mailroom import CUSTOMER, eml

pytestmark = pytest.mark.django_db(transaction=True)


def rehearse(*args):
    out, err = StringIO(), StringIO()
    call_command("rehearse", *map(str, args), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


@pytest.fixture
def knowledge(tmp_path):
    (tmp_path / "knowledge").mkdir()
    (tmp_path / "knowledge" / "tern.md").write_text(KNOWLEDGE)
    (tmp_path / "knowledge" / "logo.png").write_bytes(b"\x89PNG")
    return tmp_path / "knowledge"


def test_each_mail_gets_a_line_and_nothing_is_kept(tmp_path, knowledge):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    mails = [
        eml(QUESTION),
        eml(UNKNOWN),
        eml(ANGRY),
        eml("Away.", Auto_Submitted="auto-replied"),
        eml("Thanks!", "Re: x"),
        b"",
    ]
    for number, raw in enumerate(mails, 8):
        (inbox / f"{number}.EML").write_bytes(raw)

    out, err = rehearse("--json", "--knowledge", knowledge, inbox)

    rows = [json.loads(line) for line in out.splitlines()]
    assert [(row["outcome"], row["code"]) for row in rows] == [
        ("send", "passed"),
        ("hold", "low_confidence"),
        ("escalate", "escalated"),
        ("drop", "machine"),
        ("hold", "no_reply_needed"),
        ("hold", "unreadable"),
    ]
    assert (rows[0]["file"], rows[0]["from"], rows[0]["text"]) == (str(inbox / "8.EML"), CUSTOMER, QUESTION)
    assert rows[0]["sentences"][0]["supported"] is None
    assert rows[0]["sentences"][-1] == {
        "text": ANSWER,
        "supported": True,
        "source": "tern.md",
        "quote": ANSWER,
    }
    assert (rows[3]["text"], rows[3]["reply"]) == ("Away.", None)
    assert "Skipped: logo.png cannot be read" in err
    django_own = ("auth", "contenttypes")
    assert not [m for m in apps.get_models() if m._meta.app_label not in django_own and m.objects.exists()]


def test_an_mbox_prints_a_table_and_a_summary(tmp_path, knowledge):
    mails = (eml(QUESTION, "Paddles"), eml(UNKNOWN, "Tours"))
    (tmp_path / "old.mbox").write_bytes(
        b"".join(b"From ana Mon Jun  1 09:00:00 2026\n" + m + b"\n" for m in mails)
    )
    lines = rehearse("--knowledge", knowledge, tmp_path / "old.mbox")[0].splitlines()
    assert [(line.split()[0], line.split()[3]) for line in lines[1:3]] == [
        ("send", "Paddles"),
        ("hold", "Tours"),
    ]
    assert lines[-1] == "2 in all: 1 would be sent, 1 held, 0 escalated and 0 dropped."


def test_a_missing_or_empty_path_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"gone\.eml does not exist"):
        rehearse(tmp_path / "gone.eml")
    with pytest.raises(CommandError, match="Found no mail there"):
        rehearse(tmp_path)
