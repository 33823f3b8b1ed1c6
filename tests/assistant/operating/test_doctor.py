import io
from datetime import timedelta

from cryptography.fernet import Fernet
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from assistant.operating import standing
from connect_site.runtime import pause, secret
from mail.models import Mailbox, Message
from tests.support.model import Raw
from tests.support.running import database_url, eventually, run


def examined(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", database_url())
    output = io.StringIO()
    try:
        call_command("doctor", stdout=output)
    except SystemExit as ending:
        assert ending.code == 1  # noqa: PT017
    return output.getvalue()


def problems(output):
    return [line.split(maxsplit=1)[1] for line in output.splitlines() if line.startswith("problem")]


def test_a_sound_installation_has_no_problem_and_no_mail_is_sent(serve, desk, model):
    model.says({"word": "ready"})
    eventually(lambda: not standing.unwatched_mailboxes(), "the fetcher watches the mailbox")
    done = run("doctor", DATABASE_URL=database_url())
    assert (done.returncode, problems(done.stdout), done.stderr) == (0, [], "")
    for words in ("1 group is running", "can read and send", "scripted answered", "with pgvector"):
        assert words in done.stdout
    assert desk.sent == []


def test_each_fault_is_named_and_none_hides_another(transactional_db, desk, model, monkeypatch):
    monkeypatch.setenv("CONNECT_WORKER", "2")
    model.says(Raw({}, 401))
    Mailbox.objects.update(folder="Nowhere")
    desk.take()
    secret.check()
    pause.begin()
    Message.objects.update(received_at=timezone.now() - timedelta(minutes=20, seconds=1))
    found = problems(examined(monkeypatch))
    topics = ["Settings", "Workers", "Fetcher", "Mailbox", "Chat model", "Backlog", "Pause"]
    assert [line.partition(":")[0] for line in found] == topics
    assert "“Nowhere” cannot be opened" in found[3]
    assert "Type the key again" in found[4]
    assert "Mails waiting: 1, the oldest for 2" in found[5]


def test_a_wrong_key_is_named(transactional_db, desk, settings, monkeypatch):
    settings.CONNECT_ENCRYPTION_KEY = Fernet.generate_key().decode()
    assert "Secrets: This machine's key does not open: mailbox password." in problems(examined(monkeypatch))


def test_a_database_of_another_version_is_named_and_left_as_it_is(transactional_db, monkeypatch):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("mail", "9999_from_the_future")
    try:
        assert "A newer version of Connect" in problems(examined(monkeypatch))[0]
    finally:
        recorder.record_unapplied("mail", "9999_from_the_future")
    recorder.record_unapplied("sessions", "0001_initial")
    try:
        assert problems(run("doctor", DATABASE_URL=database_url()).stdout) == ["Migrations: 1 not applied."]
    finally:
        recorder.record_applied("sessions", "0001_initial")


def test_an_empty_home_is_told_what_it_lacks_and_is_given_no_database(tmp_path):
    done = run("doctor", CONNECT_HOME=str(tmp_path / "home"), CONNECT_CACHE=str(tmp_path / "cache"))
    assert (done.returncode, done.stderr) == (1, "")
    assert [line.partition(":")[0] for line in problems(done.stdout)] == ["Models", "Database"]
    assert not (tmp_path / "home" / "postgres").exists()


def test_a_database_that_does_not_answer_is_named_without_its_password():
    done = run("doctor", DATABASE_URL="postgres://connect:zebrafinch@%2Fno%2Fsuch%2Ffolder/connect")
    assert "Fix: Check DATABASE_URL" in done.stdout
    assert (done.returncode, "zebrafinch" in done.stdout + done.stderr) == (1, False)
