import re
from pathlib import Path

import pytest

from connect_site.runtime.checks import VARIABLES, check_settings
from tests.support.running import database_url, run

ROOT = Path(__file__).parents[3]


def said():
    return " ".join(f"{fault.msg} {fault.hint}" for fault in check_settings())


def test_the_deployment_check_is_clean_with_an_https_address():
    strict = ("check", "--deploy", "--fail-level=WARNING")
    done = run(*strict, CONNECT_URL="https://connect.tern.example", CONNECT_HOST="0.0.0.0")
    assert (done.returncode, done.stdout) == (0, "System check identified no issues (3 silenced).\n")


def test_a_bad_setting_stops_the_server_before_it_listens(transactional_db):
    done = run("serve", CONNECT_TRUSTED_PROXIES="*", DATABASE_URL=database_url())
    assert done.returncode == 1
    assert "CONNECT_TRUSTED_PROXIES holds '*', which lets anybody forge their address" in done.stderr


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        ({"CONNECT_LLM_URL": "http://localhost:11434/v1"}, "Set CONNECT_LLM_MODEL"),
        ({"CONNECT_LLM_KEY": "sk-tern"}, "CONNECT_LLM_KEY is set but no model"),
        ({"CONNECT_LLM_MODEL": "small"}, "mail would go to OpenAI"),
        ({"CONNECT_LLM_KEY": "sk-tern\n"}, "Copy the key again"),
        ({"CONNECT_LLM_URL": "localhost:11434"}, "not the address of an endpoint"),
        ({"CONNECT_LLM_URL": "http://localhost:port/v1"}, "not the address of an endpoint"),
        ({"CONNECT_LLM_URL": "https://llm.example/v1/chat/completions"}, "not the address of an endpoint"),
        ({"CONNECT_HOST": "0.0.0.0"}, "without TLS"),
        ({"CONNECT_URL": "http://connect.tern.example"}, "without TLS"),
        ({"ALLOWED_HOSTS": ["https://help.example"]}, "no request can match"),
        ({"ALLOWED_HOSTS": ["help.example:8000"]}, "no request can match"),
        ({"CONNECT_ALLOWED_PRIVATE_HOSTS": ["10.1.0.0/33"]}, "'10.1.0.0/33', which is no name"),
        ({"CONNECT_ALLOWED_PRIVATE_HOSTS": ["10.1.0.256"]}, "which is no name"),
        ({"CONNECT_ALLOWED_PRIVATE_HOSTS": ["http://wiki.internal"]}, "which is no name"),
        ({"CONNECT_TRUSTED_PROXIES": ["proxy.internal"]}, "is no address or network"),
        ({"CONNECT_TRUSTED_PROXIES": ["10.0.0.1/8"]}, "is no address or network"),
        ({"CONNECT_TRUSTED_PROXIES": ["0.0.0.0/0"]}, "lets anybody forge"),
        ({"SECRET_KEY": "a" * 43 + "="}, "was not made at random"),
        ({"CONNECT_METRICS_TOKEN": "short"}, "16 or more"),
        ({"CONNECT_LOG_FORMAT": "debug"}, "may quote mail"),
    ],
)
def test_a_bad_setting_is_named_with_its_fix(settings, chosen, words):
    for name, value in chosen.items():
        setattr(settings, name, value)
    assert words in said()
    assert "sk-tern" not in said()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("CONNECT_WORKER", "Did you mean CONNECT_WORKERS?"),
        ("CONNECT_DATABASE_URL", "Did you mean DATABASE_URL?"),
        ("CONNECT_OAUTH_GMAIL_SECRET", "_CLIENT_SECRET"),
        ("CONNECT_MODELS", "which is not a folder"),
    ],
)
def test_a_misspelt_variable_is_named(monkeypatch, name, words):
    monkeypatch.setenv(name, "nowhere")
    assert words in said()


def test_good_settings_draw_no_remark(settings, monkeypatch):
    monkeypatch.setenv("CONNECT_OAUTH_MY_CAMPUS_CLIENT_ID", "1")
    settings.CONNECT_HOST, settings.CONNECT_URL = "::1", "http://localhost:8000"
    settings.CONNECT_LLM_URL, settings.CONNECT_LLM_MODEL = "http://[::1]:11434/v1/", "small"
    settings.ALLOWED_HOSTS = ["[::1]", ".tern.example", "10.0.0.5"]
    settings.CONNECT_ALLOWED_PRIVATE_HOSTS = [
        "localhost:11434",
        "10.0.0.5:993",
        "10.1.0.0/16",
        "[fd00::1]:25",
    ]
    settings.CONNECT_TRUSTED_PROXIES = ["::1", "10.1.0.0/16"]
    assert said() == ""


def test_the_manual_and_the_checks_know_the_same_variables():
    rows = re.findall(r"^\| (`CONNECT_.*?) \|", (ROOT / "docs/running.md").read_text(), re.MULTILINE)
    assert set(re.findall(r"`(CONNECT_\w+)`", " ".join(rows))) == set(VARIABLES)
    read = re.findall(r'"(CONNECT_\w+[A-Z])"', (ROOT / "connect_site/settings.py").read_text())
    assert set(read) <= set(VARIABLES)
