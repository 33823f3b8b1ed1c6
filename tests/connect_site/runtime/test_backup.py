import hashlib
import json
import stat
import threading
from contextlib import contextmanager
from datetime import timedelta
from zipfile import ZipFile

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Now
from django.test import override_settings
from django_q.models import Task

from autonomy import drafts
from autonomy.gates.rules import BEFORE_RESTORE
from autonomy.models import Outgoing
from autonomy.rewinding import rewind
from connect_site import home
from connect_site.errors import SetupError
from connect_site.runtime import postgres, schema, secret
from connect_site.runtime.backups.restoring import restore
from connect_site.runtime.backups.taking import take
from connect_site.runtime.tasks import queue
from tests.support.databases import connect, every_row, outside_database
from tests.support.desk import QUESTION, UNKNOWN
from tests.support.fetching import fetch
from tests.support.mailroom import eml
from tests.support.running import eventually, free_port, run

pytestmark = pytest.mark.django_db(transaction=True)

AWKWARD = "Tabs\tand \\N and \\. and 🛶\n\\.\nDo you run tours?"
SIGN_IN_AND_WORK = """
from django_q.models import OrmQ
from mail import imap, smtp
mailbox = Mailbox.objects.get()
with imap.connected(mailbox) as client, smtp.connected(mailbox):
    print(client.select_folder("INBOX")[b"EXISTS"] > 0)
from connect_site.runtime.tasks import queue
queue("mail.leases.sweep")
print(all("func" in row.task for row in OrmQ.objects.all()))
"""


