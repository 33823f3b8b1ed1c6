"""The Test button: one small, metered call, made the way that a draft's is."""

import time

from django.template.loader import render_to_string
from pydantic import BaseModel

from connect_site.ai.chat import ModelFailed, chat_for
from connect_site.workspaces.models import Workspace

# Words in a failure, and what a manager can do about it.
FIXES = {
    "API key": "Type the key again.",
    "not found": "Check the model's name, and that the address ends in /v1.",
    "reached": "Check the address, and that the server is running.",
    "did not answer": "It may still be loading. Try again, or choose a smaller model.",
    "over its limit": "Check your plan with the provider.",
    "budget": "Raise the monthly AI budget.",
    "no sense": "Check that the address is an OpenAI-compatible endpoint, and that the model can write JSON.",
}


class Echo(BaseModel):
    word: str


def probe(workspace: Workspace) -> str:
    """Says that the model works, or raises `ModelFailed` with the cause and the fix."""
    if not (chat := chat_for(workspace)):
        raise ModelFailed("No chat model is named, so there is nothing to test. The built-in writer drafts.")
    started = time.monotonic()
    try:
        chat.ask("test", render_to_string("admin/ai/test_prompt.txt"), {"word": "ready"}, Echo)
    except ModelFailed as failure:
        fix = next((fix for words, fix in FIXES.items() if words in str(failure)), "")
        raise ModelFailed(f"{failure}. {fix}".strip()) from failure
    return f"The test passed: {chat.model} answered in {time.monotonic() - started:.1f} s."
