"""Settings come from the environment; docs/running.md lists the variables."""

import os
import re
import sys
import tomllib
from pathlib import Path
from typing import Any

import dj_database_url

from connect_site import home
from connect_site.errors import SetupError
from connect_site.runtime import postgres


def _number(variable: str, default: int, *, most: int) -> int:
    value = os.environ.get(variable) or str(default)
    if not (value.isdecimal() and 1 <= int(value) <= most):
        raise SetupError(f"{variable} must be a whole number from 1 to {most}, not {value!r}.")
    return int(value)


def _list(variable: str, default: str = "") -> list[str]:
    return (os.environ.get(variable) or default).lower().replace(",", " ").split()


def _log_format() -> str:
    value = os.environ.get("CONNECT_LOG_FORMAT") or ("text" if sys.stderr.isatty() else "json")
    if value not in ("json", "text", "debug"):
        raise SetupError(f"CONNECT_LOG_FORMAT must be json, text or debug, not {value!r}.")
    return value


def _url() -> str:
    """Where links in mail point. A request's Host header is the sender's to choose, so it never decides."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(CONNECT_HOST, CONNECT_HOST)
    listening = f"http://{f'[{host}]' if ':' in host else host}:{CONNECT_PORT}"
    url = (os.environ.get("CONNECT_URL") or listening).rstrip("/").lower()
    if not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d+)?", url):
        raise SetupError(f"CONNECT_URL must look like https://connect.example.com, not {url!r}.")
    return url


def _tables(variable: str) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(path).read_text()) if (path := os.environ.get(variable)) else {}
    except (OSError, ValueError) as error:
        raise SetupError(f"{variable} must name a TOML file. {error}") from None


def _database() -> dict[str, Any]:
    if postgres.is_embedded():
        return postgres.connection_settings()
    if not os.environ["DATABASE_URL"].startswith(("postgres://", "postgresql://")):
        raise SetupError("DATABASE_URL must look like postgres://user:password@host:5432/name.")
    try:
        database = dj_database_url.parse(os.environ["DATABASE_URL"])
    except ValueError as error:
        raise SetupError(f"DATABASE_URL cannot be read. {error}") from None
    # Each end gives up on a silent other in a minute. Or a machine that vanishes keeps its locks for hours.
    keepalives = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
    given = database.get("OPTIONS", {})
    at_the_server = [f"-c tcp_{name}={value}" for name, value in keepalives.items()]
    options = " ".join([*at_the_server, given.get("options", "")]).strip()
    return {**database, "OPTIONS": {**keepalives, **given, "options": options}}


CONNECT_HOST = os.environ.get("CONNECT_HOST") or "127.0.0.1"
CONNECT_PORT = _number("CONNECT_PORT", 8000, most=65535)
CONNECT_URL = _url()
_HTTPS = CONNECT_URL.startswith("https:")  # Connect speaks no TLS itself, so there is a proxy.
CONNECT_TRUSTED_PROXIES = _list("CONNECT_TRUSTED_PROXIES", "127.0.0.1,::1" if _HTTPS else "")
CONNECT_ALLOWED_PRIVATE_HOSTS = _list("CONNECT_ALLOWED_PRIVATE_HOSTS")
CONNECT_LOG_FORMAT = _log_format()
CONNECT_METRICS_TOKEN = os.environ.get("CONNECT_METRICS_TOKEN", "")
CONNECT_MAIL_PROVIDERS = _tables("CONNECT_MAIL_PROVIDERS")
CONNECT_OAUTH_SECRETS = {key: os.environ[key] for key in os.environ if key.startswith("CONNECT_OAUTH_")}
CONNECT_LLM_URL = os.environ.get("CONNECT_LLM_URL", "")
CONNECT_LLM_MODEL = os.environ.get("CONNECT_LLM_MODEL", "")
CONNECT_LLM_KEY = os.environ.get("CONNECT_LLM_KEY", "")
# A draft makes three calls at most (write, repair, second opinion), which must fit in a task's time-out.
CONNECT_LLM_TIMEOUT = _number("CONNECT_LLM_TIMEOUT", 60, most=3600)
CONNECT_TASK_TIMEOUT = 3 * CONNECT_LLM_TIMEOUT + 120
CONNECT_WORKERS = _number("CONNECT_WORKERS", 8, most=256)  # Mails worked at once.
CONNECT_SEARCH_MODEL = os.environ.get("CONNECT_SEARCH_MODEL", "")
CONNECT_SWEEPS = [
    "mail.webforms.waiting.sweep",
    "mail.leases.sweep",
    "knowledge.background.sweep",
    "autonomy.outbox.sweep",
    "autonomy.copies.sweep",
    "autonomy.reminders.sweep",
    "autonomy.handling.sweep",
    "autonomy.notices.finding.sweep",
    "autonomy.webhooks.delivering.sweep",
    "assistant.privacy.retention.sweep",
    "assistant.rehearsals.throwaway.sweep",
    "assistant.rehearsals.tasks.sweep",
    "assistant.chat.endings.sweep",
    "assistant.dashboard.tallies.sweep",
]
CONNECT_BESIDE_WORKERS = "assistant.chat.dispatch.serve"
CONNECT_WARM_UP = "assistant.tasks.warm_up"

SECRET_KEY = home.secret("signing-key")
CONNECT_ENCRYPTION_KEY = home.secret("encryption-key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *_list("CONNECT_ALLOWED_HOSTS")]
ALLOWED_HOSTS.append(re.sub(r"^https?://|:\d+$", "", CONNECT_URL))
CSRF_TRUSTED_ORIGINS = [CONNECT_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _HTTPS
SECURE_SSL_HOST = CONNECT_URL.partition("://")[2]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _HTTPS else 0
SILENCED_SYSTEM_CHECKS = [
    "security.W005",  # HSTS for subdomains would bind hosts that are not Connect's, and may have no TLS.
    "security.W009",  # It counts characters and wants 50. The key is 256 random bits, written in 44.
    "security.W021",  # HSTS preloading covers a whole domain, so it is for the domain's owner to choose.
]

DATABASES = {"default": {**_database(), "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "unfold.apps.BasicAppConfig",
    "connect_site.workspaces.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "django_q",
    "ninja",  # Or its docs page would load from a CDN.
    "connect_site.workspaces.apps.WorkspacesConfig",
    "connect_site.ai",
    "connect_site.runtime",
    "mail",
    "knowledge",
    "memory",
    "autonomy",
    "assistant",
]

MIDDLEWARE = [
    "connect_site.runtime.middleware.MonitoringMiddleware",
    "connect_site.runtime.middleware.UntrustedProxyMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "connect_site.workspaces.scoping.WorkspaceMiddleware",
]

_PACKAGE = Path(__file__).parent
ROOT_URLCONF = "connect_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside this package; a checkout has them beside it.
        "DIRS": [
            _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_PACKAGE / "static"]
SERVESTATIC_USE_FINDERS = True

AUTH_USER_MODEL = "workspaces.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = LOGIN_URL
PASSWORD_RESET_TIMEOUT = 2 * 3600

TIME_ZONE = "UTC"
USE_I18N = False
LANGUAGE_CODE = "en-gb"

Q_CLUSTER = {
    "name": "connect",
    "orm": "default",
    "broker_class": "connect_site.runtime.broker.NotifyingBroker",
    "workers": CONNECT_WORKERS,
    "timeout": CONNECT_TASK_TIMEOUT,
    "retry": 2 * CONNECT_TASK_TIMEOUT + 60,  # Any less and a task that waited for a worker runs twice.
    "queue_limit": 1,
    "recycle": 100,  # Tasks. A worker slowly copies what it shares with the rest, and a new one is cheap.
    "ack_failures": True,
    "catch_up": False,
    "scheduler": False,
    "save_limit": -1,
    "log_level": "WARNING",
}

UNFOLD = {
    "SITE_TITLE": "Connect",
    "SITE_HEADER": "Connect",
    "SITE_SUBHEADER": lambda request: getattr(request.workspace, "name", ""),
    "SITE_SYMBOL": "forum",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/connect/icon.svg"}],
    "STYLES": ["/static/connect/connect.css", "/static/connect/admin.css"],
    "SIDEBAR": {"show_search": False, "navigation": "assistant.onboarding.sidebar.with_checklist"},
    "SHOW_HISTORY": False,
    "COLORS": {
        "primary": {
            "50": "#eff6ff", "100": "#dbeafe", "200": "#bfdbfe", "300": "#93c5fd", "400": "#60a5fa",
            "500": "#60a5fa", "600": "#1d4ed8", "700": "#1e40af", "800": "#1e3a8a", "900": "#172f6e",
            "950": "#172554",
        }
    },
}  # fmt: skip

LOGGING_CONFIG = "connect_site.runtime.logs.configure"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"lines": {"()": "connect_site.runtime.logs.formatter", "name": CONNECT_LOG_FORMAT}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
