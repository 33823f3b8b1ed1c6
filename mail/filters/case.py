from dataclasses import dataclass
from functools import cached_property

from mail.filters.relays import Origin
from mail.filters.rules import Rules
from mail.reading import Letter

_END_CHARACTERS = 4000


@dataclass(frozen=True)
class Case:
    """All that a filter may look at."""

    letter: Letter
    rules: Rules
    origin: Origin
    in_answered_thread: bool

    @property
    def passed_on(self) -> bool:
        return self.origin.relayed or self.origin.forwarded

    @cached_property
    def text(self) -> str:
        """The start and the end of the text, which is where a mail shows its kind."""
        text = self.letter.text.replace("’", "'")
        if len(text) > 2 * _END_CHARACTERS:
            return f"{text[:_END_CHARACTERS]}\n{text[-_END_CHARACTERS:]}"
        return text

    @cached_property
    def words(self) -> str:
        """Subject and text in lower case, without the line breaks that would split a phrase."""
        return " ".join(f"{self.letter.subject}. {self.text}".lower().replace("’", "'").split())
