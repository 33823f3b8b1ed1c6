"""Questions that cannot stand alone, because their matter is in another sentence."""

from collections.abc import Iterable
from dataclasses import replace

from assistant.triage.asks import ask_by_wording
from assistant.triage.clauses import without_connectives
from assistant.triage.patterns import any_of
from assistant.triage.reading import Question
from assistant.triage.words import terms

PLEA = any_of(
    r"help|assist\w*|advi[sc]e|(?<!a )guide|ideas?|thoughts|suggestions?|insight",
    r"let (?:me|us) know|get back",
)
HOW_TO = any_of(r"how|where|what (?:else )?(?:do|should|can|is the process|are the steps)")
ALSO = any_of(r"^(?:also|and|separately|another|second(?:ly)?|on top|in addition|plus|one more|unrelated)")
CHECKS = any_of(
    r"(?:is|would|will) (?:that|this|it) "
    r"(?:be )?(?:still )?(?:true|correct|right|allowed|normal|expected|doable|alright|the case|an option|"
    r"covered|supported|work)(?=\W*$|,? or )",
    r"is (?:that|this) something you",
)

# The words with which any fault at all is asked about.
_TROUBLE = terms(
    "happen happening cause causing caused reason root wrong mean missing missed bug defect known error "
    "exception failure message behaviour expected normal proceed further achieve correct overcome avoid "
    "prevent stop past rid seen faced encountered experienced similar resolved solved fixed fixing guide "
    "guidance understand explain complaining options steps troubleshoot debug diagnose tweak occur occurring"
)
_MEASURES = terms("long far")
_MEASURE = any_of(r"how (?:much|many|long|often|soon|far|quickly)|when|where|who|which|what time")
_PRONOUN = any_of(r"it|they|them|him|her|this|that|these|those")
_HOW_TO_DO_IT = any_of(r"^(?:how (?:do|can|should) (?:i|we)|how to|any way to|is there a \w+ (?:to|for))")
_IF_SO = any_of(r"^(?:(?:and|but),? )?(?:if (?:so|yes|not)|in (?:that|which) case)")
_DURATION = any_of(r"lasts?|takes?")
_OPEN = any_of(r"^(?:how|what|why) (?:do|does|should)(?! (?:\S+ ){1,4}(?:cost|weigh|charge))")
_GUESS = any_of(r"^(?:is|can|does|do|should) (?:it|that|they)")
_LEAD_IN = any_of(
    r"(?:wonder\w*|curious|ask|enquire|inquire|know more) about",
    r"(?:not sure|unsure|can't (?:find|see|tell|work out|figure out)|don't know) (?:how|what|where|why)",
)
_KIND_OF_ANSWER = any_of(r"how (?:much|many|long|often|far)|when|where|who|why|which|not|without")


def is_empty(text: str) -> bool:
    """Like "Is that possible?", "How do I fix this?" or "Is it a known bug?"."""
    if ask_by_wording(text):
        return False
    if text.endswith(":") or (CHECKS.search(text) and len(terms(text)) <= 1):
        return True
    return terms(text) <= _TROUBLE and not _MEASURE.search(text)


def needs_a_statement(text: str) -> bool:
    """Like "How do I merge them?" or "Is that right, or do I pay first?", with few words of its own."""
    bare = without_connectives(text)
    does_it = _HOW_TO_DO_IT.match(bare) and _PRONOUN.search(bare) and len(terms(bare)) <= 1
    return bool(does_it or CHECKS.match(bare)) and not ask_by_wording(text)


def joined(questions: Iterable[Question]) -> list[Question]:
    """Each matter once, with its halves together."""
    kept: list[Question] = []
    for question in questions:
        if any(_repeats(question, before) for before in kept):
            continue
        if kept and question.ask is kept[-1].ask and _completes(question, kept[-1]):
            last, rest = kept[-1], f" {question.text}"
            kept[-1] = replace(
                last,
                text=f"{last.text} {question.text}",
                query=last.query + rest,
                bare=last.bare + rest,
                wants_amount=last.wants_amount or question.wants_amount,
            )
        else:
            kept.append(question)
    return kept


def _completes(question: Question, before: Question) -> bool:
    if question.text.lower().startswith("or "):
        return True
    if _IF_SO.match(question.text) and len(terms(question.bare)) <= 1:
        return True
    if question.wants_amount or _DURATION.search(question.bare):
        return False
    if "?" not in before.text and not ALSO.match(question.text):
        introduced = _LEAD_IN.search(before.text) and question.text[:1].isupper()
        guessed = _OPEN.match(before.bare) and _GUESS.match(question.text) and question.text.endswith("?")
        if introduced or guessed:
            return True
    if _MEASURE.match(before.bare) and (_MEASURE.match(question.bare) or HOW_TO.match(question.bare)):
        return False  # Two kinds of answer, which seldom stand in one place.
    points_back = _PRONOUN.search(question.bare) or len(question.bare.split()) <= 2
    return is_empty(question.bare) or bool(points_back and terms(question.bare) <= _MEASURES)


def _repeats(question: Question, before: Question) -> bool:
    def wanted(asked: Question) -> tuple[object, set[str]]:
        return asked.ask, set(_KIND_OF_ANSWER.findall(asked.bare.lower()))

    about = terms(question.bare)
    same_matter = about <= terms(before.bare) if about else question.bare == before.bare
    return same_matter and wanted(question) == wanted(before)
