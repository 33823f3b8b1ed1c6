"""Cuts contact blocks, device footers and legal notices. The sign-off, name, P.S. and questions stay."""

import re
from itertools import groupby

_SIGN_OFF = re.compile(
    r"(?:(?:with )?(?:kind|best|warm|warmest|many) )?(?:regards|wishes|thanks)|thank you|thanks again|"
    r"cheers|best|all the best|(?:yours )?(?:sincerely|faithfully)|"
    r"(?:mit )?(?:freundlichen?|viele|beste) grü(?:ß|ss)en?|(?:bien )?cordialement|(?:un )?saludos?|"
    r"atentamente|atenciosamente|cordiali saluti|met vriendelijke groet(?:en)?",
    re.I,
)
_DEVICE = re.compile(
    r"(?:sent (?:from|via|with|using)|get outlook for|envoyé (?:de|depuis)|enviado (?:desde|do)|von meinem|"
    r"inviato da|verzonden (?:vanaf|met)|skickat från|sendt fra) (?:[\w'’-]+ ){0,3}?(?:iphone|ipad|ios|"
    r"android|blackberry|samsung|galaxy|huawei|outlook|(?:smart)?phone|mobile|"
    r"(?:proton ?)?mail)(?: (?:for|on|gesendet|device|phone|smartphone|mobile|app|secure|email|galaxy|"
    r"windows|android|iphone|\d+))*\.?(?: ?<[^<>]*>)?",
    re.I,
)
_LEGAL = re.compile(
    r"intended (?:solely |only )?(?:recipient|for the)|"
    r"(?:is|are|be|contains?) (?:strictly )?(?:confidential|privileged)|received this (?:\S+ )?in error|"
    r"notify the sender|registered (?:office|in england)|strictly prohibited|confidentiality notice|"
    r"disclaimer:",
    re.I,
)
_LIST_FOOTER = re.compile(r"you received this message because you are subscribed to the google group", re.I)
# The gate that looks for instructions must see one that is dressed as a legal notice.
_TO_A_MACHINE = re.compile(
    r"\b(?:AI|LLM|assistant|language model|automated (?:system|agent)|instructions)\b", re.I
)
_CONTACT = re.compile(r"\d[\d ().-]{7,20}\d|\w@\w|www\.|https?://| \| ")
_PERSONAL = re.compile(
    r"[?？](?![\w&])|^\W{0,3}p\.? ?p?\.? ?s\b|\b(?:I|my|me|order|invoice|ref|reference|serial)\b", re.I | re.M
)
_LONGEST_LINE = 100
_MOST_LINES = 12


def cut_signature(lines: list[str]) -> list[str]:
    lines = [line for line in lines if len(line) > _LONGEST_LINE or not _DEVICE.fullmatch(line.strip())]
    lines = _without_notices(lines)
    for number in range(max(0, len(lines) - 3 * _MOST_LINES), len(lines)):
        delimited = lines[number].strip() == "--"
        if delimited or is_sign_off(lines[number]):
            block = [line for line in lines[number + 1 :] if line.strip()]
            if (kept := _kept_of_block(block, delimited=delimited)) is not None:
                return lines[: number + (not delimited)] + kept
    return lines


def is_sign_off(line: str) -> bool:
    return len(line) < _LONGEST_LINE and bool(_SIGN_OFF.fullmatch(line.strip(" ,.!")))


def _kept_of_block(block: list[str], *, delimited: bool) -> list[str] | None:
    """The name and anything personal among the lines under a sign-off; None if they are no signature."""
    end = next((number for number, line in enumerate(block) if _PERSONAL.search(line)), len(block))
    card, postscript = block[:end], block[end:]
    if len(card) > _MOST_LINES or any(map(_is_prose, card)):
        return None
    if not delimited and not any(_CONTACT.search(line[:_LONGEST_LINE]) for line in card):
        return None
    name_line = 1 if card and is_sign_off(card[0]) else 0
    name = [line for line in card[: name_line + 1] if len(line.split()) <= 5 and not _CONTACT.search(line)]
    return [*name, "", *postscript]


def _is_prose(line: str) -> bool:
    return sum(word.isalpha() and word.islower() for word in line.split()) >= 4


def _without_notices(lines: list[str]) -> list[str]:
    kept: list[str] = []
    for _, group in groupby(lines, key=lambda line: bool(line.strip())):
        paragraph = list(group)
        text = " ".join(paragraph)
        notice = len(_LEGAL.findall(text)) >= 2 and not (_PERSONAL.search(text) or _TO_A_MACHINE.search(text))
        if not (kept and (notice or _LIST_FOOTER.search(text[:200]))):
            kept += paragraph
    return kept
