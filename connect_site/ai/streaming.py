"""One streamed call to a chat model, with tools. It is a coroutine so that cancelling it hangs up at once."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.conf import settings

from connect_site.ai import metering
from connect_site.ai.chat import CUT_SHORT, DECLINED, MOST_OUTPUT_TOKENS, NO_SENSE, Chat, ModelFailed
from connect_site.web.guard import PrivateAddress

MOST_CHARACTERS = 10 * MOST_OUTPUT_TOKENS  # For a server that ignores the limit.
PATIENCE = 5  # A whole answer may take this many times the wait that one silence may.


@dataclass
class ToolCall:
    id: str
    name: str = ""
    arguments: str = ""


@dataclass
class Exchange:
    """Fills as the answer comes, so that a call that fails or is stopped can still be shown and metered."""

    chat: Chat
    messages: list[dict[str, Any]]
    tools: list[dict[str, Any]]
    may_call: bool = True
    text: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    _started: float = field(default_factory=time.monotonic)
    _raw: str = ""
    _by_index: dict[int, ToolCall] = field(default_factory=dict)
    _usage: dict[str, Any] = field(default_factory=dict)
    _finish: str = ""
    _received: int = 0
    _refused: bool = False  # By the server, which then charges nothing.

    async def run(self, on_text: Callable[[str], None]) -> None:
        import httpx2
        import openai

        try:
            async with asyncio.timeout(PATIENCE * settings.CONNECT_LLM_TIMEOUT), await self._open() as chunks:
                if "json" in chunks.response.headers.get("content-type", ""):  # It does not stream.
                    self._take(json.loads(await chunks.response.aread()), on_text)
                else:
                    async for chunk in chunks:
                        self._take(chunk, on_text)
        except (TimeoutError, httpx2.TimeoutException, openai.APITimeoutError) as error:
            self.chat.adapt_or_fail(error)
        except (httpx2.HTTPError, openai.APIError) as error:
            raise ModelFailed(CUT_SHORT) from error
        except (ValueError, AttributeError, TypeError, KeyError) as error:
            raise ModelFailed(NO_SENSE) from error
        if self._finish == "content_filter":
            raise ModelFailed(DECLINED)
        if self._finish in ("", "length"):
            raise ModelFailed(CUT_SHORT)

    def meter(self, purpose: str, error: str) -> None:
        reported = self._usage.get("prompt_tokens"), self._usage.get("completion_tokens")
        sent = 0 if self._refused else len(json.dumps([self.messages, self.tools], ensure_ascii=False))
        tokens, seconds = metering.counted(reported, sent, self._received), time.monotonic() - self._started
        metering.record(self.chat.terms, purpose, self.chat.model, tokens, seconds, error)

    async def _open(self) -> Any:
        import openai

        client = _client(self.chat.url, self.chat.key, settings.CONNECT_LLM_TIMEOUT, self.chat.guarded)
        while True:
            body = self.chat.options() | {"messages": self.messages, "tools": self.tools, "stream": True}
            if not self.may_call:
                body["tool_choice"] = "none"
            if "no_usage" not in self.chat.dialect:
                body["stream_options"] = {"include_usage": True}
            self._refused = False
            try:
                # Plain dicts: building the library's own objects would cost more than all else for a token.
                return await client.post(
                    "/chat/completions", body=body, cast_to=object, stream=True,
                    stream_cls=openai.AsyncStream[object],
                )  # fmt: skip
            except (openai.OpenAIError, ValueError, PrivateAddress) as error:
                self._refused = True
                self.chat.adapt_or_fail(error)

    def _take(self, chunk: Any, on_text: Callable[[str], None]) -> None:
        self._usage = chunk["usage"] if isinstance(chunk.get("usage"), dict) else self._usage
        for choice in (chunk.get("choices") or [])[:1]:
            delta = choice.get("delta") or choice.get("message") or {}
            if delta.get("refusal"):
                raise ModelFailed(DECLINED)
            self._finish = choice.get("finish_reason") or self._finish
            for part in delta.get("tool_calls") or []:
                self._take_call(part)
            if text := self._counted(delta.get("content")):
                self._raw += text
                shown = _without_thoughts(self._raw)
                if new := shown[len(self.text) :]:
                    self.text = shown
                    on_text(new)

    def _take_call(self, part: Any) -> None:
        """By id where there is one, since some servers give every call the index 0."""
        index, id_, function = part.get("index"), self._counted(part.get("id")), part.get("function") or {}
        call = next((one for one in self.calls if one.id == id_), None) if id_ else self._by_index.get(index)
        if not call or (call.name and call.arguments and function.get("name") and not id_):
            self.calls.append(call := ToolCall(id_ or f"call_{len(self.messages)}_{len(self.calls)}"))
        self._by_index[index] = call
        call.name = call.name or self._counted(function.get("name"))
        arguments = function.get("arguments")
        call.arguments += self._counted(json.dumps(arguments) if isinstance(arguments, dict) else arguments)

    def _counted(self, text: str | None) -> str:
        """Fit for Postgres, which holds neither NUL nor half a surrogate pair."""
        text = (text or "").replace("\0", "").encode(errors="replace").decode()
        self._received += len(text)
        if self._received > MOST_CHARACTERS:
            raise ModelFailed(CUT_SHORT)
        return text


def _without_thoughts(text: str) -> str:
    """Some models think aloud first."""
    text = text.lstrip()
    return text.partition("</think>")[2].lstrip() if "<think>".startswith(text[:7]) else text


@lru_cache(64)
def _client(url: str, key: str, timeout: int, guarded: bool) -> Any:
    """Kept, since making one takes longer than a local model's first token. All calls share one loop."""
    import openai

    from connect_site.web.transports import AsyncGuardedTransport

    http = openai.DefaultAsyncHttpxClient(transport=AsyncGuardedTransport()) if guarded else None
    return openai.AsyncOpenAI(
        base_url=url, api_key=key or "none", timeout=timeout, max_retries=0, http_client=http
    )
