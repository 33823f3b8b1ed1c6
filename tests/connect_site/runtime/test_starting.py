"""What every command checks before it touches the database, and what `connect-mail` says of itself."""

from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from django_q.models import OrmQ

from connect_site import home
from connect_site.errors import SetupError
from connect_site.runtime import pause, postgres, schema, secret
from mail.models import Mailbox, Message
from mail.models.mailboxes import Grant
from tests.support.databases import outside_database
from tests.support.running import database_url, run

ANOTHER = f"{'a' * 42}A.{'b' * 42}A"


def printed(*command):
    call_command(*command, stdout=(out := StringIO()))
    return out.getvalue()


def test_commands_that_start_together_migrate_once(db):
    with outside_database() as outside, ThreadPoolExecutor() as pool:
        starts = [pool.submit(run, "resume", DATABASE_URL=outside.url) for _ in range(2)]
        assert [(one.result().stdout, one.result().stderr) for one in starts] == [
            ("Sending is not paused.\n", "")
        ] * 2
        applied = outside.ask("SELECT app, name FROM django_migrations")
        assert sorted(applied) == sorted(MigrationLoader(None).graph.nodes)


def test_an_owner_who_may_not_add_pgvector_is_told_who_can(db):
    with outside_database(pgvector=False) as outside:
        assert (
            "Have a superuser run `CREATE EXTENSION vector`" in run("resume", DATABASE_URL=outside.url).stderr
        )
        assert outside.tables == set()


def test_a_newer_database_is_refused(transactional_db):
    newer = MigrationRecorder.Migration.objects.create(app="mail", name="9999_from_the_future")
    try:
        with pytest.raises(SetupError, match=r"A newer Connect .* mail\.9999_from_the_future"):
            schema.migrate()
    finally:
        newer.delete()


def test_the_embedded_postgres_keeps_the_major_version_of_its_data(tmp_path, monkeypatch):
    monkeypatch.setenv("CONNECT_HOME", str(tmp_path))
    assert postgres.major_version() == 18
    (tmp_path / "postgres").mkdir()
    with pytest.raises(SetupError, match="PG_VERSION names no version"):
        postgres.major_version()
    (tmp_path / "postgres" / "PG_VERSION").write_text("17\n")
    assert postgres.major_version() == 17


def test_a_second_machine_needs_only_the_database_and_the_secret(transactional_db, tmp_path):
    secret.check()
    pause.begin()
    second = {"CONNECT_HOME": str(tmp_path / "second"), "DATABASE_URL": database_url()}
    refused = run("resume", **second)
    assert "is not the one that this database was made with" in refused.stderr
    assert "set CONNECT_SECRET" in refused.stderr
    assert pause.is_paused()

    (tmp_path / "secret").write_text(printed("secret"))
    assert "has resumed" in run("resume", CONNECT_SECRET_FILE=str(tmp_path / "secret"), **second).stdout
    assert not pause.is_paused()


@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({"CONNECT_SECRET": ANOTHER[:-1]}, "CONNECT_SECRET must be the 87 characters"),
        ({"CONNECT_SECRET_FILE": "/no/such/file"}, "Cannot read CONNECT_SECRET_FILE"),
        ({"CONNECT_SECRET": ANOTHER, "CONNECT_SECRET_FILE": "/no/such/file"}, "not both"),
    ],
)
def test_a_secret_that_cannot_be_read_is_named(environment, cause, monkeypatch):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(SetupError, match=cause):
        home.secret("signing-key")


def test_giving_up_a_lost_secret_costs_the_passwords_and_no_mail(
    transactional_db, desk, settings, monkeypatch
):
    secret.check()
    desk.take()
    tokens = {"access_token": "a", "refresh_token": "r", "given_for": {}, "expires_at": timezone.now()}
    Grant.objects.create(workspace=desk.workspace, mailbox=desk.mailbox, **tokens)
    with pytest.raises(CommandError, match="not lost"):
        call_command("secret", "--lost")

    settings.SECRET_KEY, settings.CONNECT_ENCRYPTION_KEY = home.Keys.read(ANOTHER, source="")
    answers = iter(["no", "yes"])
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    with pytest.raises(CommandError, match="Nothing was changed"):
        call_command("secret", "--lost")
    assert not secret.matches()
    call_command("secret", "--lost")
    assert secret.matches()
    assert Mailbox.objects.get().password == ""
    assert (Message.objects.count(), Grant.objects.count(), OrmQ.objects.count()) == (1, 0, 0)


def test_it_gives_its_version_and_lists_its_own_commands():
    assert run("--version").stdout == f"connect-mail {version('connect-mail')}\n"
    lines = [line.split(maxsplit=1) for line in run().stdout.splitlines() if line.startswith("  ")]
    assert dict(lines)["resume"] == "Let Connect send again after a restore."
    assert {"serve", "demo", "backup", "restore", "secret", "rehearse"} <= dict(lines).keys()
    assert not {"web", "workers", "fetcher", "demo_mail", "qcluster", "flush"} & dict(lines).keys()
