"""Which contact or thread a question about one record means: named, pointed at or picked out."""

from assistant.chat.markdown import plain
from assistant.chat.planner import aspects, likeness, subjects
from assistant.chat.planner import vocabulary as words
from assistant.chat.planner.spelling import is_english
from assistant.chat.planner.subjects import DROPPED, Subject
from assistant.chat.planner.turn import Stop, Turn, Unclear, not_understood
from assistant.chat.planner.wording import Word, Wording, phrase, table

POINTS = phrase(
    """
        this|that|it|its|she|her|he|him|his|they|them|their|here|
        the (?:customer|contact|thread|draft|reply|sender|mail|email|message)
    """
)
_POINTS_AT_ONE = phrase("this|she|her|he|him|his|(?:was|is|did) (?:not )?(?:it|that)")
_A_PERSON = phrase("she|her|he|him|his")
PLURALS = phrase(
    """
        drafts|mails|emails|messages|threads|things|replies|escalations|holds|ones|those|these|all|anything|
        any|everything|people|customers|leads|contacts|clients|who|anyone
    """
)
EVERYONE = phrase("workspace|everyone|everybody|general(?:ly)?|global|rows?|entries|wide|in memory|all")
_PLURALS_OF_MAIL = phrase("drafts|mails|emails|messages|threads|replies|escalations|customers|people")
# Words that leave no doubt of what is asked.
_PLAIN = table({
    "why": """
        held|hold~|hold ?up|stuck|escalate~|escalation|blocked|flagged|review|queue|(?:go|gone|went) out|
        to (?:a person|a human|us|me)|automatically|pending|waiting|(?:a|any) (?:reply|answer|response)
    """,
    "promised": "promise~|commit~|committed|commitments?|owe~|follow ups?",
    "memory": "memory|memories|(?:we|you|connect) remember|remembered|standing|directives?",
    "summary": "summary|summarise|summarize|recap|run ?down|low ?down|overview|brief me|up to speed",
})  # fmt: skip
MOST_THREADS = 3
MOST_UNKNOWN = 3


def implied_subjects(turn: Turn, wording: Wording, asked: list[str], aside: list[Word]) -> list[Subject]:
    points = wording.has(POINTS)
    if not asked and not wording.has(phrase("what is this|who is this")):
        raise Unclear("")
    if contact := subjects.find_contact(turn, aside, wording.question).contact:
        return [contact]
    if wording.has(_A_PERSON) and (strangers := [word for word in aside if not is_english(word.text)]):
        raise Stop(f"I found no contact for “{plain(wording.as_typed(strangers[:1]))}”.")
    bare = len(wording.words) <= 3 and not points
    subject = subjects.in_view(turn, previous_first=bare)
    if asked == ["memory"] and not (points and subject) and (not subject or wording.has(EVERYONE)):
        if wording.has(phrase("she|her|he|him|his|them|their|this \\w+")):
            raise Stop("Who do you mean? Give a name, or open or pin their record.")
        return []
    listed = (
        turn.carried.get("query")
        and len(turn.carried.get("rows", ())) != 1
        and not turn.carried.get("subject")
    )
    if (wording.has(PLURALS) and not (points and subject) and not wording.has(phrase("^who"))) or (
        listed and (bare or not subject or wording.has(phrase("(?:are|were) they|those|these")))
    ):
        raise Unclear("")
    if not subject:
        doubt = Stop if wording.has(_POINTS_AT_ONE) else Unclear
        raise doubt("Which contact or thread do you mean? Give a name, or open or pin the record.")
    return [subject]


def named_subjects(turn: Turn, wording: Wording, aspect: str, is_mail: bool) -> list[Subject]:
    left = wording.left
    if any(words.NEGATION.fullmatch(word.text) for word in left):
        raise not_understood(wording, left)
    if wording.has(aspects.DROPPED) and (
        dropped := [one for one in subjects.find_mail(turn, left) if one.kind == DROPPED]
    ):
        return dropped[:MOST_THREADS]
    named = subjects.find_contact(turn, left, wording.question)
    if named.contact and not named.rest:
        return [named.contact]
    if named.contact:
        if found := subjects.find_mail(turn, named.rest, named.contact):
            return [named.contact] if aspect in aspects.OF_A_CONTACT else found[:MOST_THREADS]
        before = wording.words[: wording.words.index(named.rest[0])]
        if aspect in ("promised", "why") and any(word.text == "about" for word in before):
            # The answer names each promise or thread, so the asker sees if it is not there.
            return [named.contact]
        raise not_understood(wording, named.rest)
    capitals = all(
        wording.question[word.start].isupper() or word.possessive or "@" in word.text for word in left
    )
    if not (is_mail or (capitals and aspect not in aspects.OF_A_CONTACT)) or (
        wording.has(PLURALS) and not wording.has(phrase("^who (?:is|owns)"))
    ):
        raise not_understood(wording, left)
    found = subjects.find_mail(turn, left)
    if not found:
        raise Unclear(f"I found no contact or thread for “{plain(wording.as_typed(left))}”.")
    if len(found) > 1:
        choices = "\n".join(f"- {one.linked}" for one in found)
        raise Stop(
            f"More than one thread fits. Which do you mean?\n\n{choices}",
            rows=[vars(one) for one in found],
            aspects=[aspect],
            choosing=True,
        )
    return found


def despite_the_rest(turn: Turn, wording: Wording, aspect: str) -> Subject | None:
    """Whom a plain question is about, though a few of its words are unknown. The answer names its subject."""
    named = subjects.find_contact(turn, wording.left, wording.question)
    subject = named.contact or (subjects.in_view(turn) if wording.has(POINTS) else None)
    if not subject or len(named.rest) > MOST_UNKNOWN or wording.peek(words.NEGATION):
        return None
    if not named.contact and (
        wording.has(_PLURALS_OF_MAIL)
        or any(
            not is_english(word.text) or subjects.stands_out(word, wording.question) for word in named.rest
        )
    ):
        return None
    if aspect in _PLAIN and wording.has(_PLAIN[aspect]):
        return subject
    name = [word for word in wording.left if word not in named.rest]
    return subject if likeness.aspect_of(wording, name) == aspect else None
