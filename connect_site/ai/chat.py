"""The one client for chat models. Every call is metered against the workspace's budget."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.conf import settings
from django.template.loader import render_to_string
from pydantic import BaseModel, ValidationError

from connect_site.ai import metering
from connect_site.ai.models import ChatModel
from connect_site.web.guard import PrivateAddress
from connect_site.workspaces.models import Workspace

Answer = TypeVar("Answer", bound=BaseModel)

OPENAI_URL = "https://api.openai.com/v1"
MOST_OUTPUT_TOKENS = 2000
TEMPERATURE = 0
NO_SENSE = "The chat model's answer made no sense"
CUT_SHORT = "The chat model's answer was cut short"
DECLINED = "The chat model refused to answer"

_allowed = ContextVar("chat_model_allowed", default=True)

# What each server has turned out to need, by address and model, so that a process learns it once.
_dialects: dict[tuple[str, str], set[str]] = {}
# Words in a server's complaint, and the change that answers it, in the order in which to try them.
_COMPLAINTS = (
    ("max_tokens|max_completion_tokens", "max_completion_tokens"),
    ("temperature", "no_temperature"),
    ("stream_options|include_usage", "no_usage"),
    ("response_format|schema|grammar", "no_schema"),
    ("response_format|json_object", "no_format"),
)


class ModelFailed(Exception):
    """The message says what happened, in words for staff."""


@dataclass(frozen=True)
class Chat:
    terms: ChatModel
    url: str
    model: str
    key: str = field(repr=False)
    guarded: bool = False  # A manager chose the address, and not the operator.

    def ask(self, purpose: str, instructions: str, content: object, shape: type[Answer]) -> Answer:
        """One question, answered in `shape`. An answer that does not fit gets one chance at repair."""
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": json.dumps(content, ensure_ascii=False)},
        ]
        text = self._complete(purpose, messages, shape)
        try:
            return _parse(text, shape)
        except ValidationError as error:
            faults = error.errors(include_input=False, include_url=False)[:5]
            repair = render_to_string("prompts/repair.txt", {"faults": faults})
        messages += [{"role": "assistant", "content": text}, {"role": "user", "content": repair}]
        try:
            return _parse(self._complete(f"{purpose} (repair)", messages, shape), shape)
        except ValidationError as error:
            raise ModelFailed(NO_SENSE) from error

    def check_budget(self) -> None:
        if metering.budget_is_spent(self.terms):
            raise ModelFailed("This month's AI budget is spent")

    @property
    def dialect(self) -> set[str]:
        return _dialects.setdefault((self.url, self.model), set())

    def options(self) -> dict[str, Any]:
        limit = "max_completion_tokens" if "max_completion_tokens" in self.dialect else "max_tokens"
        warmth = {} if "no_temperature" in self.dialect else {"temperature": TEMPERATURE}
        return {"model": self.model, limit: MOST_OUTPUT_TOKENS} | warmth

    def adapt_or_fail(self, error: Exception) -> None:
        """Returns only if the server complained of something that another try can put differently."""
        import httpx2
        import openai

        if private := next(
            (one for one in (error, error.__cause__) if isinstance(one, PrivateAddress)), None
        ):
            raise ModelFailed(f"The chat model was not called: {private}".rstrip(".")) from error
        if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException | TimeoutError):
            raise ModelFailed(
                f"The chat model did not answer within {settings.CONNECT_LLM_TIMEOUT} s"
            ) from error
        if isinstance(error, openai.APIConnectionError):
            raise ModelFailed("The chat model could not be reached") from error
        if not isinstance(error, openai.APIStatusError):
            raise ModelFailed(NO_SENSE) from error
        if error.status_code not in (400, 422) or not _adapt(self.dialect, error.message):
            raise ModelFailed(_status_words(error.status_code)) from error

    def _complete(self, purpose: str, messages: list[dict[str, str]], shape: type[BaseModel]) -> str:
        self.check_budget()
        started, response, failure = time.monotonic(), None, ""
        try:
            response = self._post(messages, shape)
            return _text_of(response)
        except ModelFailed as error:
            failure = str(error)
            raise
        finally:
            tokens = metering.tokens_of(messages, response)
            metering.record(self.terms, purpose, self.model, tokens, time.monotonic() - started, failure)

    def _post(self, messages: list[dict[str, str]], shape: type[BaseModel]) -> Any:
        import openai  # Slow to import, and most commands never need it.

        from connect_site.web.transports import GuardedTransport, tls_context

        seconds = settings.CONNECT_LLM_TIMEOUT
        # Left to itself, each client reads the certificate authorities again, which took 35 ms.
        route: Any = {"transport": GuardedTransport(seconds)} if self.guarded else {"verify": tls_context()}
        http = openai.DefaultHttpxClient(**route)
        with openai.OpenAI(
            base_url=self.url, api_key=self.key or "none", timeout=seconds, max_retries=0, http_client=http
        ) as client:
            while True:
                options: Any = self.options() | {"messages": messages} | _format(shape, self.dialect)
                try:
                    return client.chat.completions.create(**options)
                except (openai.OpenAIError, ValueError, PrivateAddress) as error:
                    self.adapt_or_fail(error)


def chat_for(workspace: Workspace) -> Chat | None:
    """The workspace's own model, or the installation's, or None for the built-in writer."""
    if not _allowed.get():
        return None
    own = ChatModel.of(workspace)
    if own.name:  # Never with the installation's key: a manager chooses this address.
        return Chat(own, own.url or OPENAI_URL, own.name, own.key, guarded=bool(own.url))
    if settings.CONNECT_LLM_MODEL:
        return Chat(
            own, settings.CONNECT_LLM_URL or OPENAI_URL, settings.CONNECT_LLM_MODEL, settings.CONNECT_LLM_KEY
        )
    return None


@contextmanager
def allowed(allow: bool) -> Iterator[None]:
    """When not allowed, nothing inside finds a chat model, so nothing inside is paid for."""
    before = _allowed.set(allow)
    try:
        yield
    finally:
        _allowed.reset(before)


def load() -> None:
    """If any workspace has a chat model, spares each process forked later a second on its first call."""
    if settings.CONNECT_LLM_MODEL or ChatModel.objects.exclude(name="").exists():
        import openai.resources.chat  # noqa: F401

        from connect_site.web.transports import tls_context

        tls_context()


def _format(shape: type[BaseModel], dialect: set[str]) -> dict[str, Any]:
    if "no_schema" not in dialect:
        schema = {"name": shape.__name__, "schema": _schema(shape)}
        return {"response_format": {"type": "json_schema", "json_schema": schema}}
    return {} if "no_format" in dialect else {"response_format": {"type": "json_object"}}


def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    """Every key is required here, though `_parse` forgives one that has a default.

    llama.cpp turns the schema into a grammar that puts optional keys last. A model that keeps to the
    prompt's order then ends the object without them, and its escalation flag is lost.
    """
    schema = shape.model_json_schema()
    for part in (schema, *schema.get("$defs", {}).values()):
        if "properties" in part:
            part["required"] = list(part["properties"])
    return schema


def _adapt(dialect: set[str], complaint: str) -> bool:
    for words, change in _COMPLAINTS:
        if change not in dialect and re.search(words, complaint, re.I):
            dialect.add(change)
            return True
    return False


def _status_words(status: int) -> str:
    known = {
        401: "refused the API key",
        403: "refused the API key",
        404: "was not found",
        429: "is over its limit",
    }
    return f"The chat model {known.get(status, 'failed')} (HTTP {status})"


def _text_of(response: Any) -> str:
    try:
        choice = response.choices[0]
        reason, text, refusal = choice.finish_reason, choice.message.content, choice.message.refusal
    except (AttributeError, IndexError, KeyError, TypeError) as error:
        raise ModelFailed(NO_SENSE) from error
    if refusal or reason == "content_filter":
        raise ModelFailed(DECLINED)
    if not reason or reason == "length":
        raise ModelFailed(CUT_SHORT)
    return text if isinstance(text, str) else ""


def _parse(text: str, shape: type[Answer]) -> Answer:
    """Small models wrap their JSON in a code fence, or think aloud before it."""
    text = text.rpartition("</think>")[2]
    return shape.model_validate_json(text[max(text.find("{"), 0) : text.rfind("}") + 1])
