"""Reads a question as a count, a list or a grouping. A word that no slot takes makes it unclear."""

from assistant.chat.planner import slots, subjects
from assistant.chat.planner import vocabulary as words
from assistant.chat.planner.meaning import ROWS, WHO, Query, settle
from assistant.chat.planner.periods import number, take_period
from assistant.chat.planner.qualifiers import QUALIFIERS
from assistant.chat.planner.turn import Turn, Unclear, not_understood
from assistant.chat.planner.wording import Word, Wording, phrase
from connect_site.language.terms import terms

MOST_ROWS = 20
_WORDY_NOUNS = ("usage", "gaps", "disagreements", "restrictions")  # Their wordings hold qualifiers' words.
_MAIL_NOUNS = ("drafts", "threads", "mail", "replies")
_NO_GROUPING = phrase(
    "(?:answered|sent|handled|to|dropped|caught|out|filtered) by (?:the )?(?:staff|person|agent|filters?)"
)
_ASKS_FOR_GROUPS = {
    name: phrase(f"""
        (?:which|what|what are the|
        (?P<keep>{words.MOST.pattern}(?: \\w+)??)) (?:{words.GROUPS[name]})(?! _ (?:is|was))
    """)
    for name in ("mailbox", "reason", "day", "week", "month", "model", "purpose", "channel", "tag")
}  # fmt: skip
_TAG = phrase("(?:tagged(?: as| with)?|with the tag) (?P<tag>\\w+)")
_THIS = phrase("this (?!week|month|year|morning)\\w+|this$|here|(?:to|with|from) (?:her|him|them)")
_WE_DO = phrase("(?:do|did|have) we")
_STAFF = phrase("staff|team|of us|colleagues?|replies|answer~")
_SEVERAL_PEOPLE = phrase("customers|contacts|leads|clients")
# Mail received includes dropped mail anyway.
_EVEN_DROPPED = phrase("""
    (?:including|incl|counting) (?:the |any )?(?:filtered|dropped|spam|junk)(?: ones| out)?
""")
_ONE_BY_ONE = phrase("(?P<each>mailbox|inbox|person|month)(?= by (?P=each))")
_OR = phrase("(?<=_ )or(?= _)")
_GOINGS_ON = phrase("happen~|busy|miss|activity|going on|went on|how (?:did|are) we (?:do|doing)")
_PLURAL = phrase("(?!this|was|has|is|does|us|its|his|status)[a-z]+s|few|people|are|were")
_EVERYONE = phrase("all|everyone|anyone|who|total|overall|overdue|late|which|how many|list|our")
_WHY = phrase("why|how come|what for")


def read(turn: Turn, wording: Wording, earlier_noun: str = "") -> Query:
    query = Query()
    ahead = bool(wording.has(words.NOUNS["follow_ups"]) or wording.has(QUALIFIERS["due"].pattern))
    ahead = ahead or earlier_noun == "follow_ups"
    query.period = take_period(wording, turn.today, ahead=ahead)
    if query.period and (second := take_period(wording, turn.today, ahead=ahead)):
        if not (wording.take(words.VERSUS) or wording.take(phrase("and|than|or"))):
            raise Unclear("I could not tell which period you mean.")
        wording.take_all(phrase("more|fewer|less|busier|compare~|up or down"))
        query.versus = second
    query.group = "mailbox" if slots.take_mailbox_pair(wording, turn) else ""
    query.mailbox = slots.take_mailbox(wording, turn)
    if not wording.peek(words.NEGATION):
        wording.take(_EVEN_DROPPED)
    aside = slots.take_chat(wording)
    if tagged := wording.take(_TAG):
        query.tag = wording.within(tagged, "tag")[0].typed
    topic = slots.take_topic(wording)
    query.member = "me" if slots.take_me(wording) else ""
    _take_kind(wording, query)
    _take_shape(wording, query)
    points = wording.take_all(words.POINTS_AT_ONE)
    _take_people(wording, query)
    _take_the_harmless(wording, query, earlier_noun)
    query.member = query.member or slots.take_member(wording, turn)
    _take_names(turn, wording, query, topic)
    if not query.subject and _about_the_customer_in_view(turn, wording, query):
        points = True
    if query.member not in ("", "me") and not wording.has(_THIS):
        points = False  # In "what has Sam got on his plate?", he is Sam.
    if points and not query.subject:
        query.subject = subjects.find_contact(turn, aside, wording.question).contact or subjects.in_view(turn)
        if not query.subject:
            raise Unclear("Who do you mean? Give a name, or open or pin their record.")
        if query.subject.kind == "Thread" and not wording.has(
            phrase(f"(?:this|that) (?:{words.THREAD}|one)|this$|here")
        ):
            query.subject = subjects.contact_of(turn, query.subject)
    settle(wording, query)
    return query


