import gc
from functools import lru_cache

import psycopg
import pytest
from django.contrib.auth.hashers import make_password
from django.test import TransactionTestCase
from playwright.sync_api import expect

from connect_site import cli
from connect_site.ai import chat, encoders
from connect_site.ai.models import ChatModel
from connect_site.runtime import postgres
from connect_site.workspaces.models import Membership, Role, User, Workspace
from tests.support import chromium
from tests.support.desk import Desk
from tests.support.dovecot import Dovecot
from tests.support.emptying import empty_tables
from tests.support.mailroom import Mailroom
from tests.support.model import ScriptedModel
from tests.support.running import database_url, started

PASSWORD = "correct horse battery"
HASHED = make_password(PASSWORD)

expect.set_options(timeout=60_000)  # Only how long a broken test takes to fail.


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Idle processes take tests from the end of a queue. At its head, these keep to one and to its server."""
    items.sort(key=lambda item: "shared_serve" not in item.fixturenames)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    with postgres.running():
        where = postgres.connection_settings()
        with psycopg.connect(
            host=where["HOST"], dbname="postgres", user=where["USER"], autocommit=True
        ) as server:
            server.execute("ALTER SYSTEM SET fsync = off")  # This server is thrown away with its home.
            server.execute("SELECT pg_reload_conf()")
        yield


@pytest.fixture(scope="session", autouse=True)
def shortcuts():
    """They change no result. The benchmarks do without them."""
    gc.freeze()  # Or each full collection walks every module and test.
    gc.set_threshold(cli.COLLECT_AFTER)
    remembered = lru_cache(500)(encoders._Encoder.run)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", lambda _: empty_tables())
        # A new connection has cold caches. `empty_tables` resets the old one.
        patch.setattr(TransactionTestCase, "_should_reload_connections", lambda _: False)
        # A real model, asked the same again. Most tests share one business and a few mails.
        patch.setattr(encoders._Encoder, "run", lambda encoder, inputs: remembered(encoder, tuple(inputs)))
        yield


@pytest.fixture(scope="session", autouse=True)
def models_downloaded(request):
    with request.config.pluginmanager.getplugin("capturemanager").global_and_fixture_disabled():
        encoders.download()  # With its progress in sight.


@pytest.fixture
def workspace(db):
    return Workspace.objects.create(name="Tern Kayaks", slug="tern")


@pytest.fixture
def other_workspace(db):
    return Workspace.objects.create(name="Other Business", slug="other")


def member(workspace, name, role):
    user = User.objects.create(email=f"{name.lower()}@{workspace.slug}.example", name=name, password=HASHED)
    Membership.objects.create(workspace=workspace, user=user, role=role)
    return user


@pytest.fixture
def staff(workspace):
    return member(workspace, "Sam", Role.STAFF)


@pytest.fixture
def manager(workspace):
    return member(workspace, "Mel", Role.MANAGER)


@pytest.fixture
def outsider(other_workspace):
    return member(other_workspace, "Otto", Role.MANAGER)


@pytest.fixture
def mailroom(request):
    with (Dovecot if getattr(request, "param", "") == "dovecot" else Mailroom)() as servers:
        yield servers


@pytest.fixture
def desk(workspace, mailroom):
    return Desk(workspace, mailroom)


@pytest.fixture
def scripted():
    chat._dialects.clear()  # Another test's server may have had this port.
    with ScriptedModel() as server:
        yield server


@pytest.fixture
def model(workspace, scripted):
    """The scripted model, as the workspace's chat model."""
    ChatModel.objects.create(
        workspace=workspace, url=scripted.url, name="scripted", key="sk-tern", input_price=2, output_price=10
    )
    return scripted


@pytest.fixture
def serve(transactional_db, tmp_path):
    """`connect-mail serve` on the test's database: real web, workers and fetcher."""
    with started("serve", tmp_path / "serve.log", DATABASE_URL=database_url()) as running:
        yield running
    assert "Traceback" not in running.output


@pytest.fixture
def browser():
    with chromium.launched() as browser:
        yield browser
