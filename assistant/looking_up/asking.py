"""Which fields a question asks for. The wordings are a closed list, so anything more goes to a person."""

import re
from collections.abc import Iterable, Sequence

from assistant.triage.layout import GREETING, tidy
from assistant.triage.patterns import any_of
from knowledge.lookups.details import Detail

LONGEST_QUESTION = 400

STATUS = any_of(r"^(?:(?:order|delivery|shipping|shipment|fulfil+ment|current) )?(?:status|stage|progress)$")
ARRIVAL = any_of(
    r"(?:expected|estimated) (?:delivery|arrival|date|on|by)|^expected$|eta|arriv\w+|delivery date"
)
ITEMS = any_of(r"items|item$|products?$|contents")
_TRACKING = any_of(r"tracking(?: (?:number|no|code|link|page|url))?$")
_CARRIER = any_of(r"(?:carrier|courier)$")
_TOTAL = any_of(r"^(?:order |grand )?total$")

# In these, "it" is the order, however the customer named it.
_OF_IT = r"(?: (?:of|on|for|about|with|regarding) it)?"
_WHAT = r"(?:(?:what is|what|is there|do you have|have you got) )?(?:(?:the|a|an|any|my|its) )?"
_GONE = r"(?:been )?(?:shipped|sent|dispatched|despatched|posted|left|gone)(?: out)?"
_COMES = r"(?:to )?(?:arrive|arriving|come|coming|(?:be |being )?delivered|(?:be|get) here|reach me|due)"
_MAY = r"(?:can|should|will)"
_WHICH_STATUS = r"(?:current |latest |it |delivery |shipping )?"
_WORDINGS = (
    (STATUS, r"where (?:is it|it is|are they|has it got to|it has got to)|track it|(?:on|about) it"),
    (STATUS, rf"{_WHAT}{_WHICH_STATUS}(?:status|updates?|news|progress){_OF_IT}(?: is)?"),
    (STATUS, rf"(?:has it|have they|it has|was it|is it|it was) {_GONE}|did it ship|have you {_GONE} it"),
    (STATUS, r"(?:is it|it is) (?:on (?:its|the) way|ready(?: to collect| for collection)?)"),
    (STATUS, r"what (?:is happening|is going on) with it|how is it (?:coming along|getting on)"),
    (ARRIVAL, rf"when (?:(?:will|does|should|is) it|it (?:will|should|is|might)) (?:due )?{_COMES}"),
    (ARRIVAL, rf"when (?:{_MAY} (?:i|we)|(?:i|we) {_MAY}) (?:expect|get|receive) it(?: {_COMES})?"),
    (ARRIVAL, rf"{_WHAT}(?:eta|(?:expected |estimated )?(?:delivery|arrival) date){_OF_IT}(?: is)?"),
    (_TRACKING, rf"{_WHAT}tracking (?:details|info|information){_OF_IT}|how (?:can|do) i track it"),
    (_CARRIER, r"who is delivering it|which (?:courier|carrier) (?:has it|is delivering it|is it with)"),
    (_TOTAL, r"how much (?:was it|did it (?:cost|come to)|did i pay for it)"),
    (ITEMS, r"what (?:is|was) in it|what did i order"),
)
_POLITE = any_of(
    r"please|pls|kindly|just|also|so|yet|now|currently|roughly|exactly|thanks|thank you|for me|at the moment"
)
_LEAD_IN = re.compile(
    r"(?:(?:(?:can|could|would) you )?"
    r"(?:(?:tell|give|send) (?:me|us)|let (?:me|us) (?:know|have)|check|confirm|advise|find out|provide)"
    r"|(?:can|could|may) (?:i|we) (?:have|get|ask|check)|do you know|any idea"
    r"|(?:(?:i|we) )?(?:would like|want|wanted)(?: to (?:know|check|ask))?"
    r"|(?:(?:i|we) (?:am |was |were )?)?(?:wondering|wondered|checking))"
    r" (?:(?:if|whether) )?"
)
_NAMES_IT = re.compile(
    r"(?:(?:it|this|the number|the reference|my reference) is |(?:for|about|re|number) )?it|"
)
_PROGRESS = any_of(r"it ~ (?:arrived?|come|shipped|d[ie]spatched|delivered)", r"(?:the|my) tracking")
_NOT_HERE = re.compile(
    r"it (?:has not|hasn't|hasnt) (?:arrived|come)|(?:i|we) (?:have not|haven't|havent) (?:received|had) it"
)
_BOUGHT = re.compile(
    r"(?:i|we)(?: have)?(?: recently)? (?:ordered|bought|purchased|placed)(?: [a-z0-9'-]+){1,10}"
)
_GOES_ON = any_of(r"(?<!from )(?<!with )you|got|sent|came|arrived|received|was|were|is|are|has|\S*\d{3}\S*")
MORE_TO_IT = any_of(
    r"but|however|although|though|instead|not|no|never|nothing|still|only|again|twice|two|both|other|another",
    r"(?:did|do|does|is|was|has|have|wo|ca|could|should)n't",
    r"wrong\w*|mistake\w*|accident\w*|missing|lost|stolen|broken|damaged|faulty|late|overdue|ago|complain\w*",
    r"cancel\w*|refund\w*|return\w*|chang\w+|amend\w*|swap|exchange|replace\w*|mov\w+|address|charg\w+",
    r"need\w*|want\w*|must|should|meant|urgent\w*|express|next day|which|that|because|when|without",
)