def _about_the_customer_in_view(turn: Turn, wording: Wording, query: Query) -> bool:
    """With a customer open, "when was the last call?" and "any follow-ups?" are about them."""
    subject = subjects.in_view(turn)
    if not subject or subject.kind not in ("Contact", "Thread") or query.noun not in ("calls", "follow_ups"):
        return False
    wider = query.period or query.member or query.group or query.mailbox or wording.has(_EVERYONE)
    return not wider and bool(turn.setting.pin or turn.setting.screen or turn.carried.get("aspects"))


def _take_kind(wording: Wording, query: Query) -> None:
    wording.take(_ONE_BY_ONE)
    if not wording.peek(_NO_GROUPING):
        query.group = wording.choose(words.GROUPED_BY) or query.group
    query.group = query.group or wording.choose(_ASKS_FOR_GROUPS) or ""
    query.noun = wording.choose({noun: words.NOUNS[noun] for noun in _WORDY_NOUNS}) or ""
    if not query.noun and query.group in ("model", "purpose") and wording.has(words.ITS_OWN["usage"]):
        query.noun = "usage"
    for name, qualifier in QUALIFIERS.items():
        while ("usage" in qualifier.places) == (query.noun == "usage") and (
            found := wording.take(qualifier.pattern)
        ):
            query.qualifiers[name] = not found["not"]
    if len(query.qualifiers) > 1 and wording.peek(_OR) and _alternatives(query):
        wording.take_all(_OR)
    if len(query.qualifiers) == 2 and wording.peek(words.VERSUS) and (key := _alternatives(query)):
        wording.take(words.VERSUS)
        query.group = key
    wording.take(phrase(f"(?:e ?mail|mail|message)(?= {words.THREAD}| drafts?)"))
    found_nouns = {noun: found for noun, pattern in words.NOUNS.items() if (found := wording.peek(pattern))}
    if found_nouns and not query.noun:
        query.noun = next(iter(found_nouns))
        if query.noun in _MAIL_NOUNS:
            query.noun = min(found_nouns, key=lambda noun: found_nouns[noun].start())
        wording.take_all(words.NOUNS[query.noun])


def _alternatives(query: Query) -> str:
    """The field of which two qualifiers are values, as "urgent" and "high" are of priority."""
    filters = [next(iter(QUALIFIERS[name].places.values())) for name in query.qualifiers]
    keys = [list(where)[-1] if "trigger" in where else next(iter(where), "") for where in filters]
    return next((key for key in keys if key and keys.count(key) > 1), "")


def _take_shape(wording: Wording, query: Query) -> None:
    query.shape = wording.choose(words.SHAPES) or ""
    if wording.has(phrase("most overdue")) and wording.take(words.MOST):
        query.shape = "oldest"
    if query.shape == "oldest":
        wording.take(phrase("how (?:long|old)"))
    query.extreme = wording.choose({"most": words.MOST, "fewest": words.FEWEST}) or ""
    if query.shape in ("newest", "oldest", "recent") or query.extreme:
        found = wording.take(words.HOW_MANY_ROWS)
        if found and found[0] != "one":
            query.limit = min(number(found[0]), MOST_ROWS)
        elif not query.extreme:
            query.limit = 5 if query.shape == "recent" or _says_several(wording) else 1
    wording.take(phrase("few|several|couple"))
    if (wording.take(words.BREAKDOWN) or query.extreme) and not query.group and query.noun != "gaps":
        query.group = wording.choose(words.GROUP_NAMES) or ("contact" if wording.has(WHO) else "kind")
        if query.group == "owner" and _asks_which_customer(wording, query):
            query.group = "contact"
    elif wording.take(_WHY) or (not query.group and wording.take(words.GROUP_NAMES["reason"])):
        query.group = "" if query.shape in ("list", "newest", "oldest") else query.group or "kind"


def _asks_which_customer(wording: Wording, query: Query) -> bool:
    """ "Who writes the most?" is about customers, and "who logs the most calls?" about staff."""
    theirs = query.noun == "mail" or {"received", "negative"} & set(query.qualifiers) or wording.has(_WE_DO)
    return bool(theirs and wording.has(WHO) and not wording.has(slots.OWNS) and not wording.has(_STAFF))


