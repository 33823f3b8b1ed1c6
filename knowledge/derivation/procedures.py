"""Steps that are written as sentences, with no numbers to show that they belong together."""

import re
from collections.abc import Iterator, Sequence

from knowledge.derivation import cues
from knowledge.derivation.sentence import Break, Sentence

_MOST_ASIDES = 4  # Sentences of explanation between two steps.
_FEWEST_STEPS = 3  # Before another set can begin.
_STARTS_OVER = re.compile(r"(?:Go to|Log in|Sign in) ")


def procedures(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int, Sentence | None]]:
    """Where each starts and ends among the sentences, and the words that introduce it."""
    place = done = 0
    lead_in = None
    while place < len(sentences):
        start = place
        if place > done:
            before = sentences[place - 1]
            lead_in = before if before.text.endswith(":") else None
            start -= bool(lead_in)
        purposeful = bool(lead_in and cues.states_purpose(lead_in.text))
        if purposeful or _opens(sentences[place : place + 2], introduced=bool(lead_in)):
            first, done = place, _end(sentences, place)
            yield start, done, lead_in
            place = done
            # Another way to the same end, such as in an app, has the same lead-in.
            again = done < len(sentences) and (
                _starts_over(sentences[done]) or _repeats(sentences, first, done)
            )
            if not again:
                lead_in = None
        else:
            place += 1


def _opens(pair: Sequence[Sentence], *, introduced: bool) -> bool:
    first = pair[0].text
    if not cues.is_step(first) or not any(cues.is_on_screen(sentence.text) for sentence in pair):
        return False
    goes_on = len(pair) > 1 and pair[1].follows is not Break.PARAGRAPH and cues.is_step(pair[1].text)
    return introduced or goes_on or first.endswith(":")


def _end(sentences: Sequence[Sentence], first: int) -> int:
    end = first + 1
    promised = sentences[first].text.endswith(":")  # Whether the line gives the choices within a step.
    for place in range(first + 1, len(sentences)):
        sentence, before = sentences[place], sentences[place - 1]
        announced = before.text.endswith(":")
        if cues.states_purpose(sentence.text) or place - end > _MOST_ASIDES:
            break
        begun = place - first >= _FEWEST_STEPS or _STARTS_OVER.match(sentences[first].text)
        if begun and not announced and (_starts_over(sentence) or _repeats(sentences, first, place)):
            break
        if sentence.follows is not Break.SPACE:
            promised = announced and place == end
        step = cues.is_step(sentence.text)
        if (
            sentence.follows is Break.PARAGRAPH
            and not announced
            and not (step and cues.is_on_screen(sentence.text))
        ):
            break
        if step or promised or (place == end and cues.leans(sentence.text)):
            end = place + 1
    return end


def _repeats(sentences: Sequence[Sentence], first: int, place: int) -> bool:
    """A line that repeats the opening steps gives the same steps for another device."""
    if sentences[place].follows is Break.SPACE or place - first < _FEWEST_STEPS:
        return False
    pairs = zip(sentences[first : first + 2], sentences[place : place + 2], strict=False)
    return any(opening.text == again.text for opening, again in pairs)


def _starts_over(sentence: Sentence) -> bool:
    return sentence.follows is not Break.SPACE and bool(_STARTS_OVER.match(sentence.text))
