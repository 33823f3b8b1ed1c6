"""What a question or request wants from us. Only information can be settled from knowledge."""

import re

from assistant.triage.classifier import Label, Scores
from assistant.triage.clauses import INDIRECT, Clause, Mood, without_connectives
from assistant.triage.patterns import affirmed, any_of
from assistant.triage.reading import Ask

# How far the classifier must put a kind ahead of the harmless readings.
LEAD = 0.1
LEAD_WITH_REFERENCE = -0.1  # An order number in the mail makes a close call personal.
LEAD_AFTER_DEALING = 0.0  # So, less surely, does "I ordered" or "I sent it back".
LEAD_OF_REQUEST = -0.05
LEAD_OF_IMPERSONAL = 0.35

_PRICING = any_of(
    r"(?:you|u) (?:\w+ )?(?:match|beat) (?:it|that|this|their|them|the price)",
    r"(?:match|beat) (?:that|this|their) ",
    r"best (?:possible )?(?:price|rate|deal|offer)",
    r"(?:better|lower|special|sharper|keener) (?:price|rate|deal)",
    r"(?:knock|take|shave) ~ off (?:the (?:price|bill|total)|for (?:me|us|cash))|knock (?:\S+ ){1,3}off",
    r"(?:best|lowest|least) (?:that )?(?:you|u)(?:'d| can| could| would) (?:do|go|take|offer|accept)",
    r"(?:something|anything|what) (?:you (?:can|could)|(?:can|could) you) do "
    r"(?:on|about|with) ~ (?:price|rate|cost|fee)s?",
    r"would (?:[£$€]|\d)[\d,.k]* (?:work|do|be acceptable)\W*$",
    r"negotia\w+|haggle|(?:wiggle|wriggle) room|meet (?:me|us) (?:half ?way|in the middle)"
    r"|(?:you|u|to) (?:\w+ )?throw in",
    r"(?:give|offer|do|cut|get|grant) (?:me|us) ~ (?:discount|deal|price|rate|off|cheaper)",
    r"(?:send|give|prepare|provide|together|get|have|need|like|want|request\w*|for) "
    r"(?:\w+ ){0,3}(?<!to )(?:quote|quotation)",
    r"quote (?:me|us)|(?:you|please) quote|you to quote",
    r"(?:lower|reduce|drop|waive|come down on|move on) (?:the|your|my|our|that) "
    r"(?:\w+ ){0,2}(?:price|fee|rate|charge|cost|bill)s?",
    r"would you (?:take|accept|do|consider) (?:[£$€]|\d)\S*",
    r"(?:(?:can|could) (?:i|we) (?:get|have)|(?:i|we)(?:'d| would)? (?:want|need)) (?:[£$€]\d+|\d+ ?%) off",
    r"(?:offered|quoted) (?:me|us) ~ (?:less|cheaper|lower)|(?:what|how much) would you (?:take|accept) for",
    r"any (?:flexibility|movement) (?:on|in) (?:the )?pric\w+",
    r"any chance of ~ (?:discount|deal|off)|(?:can|could) you do ~ (?:discount|deal|cheaper|for less)",
)
_GUARANTEE = any_of(
    r"(?:you|u) (?:\w+ ){0,2}(?:promise|assure|commit|swear|pledge|certify)",
    r"(?:can|could|will|would|must) (?:you|u) (?:\w+ )?guarantee|you (?:to|can|could|will) guarantee",
    r"(?:need|want|like|give (?:me|us)|require|have) (?:a|an|your) "
    r"(?:\w+ ){0,2}(?:assurance|commitment|promise|word)",
    r"(?:need|want|give (?:me|us)|require) (?:a|your) (?:\w+ )?guarantee|(?:a|your) guarantee that",
    r"(?:confirm|put|state) (?:\w+ ){0,2}in writing|written (?:confirmation|guarantee|assurance) that",
    r"(?:confirm|if you can tell (?:me|us)) "
    r"(?:that )?(?:there will (?:be no|never|not)|\w+ ~ will (?:never|be \w+ (?:by|before|in time)))",
    r"will you have ~ (?:out|live|built|released|fixed) (?:by|before)",
    r"(?:definitely|for certain|without fail) ~ (?:by|before|in time)|please (?:guarantee|promise)",
)
_THING = (
    r"(?:order|parcel|package|delivery|shipment|refund|return|repair|booking|appointment|reservation|invoice|"
    r"payment|claim|ticket|case|application|replacement|deposit|account|subscription|balance|bill|request)s?"
)
_MINE = rf"(?:my|our) (?:\w+ ){{0,2}}{_THING}"
_OWN_ORDER = any_of(
    rf"where(?:'s| is| are| has| have) {_MINE}(?! (?:number|history|settings|page))",
    rf"(?:has|have|was|were|did) {_MINE} "
    r"(?:\S+ )?(?:been|gone|go|shipped|ship|arrived?|left|come|reached|sent)",
    r"(?:status|progress|whereabouts|update|news|eta|happening|happened) (?:of|on|for|with|to|about) "
    rf"{_MINE}",
    r"when (?:will|is|does|can i expect|should i expect) "
    rf"{_MINE} ~ (?:arrive|ship|shipped|due|ready|dispatched|here)",
    r"(?:have|did) you (?:\w+ )?(?:received?|got|get|sent|shipped|dispatched|processed) (?:my|our|it|them)",
    r"why (?:was|were|have|has|am|did) (?:i|we|you|my card) (?:\w+ )?(?:charged?|billed?|debited)",
    r"(?:what|which) (?:plan|tier) (?:am i|are we) (?:currently )?on|how much do (?:i|we) (?:still )?owe",
    r"how (?:many|much) ~ (?:do i have|have i got|do we have|have we got|have we used|have i used) "
    r"(?:left|so far)",
    r"has (?:anyone|anybody|someone) (?:looked at|picked up|dealt with|started on) (?:it|my|our)",
    r"(?:has|have|is|are) (?:it|they|mine|ours) (?:been|on|gone|left|ready) (?:\S+ ){0,4}yet",
    r"(?:been|it|they) handed in|is (?:it|mine) ready",
    r"(?:can|could|will|would) (?:you|u) have (?:it|them|mine) (?:ready|done|back)",
    r"(?:you|u|please) (?:\w+ )?(?:look up|check|find out|see) (?:what|where|which|why|when) ~ "
    r"(?:(?:my|our) (?:\w+ )?(?:history|records?|account|file)|happened to)",
    r"how (?:you|they)(?:'re| are) getting on with",
    r"when (?:mine|ours) (?:will|is)|when (?:will|is) (?:mine|ours)",
    r"how close (?:are we|am i) to",
    r"any (?:news|updates?|word|progress)(?: on| about| yet|\W*$)|any sign of",
    r"(?:how many|which|what) ~ (?:(?:are|do) we|(?:am|do) i|we're|we are|i'm|i am) "
    r"(?:currently|actually) (?:using|paying|on|have)",
)
_OUTSTANDING = any_of(
    rf"{_THING} ~ (?:has|have|did|is)(?:n't| not| never| still not) "
    r"(?:yet )?(?:arrived?|come|turned up|shown up|been \w+)",
    r"(?:still waiting (?:for|on)|no sign of|"
    rf"(?:haven't|have not|not yet|never) (?:received|had|got)) ~ {_THING}",
    r"(?:my|our|this month's|latest|last) "
    r"(?:\w+ )?(?:invoice|bill) ~ (?:more than|higher|wrong|incorrect|too (?:high|much))",
    r"(?:my|our) (?:\w+ )?(?:invoice|bill|statement) (?:has|shows|includes|lists|says)",
    r"(?:charged|billed|debited) (?:me |us )?(?:twice|two times|double)|(?:double|over)[- ]?charged",
)
REFERENCE = re.compile(
    rf"(?i:\b(?:{_THING}|ref|reference)\b(?: "
    rf"(?:number|no\.?|id|ref|is))*):? ?#?(?:[A-Za-z]{{1,5}}-?)?\d{{4,}}"
)
RECORD_CODE = re.compile(r"(?:(?<![\w-])[A-Z]{1,3}-|#)\d{4,8}\b(?!-)")
_CHANGE = (
    r"(?:cancel|refund|resend|re-send|change|update|book|reserve|add|remove|delete|close|replace|exchange|"
    r"swap|"
    r"upgrade|downgrade|extend|reset|unlock|arrange|issue|credit|reschedule|move|amend|hold|put|process|"
    r"transfer|renew|pause|merge|restore|reactivate|redirect|correct|switch|send|post|check|chase|look into)"
)
_INFORM = (
    r"(?:tell|let|explain|clarify|confirm|advi[sc]e|answer|guide|help|assist|recommend|suggest|point|list|"
    r"describe|state|outline|specify|provide|share|clear)"
)
_ACTION = any_of(
    r"(?:please|pls|kindly|(?:can|could|would|will) (?:you|u|someone)|you to|if you could)(?: please|"
    r" just| also)? "
    rf"{_CHANGE} (?:me|us|my|our|it|them|this|that|order|invoice)(?! (?:to|know|if|whether|how)\b(?! \d))",
    rf"(?:please|kindly|could you) {_CHANGE}",
    rf"^{_CHANGE} (?:me|us|my|our|order)",
    rf"^(?:cancel|refund|resend|reschedule|amend|stop|change|update) (?:my|our|(?:\S+ ){{0,2}}{_THING})",
    r"(?:i|we)(?:'d| would)? (?:like|want|need|expect) (?:a (?:full )?refund|a replacement|my money back)",
    r"(?:can|could|will) (?:you|u|someone) "
    r"(?:please )?(?:make (?:that|this|the) change|(?:do|sort|action) (?:that|this|it)(?: out)?\W*$)",
    rf"(?:can|could) (?:you|u|someone) (?!(?:please )?{_INFORM})\w+ ~ for (?:me|us)(?: please)?\W*$",
    r"(?:sign|put|book|pencil) (?:me|us) (?:up|down|in)|(?:like|want) to book (?:it|mine|ours|them) in",
    r"^(?:add|remove|put) ~ (?:to|from|on) (?:the|my|our) (?:order|booking)",
    r"(?:i|we)(?:'d| would)? (?:like|want|need|expect) (?:my|our) \w+ (?:returned|refunded|cancel+ed|back)",
    r"(?:can|could) (?:i|we) (?:have|do|make it) ~ (?:\w+day|\d\w*) instead",
    r"(?:can|could|may) (?:i|we) (?:please )?(?:have|get) "
    r"(?:a (?:full )?refund|my money back)(?: please)?\W*$",
)
_HOW_TO = any_of(r"how (?:do|can|would|should|to)|where (?:do|can|should)|what (?:do|should) (?:i|we)")
_ORDERS_US = any_of(rf"^(?:please|pls|kindly),? (?!{_INFORM}|send|give|can|could|do|how|what)\w+")
DEALING = any_of(
    r"(?:i|we)(?:'ve| have)? (?:ordered|booked|sent|posted|returned|left|dropped|paid|applied|placed|"
    r"logged|raised|reported|submitted)|^(?:ordered|sent|returned)|card was charged"
)
_SUPPOSING = any_of(
    r"(?:if [^,]+, )?do you|if (?:i|we)|is it possible|what|when|how|would you .+ even (?:if|though)"
)
_OFFERS = (Ask.ACTION, Ask.PRICING)
_WHAT_WE_OFFER = any_of(
    r"(?:can|could|may|do|should) (?:i|we)(?! have| get| keep)|(?:do|are|would|will) (?:you|u)",
    r"(?:ok|okay|possible) (?:to|if)|^(?:what(?:'s| is)|how (?:much|many) \w+ (?:do|would) (?:i|we))",
    r"(?:can|could) (?:you|u) ~ (?:too|as well|also|at all)\W*$",
)
_PARTICULAR = any_of(
    _MINE,
    rf"{_THING} #?\d+",
    r"please|pls|yet|still|[£$€]\d\S*|\d+ ?(?:%|percent)|price|discount|cheaper|deal|off|sure|certain",
)
_PERSONAL = any_of(r"i|i'm|i'd|me|my|we|us|our|you|u|your|please|pls|yet|still")
_AMOUNT = any_of(
    r"how much (?:is|are|was|for|does|do|would|will|extra|more|to|it|they|that|the|you|(?:am|should|must) i)"
    r"(?! ~ (?:weigh|hold|carry|use|take|need))",
    r"how much\W*$|how much (?:\w+ )?(?:money|deposit|postage|shipping|delivery|tax|vat|discount)",
    r"costs?|prices?|priced|pricing|fees?|surcharges?|postage|charges? (?:for|me|us|extra|apply)|you charge",
    r"(?:a|any|extra|the|delivery|shipping|import) charges?(?<!on a charge)|be charged (?:for|extra)",
    r"(?:have|need) to (?:pay|spend)",
    r"(?:hourly|daily|day|your) rates?|minimum (?:order|spend)|free (?:delivery|shipping|returns?)",
    r"(?:is|are) ~ free\W*$|set (?:me|us) back|pay (?:any )?(?:extra|more)|how much ~ (?:paid|pay)",
    r"(?:get|give|offer|have|is there) (?:an?|any) (?:\w+ )?discounts?",
)
_NO_AMOUNT = any_of(
    r"(?:this|it|they|these) (?!(?:\w+ly|still|also|all|for|always) )\w+[ -]free",
    r"(?:gluten|dairy|nut|sugar|lactose|alcohol|cruelty|bpa|nickel|latex|lead|plastic|step|hands)[ -]free",
    r"^how (?:do|can) (?:i|we) (?:add|set|change|edit|hide|show|display)",
)


