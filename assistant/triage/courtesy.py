"""Mail that asks nothing and reports nothing. A mistake here loses a customer's mail, so doubt says no."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto

from assistant.triage.asks import ask_by_wording
from assistant.triage.classifier import Label, Scores
from assistant.triage.clauses import Clause, Mood
from assistant.triage.layout import SIGN_OFF
from assistant.triage.patterns import any_of
from assistant.triage.words import terms

THANKS_WITHIN = 0.15  # Of the best label, for a pleasant remark that reads a little like background.
SOCIAL_LEAD = 0.15
BRIEF = 3  # Terms.


class Courtesy(Enum):
    THANKS = auto()  # Needs no reply.
    GREETING = auto()  # Or a confirmation. A courteous reply will do.


_MORE_TO_IT = any_of(
    r"but|however|although|though|except|unfortunately|still|yet|instead|only (?:thing|issue|problem)",
    r"by the way",
    r"(?:did|does|is|was|has|have|wo|ca|could)(?:n't| not) (?!wait|be happier|thank|need)\w+|cannot|wrong",
    r"missing|broken",
    r"(?:i|we)(?:'ll| will) (?:take|have|go (?:with|for)) (?!a look|a go|a think|it from)\w+",
    r"(?:i|we)(?:'ve| have)? (?:now |just )?(?:moved|changed|sent|posted|paid|returned|cancel+ed|signed)",
    r"attached|enclosed|in advance|(?<!if )(?:i|we)(?:'d| would)? (?:need|want|like)(?! to (?:say|thank))",
    r"yes,? please|go ahead\W*$",
)
_PASSES_ON_THANKS = any_of(r"(?:thank|pass (?:on|along|my|our)|give (?:my|our) (?:thanks|regards|best))")
_CONFIRMS = any_of(r"^yes|^yep|confirm(?:ed|ing)?|see you|(?:works|suits|is fine|is good) (?:for )?(?:me|us)")
_FRIENDLY = any_of(
    r"thank\w*|thx|ta|cheers|grateful|appreciat\w+|great|good|best|well|love\w*|happy|merry|pleased|glad",
    r"delight\w+|thrilled|perfect\w*|brilliant\w*|excellent|wonderful\w*|fantastic|superb|beautiful\w*|nice",
    r"sorted|fixed|solved|work(?:s|ed|ing)|safely|helpful|kind|noted|understood|greetings|wish\w*",
)
_WANTS_HELP = any_of(
    r"help|advi[sc]e|questions?|enquiry|ideas?|let (?:me|us) know|get back|hearing from|reply"
)


def courtesy_of(
    clauses: Sequence[Clause], heading: Sequence[Clause], closing: Sequence[str], scores: Mapping[str, Scores]
) -> Courtesy | None:
    labels = [_label(clause, scores) for clause in clauses]
    titles = [_label(clause, scores) for clause in heading]
    signed_off = any(SIGN_OFF.match(line) for line in closing)
    # With little in the body, the subject may be the whole message.
    if None in titles and (sum(len(clause.text.split()) for clause in clauses) < 6 or _asks(heading)):
        return None
    if None in labels:
        return None
    # A fault in unusual words can resemble praise, so a mail of any length must sound friendly too.
    said = " ".join(clause.text for clause in clauses)
    if len(terms(said)) > BRIEF and not (signed_off or _FRIENDLY.search(said) or _CONFIRMS.search(said)):
        return None
    if any(_CONFIRMS.search(clause.text) for clause in clauses):
        return Courtesy.GREETING
    if Label.THANKS in labels or (not clauses and (signed_off or Label.THANKS in titles)):
        return Courtesy.THANKS
    return Courtesy.GREETING


def _asks(clauses: Sequence[Clause]) -> bool:
    return any(clause.mood is not Mood.STATEMENT or ask_by_wording(clause.text) for clause in clauses)


def _label(clause: Clause, scores: Mapping[str, Scores]) -> Label | None:
    score = scores.get(clause.text)
    if score is None or _MORE_TO_IT.search(clause.text) or ask_by_wording(clause.text):
        return None
    if score.best is Label.SOCIAL and not _WANTS_HELP.search(clause.text):
        brief = len(terms(clause.text)) <= (0 if clause.mood is Mood.QUESTION else 2)
        return Label.SOCIAL if brief or score.lead(Label.SOCIAL) > SOCIAL_LEAD else None
    if clause.mood is Mood.QUESTION or (
        clause.mood is Mood.REQUEST and not _PASSES_ON_THANKS.search(clause.text)
    ):
        return None
    if _CONFIRMS.search(clause.text) and len(terms(clause.text)) <= 2:
        return Label.THANKS
    near = score.best is Label.STORY and score.lead(Label.THANKS) > -THANKS_WITHIN
    return Label.THANKS if score.best is Label.THANKS or near else None
