import json
import re
import time
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from assistant.chat import conversations, endings
from assistant.chat.records import Asker
from assistant.models import Turn
from connect_site.ai import encoders
from connect_site.errors import Refused
from connect_site.workspaces.commands import add_workspace_option, for_a_terminal, workspace_named
from connect_site.workspaces.models import Role
from connect_site.workspaces.pages import public_url


class Command(BaseCommand):
    help = "Ask the Assistant about a workspace, with a manager's rights."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("question", nargs="+")
        add_workspace_option(parser)
        parser.add_argument("--json", action="store_true", help="print {answer, tools, sources}")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stderr.style_func = None
        asker = Asker(workspace_named(options["workspace"]), None, Role.MANAGER)
        encoders.download()
        try:
            turn = conversations.ask(asker, conversations.start(asker), " ".join(options["question"]))
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
        _wait_for(turn)
        parts = [turn.answer, *turn.notes]
        if turn.proposals.exists():
            parts.append("Nothing was changed. To confirm a change, ask on the Assistant's page.")
        answer = "\n\n".join(filter(None, parts))
        sources = [public_url(source["url"]) for source in turn.sources]
        if options["json"]:
            tools = [call["tool"] for step in turn.steps for call in step["calls"]]
            self.stdout.write(json.dumps({"answer": answer, "tools": tools, "sources": sources}))
        else:
            listed = [
                f"  {source['label']}: {url}" for source, url in zip(turn.sources, sources, strict=True)
            ]
            self.stdout.write(
                _plain("\n".join([answer, "", "Sources:" if listed else "No sources.", *listed]))
            )
        if turn.status != Turn.Status.DONE:
            raise CommandError(turn.status_line)
        self.stderr.write(turn.status_line)


def _wait_for(turn: Turn) -> None:
    while turn.running:
        try:
            time.sleep(0.05)
        except KeyboardInterrupt:
            conversations.stop(turn)
        endings.end_if_abandoned(turn)
        turn.refresh_from_db()


def _plain(markdown: str) -> str:
    """Without link targets or escapes."""
    text = re.sub(r"\[((?:\\.|[^\]\\])*)\]\([^)\s]*\)", r"\1", markdown)
    return for_a_terminal(re.sub(r"\\([^\w\s]|_)", r"\1", text))