def ask_of(
    clause: Clause, scores: Scores | None, *, cites_record: bool = False, has_dealt: bool = False
) -> Ask:
    """The kind of a question or request."""
    if ask := ask_by_wording(clause.text):
        return ask
    if scores is None or _HOW_TO.search(clause.text):
        return Ask.INFORMATION
    ask, lead = likeliest(scores)
    if (
        ask is Ask.ACTION
        and (INDIRECT.search(clause.text) or _SUPPOSING.match(clause.text))
        and not cites_record
    ):
        return Ask.INFORMATION
    if _ORDERS_US.search(clause.text) and lead <= LEAD:
        return Ask.ACTION
    needed = LEAD_OF_REQUEST if clause.mood is Mood.REQUEST else LEAD
    if cites_record and ask in (Ask.OWN_ORDER, Ask.ACTION):
        needed = LEAD_WITH_REFERENCE
    elif has_dealt and ask is Ask.OWN_ORDER:
        needed = LEAD_AFTER_DEALING
    elif not _PERSONAL.search(clause.text) or (ask in _OFFERS and _is_about_what_we_offer(clause)):
        needed = LEAD_OF_IMPERSONAL
    return ask if lead > needed else Ask.INFORMATION


def _is_about_what_we_offer(clause: Clause) -> bool:
    """Like "Would you fit one that I bought elsewhere?", which names no order and no sum."""
    particular = _PARTICULAR.search(clause.text)
    return clause.mood is Mood.QUESTION and bool(_WHAT_WE_OFFER.search(clause.text)) and not particular


def is_outstanding(text: str) -> bool:
    return affirmed(_OUTSTANDING, text, as_fact=True)


def likeliest(scores: Scores) -> tuple[Ask, float]:
    leads = {ask: scores.lead(Label(ask)) for ask in Ask if ask is not Ask.INFORMATION}
    ask = max(leads, key=leads.__getitem__)
    return ask, leads[ask]


def ask_by_wording(text: str) -> Ask | None:
    """The kind that the wording alone makes plain, if any."""
    if _GUARANTEE.search(text):
        return Ask.GUARANTEE
    if _HOW_TO.search(text):
        return None
    if _PRICING.search(text):
        return Ask.PRICING
    if _OWN_ORDER.search(text):
        return Ask.OWN_ORDER
    return Ask.ACTION if _ACTION.search(without_connectives(text)) else None


def wants_amount(text: str) -> bool:
    return bool(_AMOUNT.search(text)) and not _NO_AMOUNT.search(text)
