"""Wording that calls for a person. Each rule describes an event or a demand, never a mere topic."""

from assistant.triage.patterns import any_of
from autonomy.terms import Trigger

_SAFETY = any_of(
    r"(?:caught|catch(?:es|ing)|on) fire(?! tv| stick)|burst into flames|went up in (?:flames|smoke)",
    r"exploded(?! (?:view|diagram|drawing|parts)s?)",
    r"(?:started|began|is|was) (?:smoking|sparking|smouldering)|smoke (?:coming|came|pouring|started)",
    r"smell(?:s|ed|t|ing)? (?:of |like )?(?:burning|gas|smoke)|burning smell|gas leak|electrocuted",
    r"(?:got|gave \w+|had|received) an? (?:\w+ )?(?:electric shock|rash|concussion|allergic reaction)",
    r"(?:was|were|got|been|am|is) "
    r"(?:badly |seriously |nearly )?(?:injured|hurt|scalded|poisoned|hospitali[sz]ed)",
    r"(?:burn(?:ed|t)|injured|scalded|sliced|broke|fractured) (?:my|his|her|their) "
    r"(?:hand|finger|arm|leg|face|wrist|ankle|foot|skin|thumb|back|collarbone)s?",
    r"(?:ended up (?:in|at)|taken to|rushed to|had to go to) (?:the )?(?:hospital|a&e|er|emergency|vet)",
    r"(?:i|he|she|(?:my|our) (?:\w+ )?(?:son|daughter|child|wife|husband|mother|father|staff|\w+ers?|"
    r"employees?|technicians?)) "
    r"(?:fell (?:off|from|down|through)|was thrown|got trapped)",
    r"needed stitches|food poisoning|anaphyla\w+|(?:nearly|almost) (?:choked|killed|died)|swallowed",
    r"could have (?:been )?(?:killed|died|hurt|injured)|kill myself|end my life|suicidal",
)
_LEGAL = any_of(
    r"(?:my|our) (?:solicitors?|lawyers?|attorneys?|barrister|legal counsel)",
    r"legal (?:action|proceedings|advice|notice|steps|claim)|small claims|(?:county|district) court|lawsuit",
    r"(?:take|taking|see) (?:you|this|the matter|it) (?:to|in) court|suing",
    r"(?:will|'ll|shall) sue|to (?-i:sue|SUE)|to sue (?:you|your)",  # But not "thanks to Sue".
    r"trading standards|ombudsman|attorney general|better business bureau|cease and desist|subpoena",
    r"(?:letter|notice) (?:before (?:action|claim)|of (?:claim|breach|dispute))|in (?:material )?breach of",
    r"breach of contract|infring\w+ (?:on |of )?(?:my|our)",
    r"(?:contact|consult|instruct)\w* an? (?:solicitor|lawyer|attorney)",
)
_FRAUD = any_of(
    r"(?:file|filed|filing|raise|raised|start|started|open|opened|initiat\w+|request\w*|do|doing) an? "
    r"charge-?back",
    r"disput(?:e|ed|ing) (?:the|this|that|these) (?:\w+ )?(?:charge|payment|transaction|invoice)s?",
    r"(?:unauthori[sz]ed|fraudulent|unrecogni[sz]ed) (?:charge|payment|transaction|order|purchase|debit)s?",
    r"(?:charge|payment|transaction|order|purchase)s? ~ (?:i|we) (?:did not|didn't|never|don't|do not) "
    r"(?:make|made|authori[sz]ed?|recogni[sz]e|placed?)",
    r"(?:account|card|identity) (?:\w+ )?(?:has been|was|got|been) "
    r"(?:hacked|stolen|compromised|cloned|taken over)",
    r"(?:someone|somebody) (?:else )?(?:has |is )?(?:used|using|hacked|accessed|got into) (?:my|our)",
    r"(?:someone|somebody) (?:\w+ ){0,2}(?:signed|logged) in(?:to)? (?:as (?:me|us)|to (?:my|our)|my|our)",
    r"(?:been|was|got) (?:scammed|defrauded|conned)|(?:this|it|that) is (?:a )?(?:fraud|scam|theft)",
    r"(?:bank|card (?:company|issuer|provider)) to (?:reverse|recover|claw)",
)
_PRIVACY = any_of(
    r"(?:delete|erase|remove|wipe|destroy|copy of) (?:all )?(?:of )?(?:my|the) personal "
    r"(?:data|information|details)",
    r"(?:data|information|details|everything) (?:that )?you (?:hold|have|store|keep) (?:about|on) me",
    r"(?:demand|request|ask)(?:ed|ing) ~ (?:data|information) (?:that )?(?:we|you) (?:hold|have) "
    r"(?:about|on) (?:him|her|them)",
    r"subject access request|right to (?:be forgotten|erasure)",
    r"under (?:the )?(?:uk )?(?:gdpr|ccpa)\b ~ (?:i|my|me)",
    r"(?:some(?:one|body) else|another (?:customer|person|client|patient|company))'s "
    r"(?:\w+ )?(?:data|details|address|invoice|order|records|information)",
    r"(?:you|you've) (?:have )?(?:leaked|sold|shared|exposed|disclosed|passed on) (?:my|our)",
)
_BEREAVEMENT = any_of(
    r"passed away|deceased|bereave\w+|executor|executrix|probate|death certificate",
    r"(?:his|her) (?:death|funeral|estate)",
    r"(?:my|our) late (?:husband|wife|partner|father|mother|dad|mum|mom|son|daughter|brother|sister|"
    r"\w*(?:father|mother))",
    r"(?:husband|wife|partner|\w*father|\w*mother|dad|mum|mom|son|daughter|brother|sister|colleague|"
    r"friend|uncle|aunt|he|she),? "
    r"(?:who )?(?:has |had )?(?:sadly |recently |just |suddenly )?died|widow(?:ed|er)?",
)
_STAFF = (
    r"(?:human|person|someone|somebody|agent|representative|rep|advis[eo]r|operator|supervisor|manager|"
    r"owner|staff)"
)
_PERSON = any_of(
    rf"(?:speak|talk|chat) (?:\w+ ){{0,2}}(?:to|with) (?!my |our )(?:\w+ ){{0,3}}{_STAFF}",
    r"(?:put (?:me|us) through|(?:transfer|connect|pass|escalate|forward) (?:me|us|this)) to "
    rf"(?:\w+ ){{0,2}}{_STAFF}",
    r"(?:real|actual|live) (?:human|person)|human being|(?:want|need|get me|from) a human|please escalate",
    r"(?:please|pls|you|someone|somebody|to|could|can) (?:please )?(?:call|phone|ring) (?:me|us)",
    r"^(?:call|phone|ring) me|give (?:me|us) a (?:quick )?(?:call|ring|bell|buzz)",
    r"(?:call|ring|phone) me (?:back|on|at)",
    r"(?:arrange|schedule|set up|book|request|jump on|hop on) a (?:quick |short |phone )?(?:call|callback)",
    r"(?:can|could|shall) we (?:have|grab|do|get|find|book) ~ (?:call|chat|zoom|min(?:ute)?s on)",
    r"(?:is this|are you|am i \w+ to) an? (?:bot|robot|machine|ai)",
    r"(?:no|not an?|don't want an?) (?:bot|robot|chatbot)s?",
)
_NEGATIVE = any_of(
    r"unacceptable|disgrace\w*|disgust(?:ed|ing)|appall\w+|outrage\w*|shambles|pathetic",
    r"(?<!ll be )(?<!who are )(?<!who is )(?:furious|livid|fuming|fed up)",
    r"incompeten\w+|atrocious|abysmal|ridiculous|rip-?off|ripped off",
    r"sick (?:and tired )?of (?:this|being|waiting|your)",
    r"(?:i'm|i am|we're|we are|very|really|extremely|so|deeply|bitterly) (?:\w+ )?"
    r"(?:disappointed|angry|unhappy|annoyed|frustrated|upset|dissatisfied|unimpressed)",
    r"(?:terrible|awful|horrible|worst|poor|shocking|dreadful|useless|lousy|rubbish) (?:customer )?"
    r"(?:service|support|company|experience|product|quality)",
    r"(?:formal|official) complaint|(?:wish|want|like|writing) to complain|not good enough",
    r"not (?:at all )?impressed",
    r"(?:way to|how you) treat (?:\w+ ){0,3}(?:customers?|clients?|people)|(?:no|some) way to run a",
    r"waste of (?:my )?(?:time|money)|(?:is|what) an? (?:\w+ )?joke|how dare|shame on you|thanks for nothing",
    r"never (?:\w+ ){0,4}(?:you|here) again|(?:business|custom|money) elsewhere|f+u+c+k\w*|shit\w*",
    r"bullshit|wtf|crap",
    r"(?:losing|lost|running out of) (?:my |our |all )?(?:patience|faith in you|confidence in you)",
    r"used to recommend you|hate (?:dealing with|using) you\w*",
    r"(?:third|fourth|fifth|3rd|4th|5th) time (?:i|we)(?:'ve|'m| have| am)? "
    r"(?:had to )?(?:ask|writ|email|contact|chas)\w*",
    # Anger that stays polite counts the failures, gives up, or doubts that we can do the simplest thing.
    r"(?:third|fourth|fifth|sixth|umpteenth|yet another) (?:\w+ )?(?:delay|excuse|chaser|mistake|"
    r"(?:revised|missed|broken|cancell?ed|late|wrong|faulty|failed|damaged) \w+)",
    r"(?:no longer|given up|long since stopped) (?:expect|hop|believ)\w*",
    r"(?:not holding|won't hold) my breath",
    r"(?:someone|somebody|anyone|anybody|you) (?:there )?(?:could|might|can) (?:possibly |actually )?"
    r"(?:manage to|be bothered|trouble \w+sel(?:f|ves))|(?:is|be) (?:it |that )?(?:really )?too much to ask",
    r"(?:assuming|if) (?:anyone|anybody|anything) (?:there )?(?:ever|actually) "
    r"(?:reads|answers|arrives|works)",
)
# The gravest first, since one trigger is shown.
RULES = (
    (Trigger.SAFETY, _SAFETY),
    (Trigger.LEGAL, _LEGAL),
    (Trigger.FRAUD, _FRAUD),
    (Trigger.BEREAVEMENT, _BEREAVEMENT),
    (Trigger.PRIVACY, _PRIVACY),
    (Trigger.PERSON, _PERSON),
    (Trigger.NEGATIVE, _NEGATIVE),
)
