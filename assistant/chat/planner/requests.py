"""Requests for one of the six changes. They are only proposed, in the asker's own words."""

import re
from typing import Any

from assistant.chat.answers import Answer
from assistant.chat.markdown import plain
from assistant.chat.planner import slots, subjects
from assistant.chat.planner.aspects import MAIL_NOUN
from assistant.chat.planner.periods import take_period
from assistant.chat.planner.subjects import Subject
from assistant.chat.planner.talk import PLEASE
from assistant.chat.planner.turn import Stop, Turn, Unclear
from assistant.chat.planner.vocabulary import FILLER, PEOPLE
from assistant.chat.planner.wording import Word, Wording, phrase
from assistant.chat.tools.calls import Call
from mail.terms import NEED_A_PERSON

_ADD = """
    (?:add|create|make|set(?: up)?|schedule|log|put(?: in)?|save|record|store|
    new)(?: me)?(?: (?:a|an|this|the))?(?: new)?
"""
_KNOWLEDGE = "(?:to|in|into) (?:the |our )?(?:knowledge(?: base)?|facts)"
_LEAD = "(?P<lead>new|contacted|qualified|active(?: client| customer)?|client|lost|closed)"
_DRAFT = "(?:reply|response|answer|draft|email|mail|message|something|note)"
_FORMS = (
    ("answer_gap", "(?:answer|close|fill) (?:this|the|that) gap(?: with| saying| that)?(?: (?P<text>.+))?"),
    ("add_fact", f"{_ADD} fact(?: {_KNOWLEDGE})?(?: that| saying)?(?: (?P<text>.+))?"),
    ("add_fact", f"""
        (?:{_ADD} {_KNOWLEDGE}|teach (?:connect|yourself|it|the (?:ai|bot))|
        update (?:the |our )?knowledge(?: base)?(?: to say| with)?)(?: that)? (?P<text>.+)
    """),
    ("add_fact", f"""
        (?:add|put|save|store|record)(?: this)? (?:as a fact|{_KNOWLEDGE})(?: that)? (?P<text>.+)
    """),
    ("add_fact", f"(?:add|put|save)(?: that)? (?P<text>.+?)(?: as a fact| {_KNOWLEDGE})"),
    ("add_follow_up", f"{_ADD} (?:follow up|reminder|task|to do)(?: (?P<text>.+))?"),
    ("add_follow_up", """
        remind me(?= (?:to|tomorrow|on|next|in) )(?! (?:on|in) (?:what|which|the)) (?P<text>.+)
    """),
    ("add_follow_up", """
        (?:(?:i|we) (?:need|want|would like)|book(?: in)?|pencil in|stick(?: in)?|pop(?: in)?|diary|
        open) (?:a|an)
         (?:follow up|reminder|task) (?P<text>.+)
    """),
    ("add_follow_up", "(?:do not let me forget|make sure (?:i|we)|nudge me|ping me|diarise) (?P<text>.+)"),
    ("add_follow_up", """
        (?P<text>follow up (?:with|on) .+|chase (?:up )?.+ (?:on \\w+day|tomorrow|next week))
    """),
    ("remember", f"""
        (?:(?:a )?note (?:for (?:the )?(?:future|next time|later)|to self)|for (?:future reference|next time)|
        (?:jot|write|note) down|{_ADD} note|keep a note|(?:save|store|record|log)(?= that))
        (?: that)? (?P<text>.+)
    """),
    ("remember", "(?:add|put|save|store)(?: that)? (?P<text>.+) (?:to|in|into) (?:\\w+ )?memory"),
    ("remember", f"""
        (?:remember|memorise|memorize|note(?: down)?(?= that)|make a note|(?:keep|bear) in mind|do not forget|
        {_ADD} (?:to |in )?memory)(?! (?:anything|what|when|who|how|why|if|about))(?: that)? (?P<text>.+)
    """),
    ("remember", "(?P<text>(?:from now on|in (?:the )?future|going forward|always|never(?! mind)) .+)"),
    ("set_lead_status", f"""
        (?:mark|set|make|change|move|update|put|flag|switch|promote|bump|tag|class|label|downgrade|
        upgrade) (?P<who>.+?)(?: from \\w+)?(?: down| up| over| back)?(?: as| to|
         into)?(?: an?)? {_LEAD}(?: lead|
         status)?(?: please| now| thanks)*
    """),
    ("set_lead_status", f"""
        (?P<who>\\w+(?: \\w+)?) (?:is now|should be|has become)(?: marked)?(?: as)?(?: an?)? {_LEAD}(?: lead)?
    """),
    ("give_guidance", """
        (?:(?:give|add|leave)(?: some)? )?guidance(?P<who>(?: (?:on|for|to) \\w+(?: \\w+)??(?: thread| draft|
         reply)?)?)(?: that| to)? (?P<text>.+)
    """),
    ("give_guidance", """
        (?:tell|ask|get|instruct|have) (?:it|connect|the (?:ai|agent|writer|bot|drafter))(?: to|
         that) (?P<text>.+)
    """),
    ("give_guidance", """
        (?:for|in|on) (?P<who>(?:\\w+ ){1,3}(?:reply|draft)(?: to \\w+)?)(?: please)?
         (?P<text>(?:mention|say|add|include|tell|explain|apologi\\w+|be|keep|do not|leave out|make) .+)
    """),
    ("give_guidance", "(?:guide|steer) (?P<who>.+?) to (?P<text>.+)"),
    ("give_guidance", """
        (?:change|tweak|amend|adjust|edit|update|fix) (?P<who>(?:\\w+ ){0,3}(?:draft|
        reply)(?: (?:to|for) \\w+)??)
         (?:to|so that|so) (?P<text>.+)
    """),
    ("give_guidance", """
        (?:redraft|re draft|rewrite|redo|reword|revise|regenerate)(?P<who>(?: \\w+)*?)(?: (?:to be|so that|so|
        and|but|to(?= say| mention| include| make| sound| apologi)) (?P<text>.+)|
         (?P<more>(?:more|less|with|without|in a|\\w+ing|shorter|longer|warmer|friendlier)(?: .+)?))?
    """),
    ("give_guidance", """
        (?P<text>make (?P<who>.+?) (?:(?:a bit |sound )?(?:more|less) \\w+|shorter|longer|warmer|friendlier|
        briefer|formal|simpler|politer)(?: .+)?|(?:shorten|soften) (?P<whom>.+))
    """),
    ("draft_reply", f"""
        (?:(?:draft|write|compose|prepare|start|knock|whip|put together|generate|create)(?: up| me|
         us)?(?: (?:a|an|the))?(?: quick| short| polite| nice| friendly| fresh|
         new)?(?: {_DRAFT}| back)|draft(?= (?:to|her|him|them) )|
        (?:reply|respond|write)(?= to| saying))(?P<who>(?: \\S+)*?)(?: (?:saying|that says|to say|and say|
        (?:telling|(?:and|to) tell) (?:her|him|them)|(?:letting|(?:and|to) let) (?:her|him|them) know|
        explaining|(?:and|to) explain|confirming|that)(?: that)? (?P<text>.+)|
         (?P<gist>(?:apologising|apologizing|thanking|asking|offering|to (?:apologi\\w+|thank|ask)) .+))?
    """),
)  # fmt: skip
_REQUESTS = tuple((tool, phrase(f"^{PLEASE.strip()}(?:{pattern})$")) for tool, pattern in _FORMS)
_NO_NAME = phrase(f"{PEOPLE}|lead|status|stage|follow up")
_POINTS = phrase("she|her|he|him|his|they|them|their|this (?:customer|contact|client|person)")


