"""One question being answered: its setting, and the only way to the workspace."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from assistant.chat.answers import MOST_STEPS, Answer, Setting, Step
from assistant.chat.markdown import links_in, plain
from assistant.chat.planner.wording import Word, Wording
from assistant.chat.records import Record, cut
from assistant.chat.tools.calls import Call, Result

NOT_UNDERSTOOD = "I could not tell what “"


class Unclear(Exception):
    """This way of reading the question does not fit. Another may; if none does, the asker is told this."""


class Stop(Exception):
    """The question was understood and cannot be answered as it stands. The message is Markdown."""

    def __init__(self, text: str, **carry: Any) -> None:
        super().__init__(text)
        self.carry = carry


def not_understood(wording: Wording, words: list[Word]) -> Unclear:
    said = " ".join(dict.fromkeys(wording.as_typed([word]) for word in words))
    return Unclear(f"{NOT_UNDERSTOOD}{plain(cut(said))}” refers to, and would rather not guess.")


@dataclass
class Turn:
    setting: Setting
    step: Step
    carried: dict[str, Any]
    steps: int = 0
    records: dict[str, Record] = field(default_factory=dict)
    customers: set[str] = field(default_factory=set)  # Words of the question that are known to be names.
    spoken_of: dict[str, str] | None = None  # The contact whom the talk around the question names.
    _results: dict[str, Result] = field(default_factory=dict)

    @property
    def today(self) -> date:
        return self.setting.now.date()

    def read(self, question: str) -> Wording:
        names = [*self.setting.members, *self.setting.mailboxes, *self.setting.mailboxes.values()]
        return Wording(
            question, names=" ".join(names).lower().replace("@", " ").split(), customers=self.customers
        )

    def ask(self, tool: str, **arguments: Any) -> dict[str, Any]:
        return self.run(Call(tool, arguments))[0]

    def run(self, *calls: Call) -> list[dict[str, Any]]:
        """One step, without the calls that an earlier reading of the question has made."""
        if new := {repr(call): call for call in calls if repr(call) not in self._results}:
            if self.steps == MOST_STEPS:
                raise Stop("That takes more steps than I may use. Please ask one thing at a time.")
            self.steps += 1
            self._results |= zip(new, self.step(*new.values()), strict=True)
        results = [self._results[repr(call)] for call in calls]
        for result in results:
            if result.error:
                raise Stop(plain(result.error))
            self.records |= result.records
        return [result.data for result in results]

    def label(self, url: str) -> str:
        return self.records[url].label if url in self.records else ""

    def answer(self, *paragraphs: str, unsure: bool = False, **carry: Any) -> Answer:
        """Its sources are the records that it links."""
        text = "\n\n".join(filter(None, paragraphs))
        sources = tuple(self.records[url] for url in dict.fromkeys(links_in(text)) if url in self.records)
        return Answer(text, unsure, sources, carry)
