"""What a person's reply says that knowledge does not: new answers, and corrections to Facts."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from django.db.models import QuerySet

from autonomy.offers import general
from autonomy.offers.corrections import Correction, correction
from autonomy.offers.details import Parties
from autonomy.offers.one_case import may_be_one_case, raises_a_case
from autonomy.terms import Verdict
from autonomy.tracing import trace
from autonomy.tracing.wording import LIST_MARKER, Wording
from connect_site.ai.encoders import rerank
from connect_site.language.detection import language_of
from connect_site.language.sentences import split_sentences
from knowledge.derivation.cues import LEANS_ON_QUESTION, leans
from knowledge.models import Fact
from knowledge.search import by_meaning
from knowledge.vectors import probes
from mail.reading.signatures import is_sign_off

LONGEST_REPLY = 20_000
MOST_SENTENCES = 30  # Each is searched for and traced.
NEAREST = 3
FITS = -7.0  # The reranker's logit from which a passage speaks to a question. Unrelated ones get about -11.
FITS_WELL = 0.0
WRAPPED = 55  # A line this long that stops in mid-sentence was broken by a mail program.

_POSTSCRIPT = re.compile(r"p\.? ?s\b", re.I)
_BARE_ANSWER = re.compile(r"(?:yes|no|we (?:do|don't|do not|can|can't|cannot)[.,!]|you can[.,!])(?!\w)", re.I)


@dataclass
class Lesson:
    """Sentences that belong together, and the customer's question that they answer, if any."""

    sentences: list[str]
    asked: str = ""

    @property
    def text(self) -> str:
        return "".join(("\n" if LIST_MARKER.match(one) else " ") + one for one in self.sentences).strip()


@dataclass
class Learnable:
    lessons: list[Lesson] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)


@dataclass
class _Passage:
    """A sentence, with those that need it to make sense."""

    paragraph: int
    sentences: list[str]
    opens_reply: bool
    after_a_cut: bool  # The sentence before it was left out.


def learnable(
    reply: str,
    parties: Parties,
    questions: Sequence[str],
    scope: QuerySet[Fact],
    *,
    cited: Sequence[Fact] = (),
    not_new: Collection[str] = (),
) -> Learnable:
    """`not_new` are sentences that the person did not write, or that are known to be supported."""
    found = Learnable()
    if language_of(reply) != "en":  # We could not tell the customer's details from the rest.
        return found
    passages = list(_passages(reply, parties))
    said = [sentence for passage in passages for sentence in passage.sentences]
    old = {general.statement(sentence, parties) for sentence in not_new}
    if set(said) <= old:
        return found
    near = (by_meaning(scope, probe).defer("embedding", "words")[:NEAREST] for probe in probes(said))
    facts = list(dict.fromkeys([*cited, *(fact for some in near for fact in some)]))
    traced = trace(said, [fact.statement for fact in facts], customer_text=parties.wrote)
    new = {one.text for one in traced if one.verdict == Verdict.UNSUPPORTED} - old
    kept = []
    for passage in passages:
        for sentence in [one for one in passage.sentences if one in new]:
            if change := correction(sentence, facts, cited=cited, said=said, asked=" ".join(questions)):
                found.corrections.append(change)
                new.discard(sentence)
        # "Yes." alone is news only as the answer to a question that knowledge does not answer.
        if any(one in new and not _BARE_ANSWER.fullmatch(one) for one in passage.sentences) or (
            set(said) <= new and len(said) == len(passage.sentences)
        ):
            kept.append(passage)
    found.lessons = _by_question(kept, questions, parties)
    return found


def _passages(reply: str, parties: Parties) -> Iterator[_Passage]:
    """A sentence that leans on one that was left out goes with it."""
    passage, broken, count = None, False, 0
    for number, sentence in _sentences(reply):
        text = general.statement(sentence, parties)
        if not text:
            broken = broken or not general.is_courtesy(sentence, parties)
            continue
        listed = LIST_MARKER.match(text)
        follows = passage and (listed or leans(text) or _is_incomplete(passage.sentences[-1]))
        if (count := count + 1) > MOST_SENTENCES:
            break
        if follows and text.startswith("The ") and not listed and raises_a_case(parties.wrote):
            follows = False  # "The other is…" may go back to their case, so it is judged alone.
        if broken and (leans(text) or listed or _BARE_ANSWER.match(text)):
            if listed and passage and LIST_MARKER.match(passage.sentences[-1]):
                passage = None  # Steps with one missing would mislead.
            continue
        if passage and follows and not broken:
            passage.sentences.append(text)
            continue
        if passage and not passage.sentences[-1].endswith(":"):
            yield passage
        passage, broken = _Passage(number, [text], opens_reply=count == 1, after_a_cut=broken), False
    if passage and not passage.sentences[-1].endswith(":"):
        yield passage


def _is_incomplete(sentence: str) -> bool:
    return sentence.endswith(":") or bool(_BARE_ANSWER.match(sentence) and not Wording(sentence).terms)


def _sentences(reply: str) -> Iterator[tuple[int, str]]:
    """With the number of each one's paragraph, and without the lines that sign the mail."""
    signed = False
    for number, paragraph in enumerate(re.split(r"\n\s*\n", reply[:LONGEST_REPLY].strip())):
        for line in _unwrapped(paragraph):
            closes = line == "--" or (is_sign_off(line) and number > 0 and not line.endswith((".", "!")))
            signed = (signed or closes) and not _POSTSCRIPT.match(line)
            label = (
                len(line.split()) < 5 and not line.endswith((".", "!", ":")) and not re.search(r"\d", line)
            )
            if not signed and not line.startswith(">") and (LIST_MARKER.match(line) or not label):
                yield from ((number, sentence) for sentence in split_sentences(line))


def _unwrapped(paragraph: str) -> list[str]:
    lines: list[str] = []
    for line in map(str.strip, paragraph.splitlines()):
        if (
            lines
            and len(lines[-1]) >= WRAPPED
            and lines[-1][-1] not in ".!?:"
            and not LIST_MARKER.match(line)
        ):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return lines


def _by_question(passages: Sequence[_Passage], questions: Sequence[str], parties: Parties) -> list[Lesson]:
    lessons: dict[str, Lesson] = {}
    texts = [" ".join(passage.sentences) for passage in passages]
    scores = {question: rerank(question, texts) for question in questions}
    asked, paragraph = "", -1
    for index, passage in enumerate(passages):
        best = max(questions, key=lambda question: scores[question][index], default="")
        first = passage.sentences[0]
        direct = passage.opens_reply and len(questions) == 1 and LEANS_ON_QUESTION.match(first)
        if best and (direct or scores[best][index] >= FITS):
            asked = best
        elif passage.paragraph != paragraph:
            asked = ""
        paragraph = passage.paragraph
        answers = bool(asked and general.question(asked, parties))
        in_doubt = passage.after_a_cut or raises_a_case(parties.wrote)
        if in_doubt and may_be_one_case(first) and not (answers and scores[asked][index] >= FITS_WELL):
            continue
        if not answers:
            first = re.sub(r"^(?:Yes|No), (\w)", lambda match: match[1].upper(), first)
            if leans(first) or _BARE_ANSWER.match(first) or len(first.split()) < 3:
                continue
        lessons.setdefault(asked, Lesson([], asked)).sentences += [first, *passage.sentences[1:]]
    return list(lessons.values())