def answer(turn: Turn, question: str) -> Answer:
    head, _, tail = question.partition(": ")
    for text in dict.fromkeys([head if tail else question, question]):
        wording = turn.read(text)
        for tool, pattern in _REQUESTS:
            found = wording.has(pattern)
            if found and (text == question or tool in ("draft_reply", "give_guidance")):
                parts = {name: wording.within(found, name) for name in pattern.groupindex}
                said = _rest(wording, parts.get("text") or parts.get("more") or [])
                said = tail.strip() if text != question else said
                who = parts.get("who") or parts.get("whom") or []
                return _propose(turn, tool, wording, who, parts, said)
        if text != question and wording.has(phrase("guidance")):
            who = [word for word in wording.words if word.text not in ("guidance", "add", "leave")]
            return _propose(turn, "give_guidance", wording, who, {}, tail.strip())
    raise Unclear("")


def _propose(
    turn: Turn, tool: str, wording: Wording, who: list[Word], parts: dict[str, list[Word]], said: str
) -> Answer:
    arguments: dict[str, Any]
    subject = None
    if not said and tool in ("add_fact", "answer_gap", "add_follow_up", "remember"):
        raise Stop("What should it say? Please ask again, with the words.")
    if tool == "add_fact":
        arguments = {"text": _sentence(said)}
    elif tool == "answer_gap":
        if not (subject := subjects.in_view(turn)):
            raise Stop("Which gap is that for? Open or pin it, or a thread that waits on it.")
        tool, arguments = "add_fact", {"text": _sentence(said), "gap": subject.url}
    elif tool == "remember":
        subject = subjects.mentioned(turn, wording, parts["text"]) or (
            _needed(turn) if wording.has(_POINTS) else None
        )
        mailbox = "" if subject else slots.take_mailbox(wording, turn)
        addresses = [
            address for address, role in turn.setting.mailboxes.items() if mailbox in (address, role.lower())
        ]
        arguments = {"text": _sentence(said), "about": subject.url if subject else next(iter(addresses), "")}
    elif tool == "add_follow_up":
        period = take_period(wording, turn.today, ahead=True)
        subject = subjects.mentioned(turn, wording, parts["text"]) or _needed(turn)
        promise = re.sub(r"^(?:(?:for|on|with) [^:]{1,40}?(?::| to\b)|to\b)\s*", "", said, flags=re.I)
        promise = f"Follow up {promise}" if re.match(r"(?:for|on|with) ", promise) else promise
        arguments = {"thread": _thread(turn, subject), "promise": _sentence(promise)}
        arguments |= {"due": period.last.isoformat()} if period and period.last else {}
    elif tool == "set_lead_status":
        subject, lead = _named(turn, wording, who), parts["lead"][0].text
        arguments = {
            "contact": subject.url,
            "lead": "active_client" if lead in ("active", "client") else lead,
        }
    else:
        subject = (
            _named(turn, wording, who)
            if who
            else subjects.mentioned(turn, wording, parts.get("text", [])) or _needed(turn)
        )
        tool = tool if said else "draft_reply"
        key = "guidance" if tool == "give_guidance" else "text"
        arguments = {"thread": _thread(turn, subject)} | ({key: _sentence(said)} if said else {})
    turn.run(Call(tool, arguments))
    about = f" for {subject.linked}" if subject else ""
    gist = plain(wording.as_typed(parts.get("gist", [])))
    return turn.answer(
        f"Here is the change{about}. Nothing is done until you confirm it.",
        f"Without a chat model I cannot word “{gist}”. Please add that to the draft." if gist else "",
        subject=subject and vars(subject),
    )