@pytest.fixture
def backup(workspace, tmp_path):
    secret.check()
    take(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.fixture
def smtp_sign_ins(desk):
    """Gives the desk an SMTP server that asks for the password."""
    given = []

    def check(server, session, envelope, mechanism, login):
        given.append(login.password.decode())
        return AuthResult(success=given[-1] == desk.mailroom.password, handled=False)

    server = Controller(desk.mailroom, "127.0.0.1", free_port(), authenticator=check, auth_require_tls=False)
    server.start()
    desk.mailbox.smtp_port = server.port
    desk.mailbox.save()
    yield given
    server.stop()


def changed(path, change):
    """A copy whose checksums are right, after `change` has had its way with the manifest and the members."""
    with ZipFile(path) as file:
        members = {name: file.read(name) for name in file.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    manifest["sha256"] = {name: hashlib.sha256(content).hexdigest() for name, content in members.items()}
    return zipped(path.with_name("changed.zip"), members | {"manifest.json": json.dumps(manifest)})


def zipped(path, members):
    with ZipFile(path, "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


@contextmanager
def mail_pouring_in(desk):
    """Yields the mails that have been fetched, worked and answered so far."""
    done, stop = [], threading.Event()

    def pour():
        try:
            while not stop.is_set() and (number := len(done)) < 200:
                desk.mailroom.deliver(eml([QUESTION, UNKNOWN][number % 2], sender=f"c{number}@post.example"))
                fetch()
                desk.run()
                done.append(number)
        finally:
            connection.close()

    thread = threading.Thread(target=pour)
    thread.start()
    try:
        yield done
    finally:
        stop.set()
        thread.join()


def take_while_mail_moves(path, done):
    """Returns the rows as another connection sees them in the backup's own snapshot."""
    seen = {}

    def between_tables(execute, statement, values, *rest):
        if "pg_sequence_last_value" in statement and not seen:
            [(snapshot,)] = connection.connection.execute("SELECT pg_export_snapshot()")
            with connect(connection.settings_dict["NAME"]) as witness:
                witness.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
                witness.execute(f"SET TRANSACTION SNAPSHOT '{snapshot}'")
                seen.update(every_row(witness))
            so_far = len(done)
            eventually(lambda: len(done) >= so_far + 2, "more mail is worked during the backup")
        return execute(statement, values, *rest)

    with connection.execute_wrapper(between_tables):
        take(path)
    return seen


def assert_equal_but_for_the_rewind(before, after):
    unfinished = {"waiting", "held", "released", "queued", "sending"}
    may_change = {
        "runtime_installation": {"restored_at"},
        "django_q_ormq": {"lock"},
        "autonomy_outgoing": {"status"},
        "autonomy_draft": {"status", "code", "reason", "gates"},
        "mail_message": {"state", "code", "reason", "step"},
        "mail_thread": {"state", "code", "reason", "since", "lease", "leased_until"},
    }
    may_grow = {"autonomy_decision", "assistant_staleday", "django_q_ormq"}
    assert after.keys() == before.keys()
    for table, rows in before.items():
        assert after[table].keys() >= rows.keys() if table in may_grow else after[table].keys() == rows.keys()
        for key, row in rows.items():
            is_settled = (row.get("state") or row.get("status") or "waiting") not in unfinished
            differing = {column for column in row if after[table][key][column] != row[column]}
            assert differing <= (set() if is_settled else may_change.get(table, set())), (table, row)

    [installation] = after["runtime_installation"].values()
    assert installation["restored_at"]
    assert not installation["resumed_at"]
    assert {row["status"] for row in after["autonomy_outgoing"].values()} <= {
        "sent",
        "cancelled",
        "uncertain",
    }
    assert not any(row["lease"] for row in after["mail_thread"].values())
    held = [row for row in after["autonomy_draft"].values() if row["status"] == "held"]
    assert len(held) >= 2
    assert {row["reason"] for row in held} == {BEFORE_RESTORE.reason}


def test_a_backup_under_load_restores_into_an_empty_home_and_an_outside_postgres(
    desk, staff, smtp_sign_ins, tmp_path, monkeypatch
):
    secret.check()
    path, photo = tmp_path / "backup.zip", ("crack.jpg", "image/jpeg", bytes(range(256)) * 9000)
    drafts.release(desk.held(AWKWARD, attach=photo), by=staff)
    Outgoing.objects.update(not_before=Now() + timedelta(hours=1))
    desk.run()
    queue("mail.leases.sweep", delay=timedelta(hours=1))
    with mail_pouring_in(desk) as done:
        eventually(lambda: len(done) >= 3)
        before = take_while_mail_moves(path, done)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert before.keys() >= {model._meta.db_table for model in apps.get_models()}
    assert all(before[table] for table in ("mail_attachment", "knowledge_fact", "autonomy_decision"))
    assert len(before["mail_message"]) < apps.get_model("mail.Message").objects.count()

    def restore_and_check(read, **where):
        done = run("restore", path, **where)
        assert "connect-mail resume" in done.stdout, done.stderr
        assert_equal_but_for_the_rewind(before, read())
        smtp_sign_ins.clear()
        used = run("shell", "-v0", "-c", SIGN_IN_AND_WORK, **where)
        assert used.stdout.split() == ["True", "True"], used.stderr
        assert smtp_sign_ins == [desk.mailroom.password]

    def read_the_home():
        with monkeypatch.context() as patch:
            patch.setenv("CONNECT_HOME", str(tmp_path / "home"))
            with postgres.running(), connect("connect", postgres.connection_settings()["HOST"]) as database:
                return every_row(database)

    def read_outside():
        with connect(outside.name) as database:
            return every_row(database)

    restore_and_check(read_the_home, CONNECT_HOME=str(tmp_path / "home"))
    with outside_database() as outside:
        restore_and_check(read_outside, CONNECT_HOME=str(tmp_path / "other"), DATABASE_URL=outside.url)
        assert outside.ask("SELECT DISTINCT tgenabled FROM pg_trigger") == [("O",)], "triggers are on again"


def test_an_older_releases_backup_takes_the_place_of_an_unused_connect_wholly_or_not_at_all(
    workspace, tmp_path, capsys
):
    def end_with_a_bad_row(manifest, members):
        members["tables/workspaces_workspace.copy"] += b"a customer's words\n"

    def rows():
        with connect(connection.settings_dict["NAME"]) as database:
            found = every_row(database)
        eventually(lambda: not schema.others_are_connected())
        return found

    secret.check()
    path = tmp_path / "backup.zip"
    call_command("migrate", "django_q", "0016", verbosity=0)
    try:
        call_command("backup", str(path))
    finally:
        call_command("migrate", "django_q", verbosity=0)
    assert "the key to your mailbox passwords" in capsys.readouterr().out
    with ZipFile(path) as file:
        assert "cluster" not in json.loads(file.read("manifest.json"))["tables"]["django_q_task"]["columns"]

    workspace.delete()
    unused = rows()
    with pytest.raises(SetupError, match="nothing was restored"):
        restore(changed(path, end_with_a_bad_row), rewind=rewind)
    assert rows() == unused

    restore(path, rewind=rewind)
    assert type(workspace).objects.get().slug == "tern"
    assert not Task.objects.exclude(cluster=None).exists()
    loader = MigrationLoader(connection)
    assert loader.applied_migrations.keys() == loader.graph.nodes.keys()


def test_every_migration_can_run_inside_a_restores_transaction():
    assert [key for key, one in MigrationLoader(None).disk_migrations.items() if not one.atomic] == []


def flipped(path):
    with ZipFile(path) as file:
        members = {name: file.read(name) for name in file.namelist()}
    name = "tables/workspaces_workspace.copy"
    return zipped(path, members | {name: members[name].replace(b"Tern", b"Torn")})


def written(path, content):
    path.write_bytes(content)
    return path


def scratched(path):
    with ZipFile(path) as file:
        at = file.getinfo("tables/django_migrations.copy").header_offset + 150
    content = path.read_bytes()
    return written(path, content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])


def test_a_file_that_cannot_be_restored_is_refused_with_the_cause(backup):
    whole = backup.read_bytes()
    for spoil, cause in [
        (lambda path: path.with_name("missing.zip"), "No such file"),
        (lambda path: path.parent, "Is a directory"),
        (lambda path: written(path, b""), "is not a Connect backup"),
        (lambda path: written(path, b"PGDMP" * 100), "is not a Connect backup"),
        (lambda path: zipped(path, {"manifest.json": "{}"}), "is not a Connect backup"),
        (lambda path: written(path, whole[: len(whole) // 2]), "damaged or cut short"),
        (lambda path: written(path, whole[:-30]), "damaged or cut short"),
        (scratched, "damaged or cut short"),
        (flipped, "checksum of tables/workspaces_workspace.copy is wrong"),
        (lambda path: changed(path, lambda manifest, _: manifest.pop("taken_at")), "manifest is incomplete"),
        (lambda path: changed(path, lambda manifest, _: manifest.update(version=2)), "from a newer Connect"),
        (
            lambda path: changed(path, lambda manifest, _: manifest["migrations"].append(["mail", "9_next"])),
            "from a newer Connect .* mail.9_next",
        ),
        (lambda path: path, "has data"),
    ]:
        with pytest.raises(SetupError, match=cause):
            restore(spoil(written(backup, whole)), rewind=rewind)


def test_a_restore_leaves_a_running_connect_and_anybody_elses_tables_alone(backup, workspace):
    workspace.delete()
    with connect(connection.settings_dict["NAME"]) as other:
        with pytest.raises(SetupError, match="Stop Connect first"):
            restore(backup, rewind=rewind)
        other.execute("CREATE TABLE somebody_elses ()")
        try:
            with pytest.raises(SetupError, match="has data"):
                restore(backup, rewind=rewind)
        finally:
            other.execute("DROP TABLE somebody_elses")


def test_a_restore_refuses_a_given_secret_that_is_not_the_backups(backup, monkeypatch):
    monkeypatch.setenv("CONNECT_SECRET", f"{'a' * 43}.{'b' * 43}")
    with pytest.raises(SetupError, match="CONNECT_SECRET is not the secret in this backup"):
        restore(backup, rewind=rewind)


def test_a_backup_replaces_only_an_earlier_one_and_only_with_a_good_one(backup, workspace, tmp_path):
    first, notes = backup.read_bytes(), written(tmp_path / "notes.txt", b"Mine")
    take(backup)
    assert (second := backup.read_bytes()) != first
    for path, cause in [
        (notes, "is not a Connect backup"),
        (tmp_path, "is not a file"),
        (tmp_path / "no" / "backup.zip", "Cannot write .* No such file"),
    ]:
        with pytest.raises(SetupError, match=cause):
            take(path)

    def lose_the_database(execute, statement, values, *rest):
        if "pg_sequence_last_value" in statement:
            statement, values = "SELECT pg_terminate_backend(pg_backend_pid())", None
        return execute(statement, values, *rest)

    with (
        connection.execute_wrapper(lose_the_database),
        pytest.raises(SetupError, match="no backup was written"),
    ):
        take(backup)
    with override_settings(SECRET_KEY="another"), pytest.raises(SetupError, match="not the one"):
        take(backup)
    workspace.delete()
    with pytest.raises(SetupError, match="nothing to back up"):
        take(backup)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == {backup: second, notes: b"Mine"}


def test_the_keys_that_a_restore_replaces_are_kept_and_come_back_if_it_fails(tmp_path, monkeypatch):
    def kept():
        return home.Keys(*map(home.secret, home.KEY_NAMES))

    monkeypatch.setenv("CONNECT_HOME", str(tmp_path))
    old, new = kept(), secret.in_use()
    with pytest.raises(ZeroDivisionError), home.keeping(new):
        _ = 1 / 0
    assert kept() == old
    with home.keeping(new):
        pass
    assert kept() == new
    assert {path.read_text() for path in tmp_path.glob("secrets/replaced-*")} == {old.joined()}
