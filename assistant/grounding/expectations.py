"""What the form of a question says about its answer."""

import re

from connect_site.language.terms import STOP_WORDS, content_words, stem, words

_N = r"(?:\d|\b(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty)\b)"
_DURATION = (
    rf"{_N}[ -]?(?:[a-z]+ )?(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|night|week|fortnight|month|year)s?\b"
    r"|\b(?:same|next|following)[ -](?:\w+ )?day|lifetime|overnight|immediately|straight away|indefinitely"
)
_MOMENT = (
    r"\d ?[ap]\.?m\b|\d:\d\d|\b(?:noon|midday|midnight|morning|evening|"
    r"(?:mon|tues|wednes|thurs|fri|satur|sun|week)days?|weekends?|"
    r"january|february|march|april|june|july|august|september|october|november|december)\b|\d may\b"
)
_LENGTH = (
    r"\d ?(?:[mck]?m\b|(?:centi|milli|kilo)?met(?:re|er)|inch|in\b|ft\b|feet|foot|mile|yard|[\"”]|x ?\d)"
)
_DIMENSIONS = r"\d[^\d]{0,8} (?:x|by) \d|\dx\d"
_WEIGHT = r"\d ?(?:k?g\b|kilo|gram|lbs?\b|pound|oz\b|ounce|ton|stone)"
_MONEY = (
    r"[£$€¥]|\d ?(?:%|p\b|dollars|euros|pounds|[a-z]{2}d\b|eur|gbp)|\bfree\b|no (?:\w+ )?(?:charge|cost|fee)"
)

# The first row whose question pattern fits decides what an answer must hold.
_KINDS = tuple(
    (re.compile(asks), re.compile(holds))
    for asks, holds in (
        (r"how heavy|\bweigh\b|(?:what|max\w*).{0,20}weight|how many (?:kilo|kg|gram|pound|lb)", _WEIGHT),
        (r"how wide|what.{0,25}width", rf"\bwid(?:e|th)|{_DIMENSIONS}"),
        (r"how (?:tall|high)|what.{0,25}height", rf"\b(?:tall|high|height)|{_DIMENSIONS}"),
        (r"how deep|what.{0,25}depth", rf"\b(?:deep|depth)|{_DIMENSIONS}"),
        (r"how thick|dimensions|what.{0,25}(?:length|diameter)", _LENGTH),
        (
            r"how much (?:notice|warning|time)|how many (?:\w+ )?(?:minute|hour|day|week|month|year)",
            _DURATION,
        ),
        (
            r"how (?:long|quickly|soon|fast)|(?:lead|waiting|turnaround) time",
            f"{_DURATION}|{_MOMENT}|{_LENGTH}",
        ),
        (r"what time|(?:what|which) (?:days?|hours|date)|opening (?:hours|times)", f"{_MOMENT}|{_DURATION}"),
        (
            r"how much (?:is|are|for|do you charge)|how much.{0,40}cost|set \w+ back|"
            r"what.{0,20}(?:price|cost|fee)\b",
            _MONEY,
        ),
        (
            r"how old|\bage limit|(?:minimum|what) age|old enough",
            r"\bage[ds]?\b|years old|(?:under|over)[ -]\d",
        ),
        (
            r"how (?:many|far|big|large)|what.{0,15}(?:minimum|maximum|smallest|largest|limit)",
            r"\d|\bno\b|" + _N,
        ),
    )
)
_OPEN = re.compile(r"\b(?:what|whats|which|who|where|why|how)\b|(?:^|, |and )when\b")
_TASK = re.compile(
    r"\bhow (?:do|can|to|should|would|could|i|we)\b|\bwhy\b|\bwhat (?:do|should|can) (?:i|we) do|\bsteps\b"
    r"|\b(?:need|want|trying|unable|like) to (?!know|ask|check|confirm)|\bneed (?:\w+ )?(?:help|assist|guid)"
    r"|\b(?:trouble|problem|issue|error|exception|fail|crash|cannot|can'?t|won'?t|"
    r"(?:is|are|does)(?:n'?t| not))"
)
_FOCUS = re.compile(
    r"\b(?:(?:what|whats|which)(?:'s| is| are)?(?: (?:kind|sort|type) of)?|how (?:many|much)|"
    r"(?:is|are) there|(?:do|does|can|could|will|would) (?:you|it|they)(?: \w+ly| also| still)? "
    r"(?:have|offer|sell|stock|do|provide|accept|take|include|come with|support|run)|tell me)"
    r"(?: (?:the|an?|any|your|my|some))? "
)
_CHATTER_LIST = """
    able actually advise allowed already always anyone anywhere ask best bit bring buy chance check come
    confirm currently even ever exactly find fine general generally get give go going good got happens help
    hi hello idea instead kind know let like long look looking make many maybe mean need normally now often
    ok okay possible put question quick quickly rather really right roughly say see soon sort still sure
    take tell thanks thing think time today typically use usual usually want way well wonder wondering work
"""
_CHATTER = frozenset(map(stem, _CHATTER_LIST.split()))


def fits_kind(question: str, passage: str) -> bool | None:
    """Whether the passage holds the kind of answer asked for, such as a weight. None if any may do."""
    question = question.lower()
    wanted = next((holds for asks, holds in _KINDS if asks.search(question)), None)
    return bool(wanted.search(passage.lower())) if wanted else None


def is_yes_or_no(question: str) -> bool:
    return not _OPEN.search(question.lower())


def is_task(question: str) -> bool:
    """Whether it wants a procedure or a remedy, and not one fact."""
    question = question.lower().replace("’", "'")
    return bool(_TASK.search(question)) and not any(asks.search(question) for asks, _ in _KINDS)


def key_words(question: str) -> list[str]:
    """The words that an answer should take up, without those that only make it a question."""
    return [word for word in dict.fromkeys(content_words(question)) if stem(word) not in _CHATTER]


def focus(question: str) -> list[str]:
    """The thing asked about: "thread count" in "What thread count are the sheets?"."""
    question = question.lower().replace("’", "'")
    found: list[str] = []
    if opening := _FOCUS.search(question):
        for word in words(re.split(r"[,.;:?]", question[opening.end() :])[0])[:3]:
            if word in STOP_WORDS:
                break
            found.append(word)
    return [word for word in found if stem(word) not in _CHATTER]


def names(question: str) -> list[str]:
    """Products, places and codes, as far as capitals and digits show them."""
    found = re.findall(r"(?<=[\w,] )[A-Z][\w-]++(?: \d++\b)?|\b[A-Za-z]++\d\w*+", question)
    return [word for word in words(" ".join(found)) if word not in STOP_WORDS]