def _rest(wording: Wording, words: list[Word]) -> str:
    """As typed, with any sign or quotation mark at either end."""
    if not words:
        return ""
    start = words[0].start - (wording.question[: words[0].start][-1:] in ("£", "$", "€"))
    end = None if words[-1] is wording.words[-1] else words[-1].end
    return wording.question[start:end].strip(" \"“”'?")


def _sentence(text: str) -> str:
    text = text.strip(' "“”')
    return text[:1].upper() + text[1:] + ("." if text[-1:].isalnum() else "")


def _named(turn: Turn, wording: Wording, words: list[Word]) -> Subject:
    for pattern in (MAIL_NOUN, _NO_NAME, FILLER):
        wording.take_all(pattern)
    if not (words := [word for word in words if not word.taken]):
        return _needed(turn)
    named = subjects.find_contact(turn, words, wording.question)
    if named.contact and not named.rest:
        return named.contact
    if len(found := subjects.find_mail(turn, named.rest, named.contact)) != 1:
        raise Stop(
            "I could not tell which contact or thread you mean. Give a name, or open or pin the record."
        )
    return found[0]


def _needed(turn: Turn) -> Subject:
    if not (subject := subjects.in_view(turn)):
        raise Stop("Which contact or thread is that for? Give a name, or open or pin the record.")
    return subject


def _thread(turn: Turn, subject: Subject) -> str:
    if subject.kind == "Thread":
        return subject.url
    rows = turn.ask("customer_360", contact=subject.url)["contact"]["threads"]
    if not rows:
        raise Stop(f"{subject.linked} has no thread to do that in.")
    return str(next((row for row in rows if row["state"] in NEED_A_PERSON), rows[0])["url"])
