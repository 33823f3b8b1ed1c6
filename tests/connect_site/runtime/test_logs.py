import http.client
import json
import logging
import smtplib
import subprocess
import sys
from contextlib import closing
from uuid import uuid4

import pytest
from django.db import connection
from imapclient.exceptions import LoginError
from pydantic import TypeAdapter

from connect_site.runtime import logs
from connect_site.runtime.tasks import queue
from tests.support.mailroom import eml
from tests.support.running import database_url, eventually, started

MARK = "zebrafinch"
PASTED = f'\nTraceback (most recent call last):\n  File "/{MARK}/app.py", line 1, in main\n{MARK}Error: no\n'


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def status_of(running, method, path, host="localhost"):
    with closing(http.client.HTTPConnection("127.0.0.1", running.port)) as web:
        web.request(method, path, headers={"Host": host})
        return web.getresponse().status


def test_a_server_logs_its_faults_as_json_without_mail_or_tokens(transactional_db, desk, tmp_path):
    def lines():
        return [json.loads(line) for line in serve.output.split("\n")[:-1] if line.startswith("{")]

    def logged(logger, words):
        return eventually(
            lambda: [one for one in lines() if one["logger"].startswith(logger) and words in str(one)], words
        )[0]

    with started("serve", tmp_path / "serve.log", DATABASE_URL=database_url()) as serve:
        sql(f"ALTER TABLE mail_message ADD CONSTRAINT choke CHECK (text NOT LIKE '%{MARK}%')")
        try:  # Postgres quotes the row that fails.
            desk.mailroom.deliver(eml(f"My {MARK} is broken.", subject=MARK))
            assert "CheckViolation (sqlstate 23514)" in logged("mail", "IntegrityError")["traceback"]
        finally:
            sql("ALTER TABLE mail_message DROP CONSTRAINT choke")

        queue("ipaddress.ip_network", MARK)
        assert logged("django-q", "ip_network failed")["traceback"].endswith("in ip_network\nValueError")

        sql("ALTER TABLE workspaces_user RENAME password TO away")
        try:
            assert status_of(serve, "GET", f"/password/reset/{uuid4()}/{MARK}/?q={MARK}") == 500
        finally:
            sql("ALTER TABLE workspaces_user RENAME away TO password")
        fault = logged("django.request", "GET /password/reset/<uuid:pk>/<str:token>/ was answered with 500")
        assert "in reset_password" in fault["traceback"]

        assert status_of(serve, "POST", f"/join/{MARK}/") == 403
        logged("django.security.csrf", "POST /join/<str:token>/")
        assert status_of(serve, "GET", "/inbox/", host=f"{MARK}.example") == 400
        logged("django.security", "CONNECT_ALLOWED_HOSTS")
    assert MARK not in serve.output
    assert "Traceback" in serve.output  # Other tests look for this word to learn that nothing raised.


def raised(error):
    try:
        raise error
    except Exception as caught:
        return caught


def invalid():
    with pytest.raises(ValueError, match=MARK) as caught:
        TypeAdapter(int).validate_python(MARK)
    return caught.value


def caused_by(cause):
    error = RuntimeError("Sending failed")
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "kept"),
    [
        (invalid(), "ValidationError"),
        (smtplib.SMTPAuthenticationError(535, f"{MARK} is wrong".encode()), "(smtp_code 535)"),
        (LoginError(f"BAD LOGIN ana {MARK}"), "LoginError"),
        (FileNotFoundError(2, "No such file", MARK), "FileNotFoundError (No such file or directory)"),
        (caused_by(KeyError(MARK)), "KeyError"),
        (ExceptionGroup(MARK, [KeyError(MARK)]), "KeyError"),
    ],
)
@pytest.mark.parametrize("logger", ["mail.fetcher", "uvicorn.error", "asyncio"])
def test_an_error_is_logged_by_its_type_and_place_and_never_by_its_words(error, kept, logger):
    def line(name):
        about = (type(error), raised(error), error.__traceback__)
        record = logging.LogRecord(logger, logging.ERROR, __file__, 1, "Failed: %r", (error,), about)
        return logs.formatter(name).format(record)

    assert MARK in line("debug")
    for text in (line("json"), line("text")):
        assert MARK not in text
        assert all(words in text for words in (kept, "Traceback", "in raised"))


@pytest.mark.parametrize(
    ("logger", "message", "args"),
    [
        ("django-q", f"Failed 'a.task' (name) - {PASTED}", ()),
        ("asyncio", f"Task exception was never retrieved: ValueError('{MARK}')", ()),
        ("py.warnings", "%s", (f"/lib/reader.py:7: UserWarning: {MARK}",)),
        ("uvicorn.error", "Returned '%s'", (MARK,)),
        ("mail.inbound", "One %s too few", (1, MARK)),
    ],
)
def test_words_that_a_library_put_together_are_left_out(logger, message, args):
    record = logging.LogRecord(logger, logging.ERROR, __file__, 1, message, args, None)
    assert MARK not in logs.formatter("json").format(record)


def test_a_server_that_crashes_logs_that_too_without_the_words():
    script = (
        "import django, multiprocessing, sys, threading; django.setup(); words = sys.argv[2];"
        "child = multiprocessing.Process(target=int, args=[words]); child.start(); child.join();"
        "print(child.exitcode);"
        "thread = threading.Thread(target=int, args=[words]); thread.start(); thread.join(); int(words)"
    )
    command = [sys.executable, "-c", script, "fetcher", MARK]
    done = subprocess.run(command, capture_output=True, text=True)
    lines = [json.loads(line) for line in done.stderr.splitlines()]
    assert [(one["message"], one["error"]) for one in lines] == [
        ("A forked process crashed", "ValueError"),
        ("A thread crashed", "ValueError"),
        ("The process crashed", "ValueError"),
    ]
    assert MARK not in done.stderr
    assert done.stdout == "1\n"
