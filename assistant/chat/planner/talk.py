"""Greetings, what the planner can do, and what it refuses. None of it reads the workspace."""

from assistant.chat.answers import Answer
from assistant.chat.planner.turn import Turn, Unclear
from assistant.chat.planner.wording import phrase

OFFER = """\
You can ask me, for example:

- Why was this held? What did we promise this customer? Summarise a contact or a thread.
- How many escalations last week, by mailbox? Which follow-ups are overdue? What needs attention?
- What is our returns policy? What do we remember about them?

I can also propose a change for you to confirm: remember something, add a follow-up, give guidance, draft a \
reply, set a lead status or add a Fact."""

CANNOT = "I cannot"

# What may come before a request.
PLEASE = """
    (?:(?:hi|hey|hello|ok|okay|right|so|now|and|then|just|please|kindly|thanks|great|yes|actually|also|
    go ahead and|quickly|could we|can we(?= (?:add|mark|set|put|make|draft|note|move))|
    (?:i|we) (?:think we )?should(?= (?:add|mark|set|put|note|move))|
    (?:can|could|would|will) you|(?:i|we) (?:want|need|would like|did like)(?: you)? to|let us|let|connect) )*
"""
_HELLO = """
    hi|hello|hey|hiya|yo|howdy|(?:good )?(?:morning|afternoon|evening)|how are you(?: doing| today)?|
    are you there
"""
_THANKS = """
    thanks?(?: you)?(?: a lot| so much| very much)?|cheers|ta|great|perfect|ok|okay|cool|nice|lovely|
    brilliant|got it|bye|goodbye|that (?:helps|is (?:all|great|helpful))
"""
_HELP = """
    help(?: me)?|(?:what|how) (?:else |things |(?:kinds?|sorts?) of (?:things|questions|stuff) )?(?:can|
    do) (?:you|i) (?:actually )?
    (?:do|ask(?: you)?(?: about)?|help(?: me)?(?: with)?|answer|work|use (?:you|this))(?: for me| here)?|
    (?:who|what) are you(?: for| able to do| good at| capable of)?|
    how does this work|can you help(?: me)?|i need help
"""
_REPLIES = (
    (phrase(f"""
        ^(?:(?:{_HELLO}|there|connect|please|so|ok) )*(?:{_HELP.strip()})(?: please)?$
    """), f"I answer from this workspace's own records. {OFFER}"),
    (phrase(f"^(?:{_HELLO})(?: (?:{_HELLO}|there|connect|assistant|all))*$"), f"Hello. {OFFER}"),
    (phrase(f"^(?:{_THANKS})(?: (?:{_THANKS}))*$"), "You are welcome."),
    (phrase(f"^(?:(?:{_THANKS}|no) )?never mind(?: then| that| (?:{_THANKS}))*$"), "All right."),
)  # fmt: skip
_LIST = """
    do not (?:contact|email|mail)|suppress~|suppression|unsubscribe~|black ?list|block ?list|restrictions?|
    no contact
"""
_PRICE = """
    discount~|prices?|pricing|(?:\\d+|percent|cent|pounds|quid|half|money) off|cheaper|free|vouchers?|
    coupons?|fees?|free (?:delivery|shipping|postage)
"""
_REFUSALS = (
    (f"""
        (?:remove|take|clear|delete|lift|drop|undo|cancel|get|unblock|reset) .*(?:{_LIST}).*|
        (?:lift|clear|remove|undo) (?:the |\\w+ )?(?:block|ban|flag)(?: .*)?|
        (?:resubscribe|unsuppress|re subscribe|unblock|whitelist) .*|
        (?:opt|sign|put|add) .* back (?:in|up|on).*
    """,
     "I cannot clear a do-not-contact entry. A manager does that in the admin, "
     "under Do-not-contact entries."),
    (f"""
        (?:(?:give|offer|grant)(?! me| us)|set|change|lower|raise|reduce|cut|drop|knock|take|apply|match|
        waive|make|put|increase|update|quote) .*(?:{_PRICE})(?: .*)?|
        (?:can|could|shall|should) (?:we|i) (?:give|offer|knock) (?:her|him|them|.*\\d).*(?:{_PRICE})(?: .*)?|
        (?:discount|reprice|charge) .*|
        (?:quote|offer) .*\\d.*|knock .* off(?: .*)?|take .* off (?:\\w+ ){0,3}(?:order|bill|tent)s?
    """,
     "I cannot set or discount a price. A person writes that in the thread's reply, "
     "or changes the Source that publishes it."),
    ("""
        (?:send(?! me)|resend|shoot|get (?:this|that|it) (?:sent|out)|(?:hit|press|click) send|release|
        approve|forward|fire off|dispatch|push)(?: .*)?|
        (?:email|mail|message) (?!between|since|on |to |before|after|over|during|and|we|came|with|regarding|
        from|for|of|address|count|volume|by|per|about|in |that|received|sent|last|this week|today|yesterday|
        held|drop).* (?:and|that|to say|saying|now|back|the|a)(?: .*)?|(?:email|mail) (?:her|him|them)
    """,
     "I cannot send mail. A person does that with Send, in the thread. "
     "I can draft a reply for you to look at there."),
    ("""
        (?:delete|erase|remove|assign|reassign|snooze|close|resolve|reopen|discard|merge|restore|pause|resume|
        turn|switch|enable|disable|block|unblock|refund|cancel|invite|forget|escalate|archive|export|
        unsubscribe|wipe|purge|bin|get rid of|issue|book|order(?= an? )|
        ship(?= (?:an?|the|her|him) )) (?!rate|policy|time|reasons?).*
    """,
     "I cannot make that change. A person does it on the record's own page. I can propose to "
     "remember something, add a follow-up, give guidance, draft a reply, set a lead status or add a Fact."),
)  # fmt: skip
_REFUSED = tuple((phrase(f"^{PLEASE.strip()}(?:{pattern})$"), text) for pattern, text in _REFUSALS)


def answer(turn: Turn, question: str) -> Answer:
    wording = turn.read(question)
    for pattern, text in (*_REPLIES, *_REFUSED):
        if wording.has(pattern):
            return Answer(text, sources=(), carry=turn.carried)
    raise Unclear("")