class Wording:
    """Reads sentences about the thing that `nouns` and `references` name."""

    def __init__(self, nouns: Iterable[str], references: Iterable[str] = ()) -> None:
        noun = "|".join(map(re.escape, sorted(nouns, key=len, reverse=True)))
        reference = "|".join(re.escape(one.lower()) for one in references if one) or "(?!)"
        number = r"(?: (?:number|no\.?|id|ref|reference))"
        cited = rf"\(?#?(?:{reference})\b\)?"
        self._thing = re.compile(
            rf"\b(?:(?:my|our|the|this|an?) )?(?:recent )?(?:{noun})(?:{number}?:? ?{cited}|{number})"
            rf"|\b(?:my|our|the|this) (?:recent )?(?:{noun})\b(?! (?:date|address))|\border\b(?= status)"
            rf"|(?:\bref(?:erence)?:? ?)?(?<!\w){cited}"
        )

    def fields_asked(self, question: str, details: Sequence[Detail]) -> tuple[Detail, ...]:
        """Empty unless the details answer every part of it."""
        asked: list[Detail] = []
        for part in self._parts(question):
            if not self._is_background(part):
                if not (found := _asked_by(part, details)):
                    return ()
                asked += found
        return tuple(dict.fromkeys(asked))

    def asks_after_it(self, question: str) -> bool:
        """General knowledge would answer "Will it arrive by Friday?" too, and wrongly."""
        return any(
            _PROGRESS.search(part) or any(re.fullmatch(wording, part) for _, wording in _WORDINGS)
            for part in self._parts(question)
        )

    def is_background(self, sentence: str) -> bool:
        return all(map(self._is_background, self._parts(sentence)))

    def says_it_is_not_here(self, sentence: str) -> bool:
        return any(map(_NOT_HERE.fullmatch, self._parts(sentence)))

    def _is_background(self, part: str) -> bool:
        if _NAMES_IT.fullmatch(part) or _NOT_HERE.fullmatch(part):
            return True
        return bool(_BOUGHT.fullmatch(part)) and not (MORE_TO_IT.search(part) or _GOES_ON.search(part))

    def _parts(self, text: str) -> list[str]:
        if len(text) > LONGEST_QUESTION:
            return ["(too long)"]
        text = tidy(text)
        text = text[greeting.end() :] if (greeting := GREETING.match(text)) else text
        text = re.sub(r"\b(what|where|when|who|it|how)'?s\b(?! (?:way|status))", r"\1 is", text.lower())
        text = text.replace("i'd ", "i would ").replace("i'm ", "i am ").replace("i've ", "i have ")
        text = re.sub(r"\bit(?:,? it\b)+", "it", self._thing.sub("it", text))
        parts = (
            " ".join(_POLITE.sub("", part).split()) for part in re.split(r"[.,;:?!()]|\band\b| [-–—] ", text)
        )
        return [part[lead.end() :] if (lead := _LEAD_IN.match(part)) else part for part in parts]


def _asked_by(part: str, details: Sequence[Detail]) -> list[Detail]:
    for label, wording in _WORDINGS:
        if re.fullmatch(wording, part) and (found := [one for one in details if label.search(one.label)]):
            return found
    by_name = rf"(?:{_WHAT}|which (?:is the )?){{}}{_OF_IT}(?: is| is it| was it| did i (?:order|choose))?"
    return [one for one in details if re.fullmatch(by_name.format(re.escape(one.label.lower())), part)]
