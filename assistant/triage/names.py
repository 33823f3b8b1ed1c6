"""What to call the sender. The name goes into our reply, so any doubt gives none."""

import re
from functools import cache

from numpy import float32
from numpy.typing import NDArray

from assistant.triage.layout import SIGN_OFF, Layout, tidy
from assistant.triage.patterns import any_of
from assistant.triage.words import is_common
from connect_site.ai import encoders

_TITLE = any_of(r"mr|mrs|ms|miss|mx|dr|prof|professor|rev|sir|madam|herr|frau")
_NOT_A_PERSON = any_of(
    r"team|support|sales|info|admin\w*|accounts?|billing|office|service|services|customer|client|user|guest|"
    r"ltd|limited|inc|llc|llp|plc|gmbh|co|corp|company|group|shop|store|studio|school|club|hotel|cafe|centre|"
    r"center|dept|department|manager|director|owner|reception|purchasing|procurement|finance|operations|"
    r"help|helpdesk|desk|contact|mail|form|web|website|no-?reply|system|test|anonymous|unknown|family|"
    r"shopper|buyer|sent|iphone|error|urgent|everyone|guys|folks|mate|ok|okay|cheers|regards|solutions|asap"
)
_PARTICLE = any_of(r"de|del|della|da|di|du|van|von|der|den|la|le|bin|al|el|dos")
_PEOPLE = (
    "Sarah Collins, David Brown, Anil Kumar, Mei Lin, Carlos Ortega, Fatima Hassan, Piotr Nowak, Chidi Eze, "
    "Rose Baker, Tom Wood, Ingrid Larsen, Sean Murphy"
)
_FIRMS = (
    "Oak Interiors, City Motors, Sunrise Bakery, Premier Plumbing, Riverside Dental, Blue Sky Travel, "
    "Acme Logistics, Valley Farms, Smart Electrical, Happy Pets, Northern Roofing, Bright Media"
)


def first_name(layout: Layout, sender_name: str) -> str:
    display = tidy(sender_name[:100]).strip("\"'")
    surname, comma, given = display.partition(",")
    if comma and len(surname.split()) == 1:
        display = f"{given.strip()} {surname}"
    signed, after_farewell = _signed(layout.closing)
    name = _given(signed)
    known = _is_short_for(name.casefold(), display.casefold().split())
    # Without a farewell, a short last line may as well be a product or a town.
    if name and (known or (after_farewell and signed[0].isupper()) or (not display and signed == name)):
        return name
    if name or len(display.split()) < 2:
        return ""
    return name if (name := _given(display)) and _sounds_personal(display) else ""


def _is_short_for(name: str, full_name: list[str]) -> bool:
    """Like "Dom" or "Domi", from Dominika."""
    given = full_name[0] if len(full_name) > 1 else ""
    return name in full_name or (3 <= len(name) < len(given) and given.startswith(name[:3]))


def _signed(closing: list[str]) -> tuple[str, bool]:
    after_farewell = False
    for line in closing[:3]:
        if farewell := SIGN_OFF.match(line):
            after_farewell, line = True, farewell["name"]
        if line := line.strip("-–—~ ."):
            return re.sub(r" x{1,3}$", "", line.partition(",")[0]), after_farewell
    return "", False


def _given(name: str) -> str:
    words = name.split()
    if not 0 < len(words) <= 4 or _TITLE.search(name) or _NOT_A_PERSON.search(name):
        return ""
    if not all(re.sub(r"[-'.]", "", word).isalpha() for word in words):
        return ""
    if words[0][0].isupper() and not all(word[0].isupper() or _PARTICLE.match(word) for word in words):
        return ""
    first = words[0]
    if not first.isalpha() or not 2 <= len(first) <= 20 or is_common(first):
        return ""
    if first.isupper() and len(first) <= 3:  # Initials.
        return ""
    return first.capitalize() if first.islower() or first.isupper() else first


def _sounds_personal(display: str) -> bool:
    """A firm's name has the same shape as a person's, and no list of words covers them."""
    return float(encoders.embed([display])[0] @ _towards_people()) > 0


@cache
def _towards_people() -> NDArray[float32]:
    people, firms = (encoders.embed(names.split(", ")).mean(axis=0) for names in (_PEOPLE, _FIRMS))
    return people - firms