def _says_several(wording: Wording) -> bool:
    return bool(wording.has(_SEVERAL_PEOPLE)) or any(
        _PLURAL.fullmatch(word.text) for word in wording.words if word.taken or word.text == "few"
    )


def _take_people(wording: Wording, query: Query) -> None:
    counted = wording.peek(
        phrase(f"_ (?:different |distinct |unique |new |of our )?(?:{words.PEOPLE})(?! _)")
    )
    leads = wording.has(
        phrase(
            f"""
                (?:how many|number of) (?:different |distinct |
                unique )?(?:{words.PEOPLE})(?! (?:{words.MAIL}|{words.THREAD}|calls))
            """
        )
    )
    people = wording.take_all(phrase(f"(?:different |distinct |unique )?(?:{words.PEOPLE})"))
    anyone = wording.take_all(words.PERSONS)
    about_contacts = all("contacts" in QUALIFIERS[name].places for name in query.qualifiers)
    if (
        (people or (anyone and query.qualifiers))
        and not query.noun
        and about_contacts
        and "received" not in query.qualifiers
    ):
        query.noun = "" if query.group in ("contact", "owner") else "contacts"
        wording.take(phrase("new"))
    query.of_people = bool(leads or (counted and not query.noun)) and query.noun not in (
        "contacts",
        "restrictions",
    )


def _take_the_harmless(wording: Wording, query: Query, earlier_noun: str) -> None:
    if wording.take_all(slots.OWNS) and not query.noun and not query.qualifiers:
        query.noun = "" if earlier_noun else "threads"
    if not query.noun and not query.qualifiers and query.period and wording.take(_GOINGS_ON):
        query.noun, query.group = "mail", query.group or ("" if wording.has(phrase("busy")) else "state")
    if not (query.noun or query.qualifiers or earlier_noun):
        latest = query.shape in ("newest", "recent") and (query.mailbox or wording.has(phrase("from|inbox")))
        if query.extreme or latest or (query.period and (query.mailbox or wording.has(phrase("got|get")))):
            query.noun = "mail"
        elif query.mailbox and not query.period and wording.has(ROWS):
            query.qualifiers["needs_person"] = True
    noun = query.noun or earlier_noun
    if noun == "usage":
        calls = wording.has(
            phrase("(?:how many|number of|count)(?: \\w+){0,3} (?:calls|requests|times)|how often")
        )
        query.measure = "tokens" if wording.has(phrase("tokens?")) else "count" if calls else ""
    places = words.PLACES.get(noun) or (
        [noun] if noun else [next(iter(QUALIFIERS[name].places)) for name in query.qualifiers]
    )
    for place in places:
        if place in words.ITS_OWN:
            wording.take_all(words.ITS_OWN[place])
    if noun == "mail":
        wording.take(phrase("thread|conversation"))
    if noun in ("drafts", "replies"):
        wording.take(words.NOUNS["mail"])
    if not noun or noun in _MAIL_NOUNS:
        wording.take(phrase("inbox|reply|answers|say|said"))
    wording.take_all(words.FILLER)


def _take_names(turn: Turn, wording: Wording, query: Query, topic: list[Word]) -> None:
    if any(words.NEGATION.fullmatch(word.text) for word in wording.left):
        raise not_understood(wording, wording.left)
    named = subjects.find_contact(turn, wording.left, wording.question)
    query.subject = named.contact
    if topic and not named.contact:
        about = subjects.find_contact(turn, topic, wording.question)
        if about.contact and not about.rest:
            query.subject, topic = about.contact, []
    if named.rest and (topic or not _names_mail(turn, wording, named.rest)):
        raise not_understood(wording, named.rest)
    query.topic = " ".join(word.typed for word in topic or named.rest)


def _names_mail(turn: Turn, wording: Wording, rest: list[Word]) -> bool:
    """As in "the delivery mails" or "mail from Tillpoint": a subject or a sender has these words."""
    first, last = (wording.words.index(word) for word in (rest[0], rest[-1]))
    after = " ".join(word.text for word in wording.words[last + 1 : last + 2])
    placed = (
        any(words.NOUNS[noun].fullmatch(after) for noun in _MAIL_NOUNS)
        or wording.words[first - 1].text == "from"
    )
    if not placed or last - first >= len(rest):
        return False
    wanted = set(terms(" ".join(word.typed for word in rest)))
    return bool(wanted) and any(wanted <= set(terms(mail.name)) for mail in subjects.find_mail(turn, rest))
