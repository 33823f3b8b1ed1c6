"""Bounces (RFC 3464, and the free-text kinds) and complaint reports (RFC 5965)."""

import re
from collections.abc import Iterator

from mail.reading.addresses import ADDRESS
from mail.reading.charsets import decode
from mail.reading.headers import message_ids
from mail.reading.letter import Letter, Report
from mail.reading.mime import Part

_DAEMON = re.compile(
    r"mail(?:er)?.?daemon|post.?master|mail.?delivery|(?:mail|system) administrator|\bndr\b", re.I
)
_FAILURE = re.compile(
    r"undeliver|delivery (?:status|fail|has failed|problem|report|notification|error)|"
    r"fail(?:ure|ed) (?:notice|delivery|permanently)|returned mail|"
    r"(?:message|mail)[^.]{0,80}(?:not|n't) (?:be )?delivered|unable to deliver|unzustellbar|non remis|"
    r"no se puede entregar|user unknown|delayed mail|delivery delayed|(?<![\d.])55[0-4][ -]|"
    r"invalid (?:user|recipient)",
    re.I,
)
_DELAY = re.compile(
    r"\bdelay|will (?:be )?retr|keep trying|continue (?:to )?(?:try|attempt)|only a warning", re.I
)
_NO_SUCH_ADDRESS = re.compile(
    r"(?:user|recipient|address|mailbox|host|domain)(?: is| was)? (?:unknown|not found|disabled)|"
    r"unknown (?:user|recipient)|no such (?:user|mailbox|address)|does(?: not|n't) exist|no mailbox",
    re.I,
)
_STATUS_CODE = re.compile(r"(?<![\d.])[45]\.\d\.\d{1,3}(?!\.?\d)")
_SMTP_REPLY = re.compile(r"(?<![\d.])[45][0-7]\d[ -]")
_COPY_STARTS = re.compile(r"^(?:received|return-path|message-id|dkim-signature):", re.I | re.M)
_STATUS_TYPES = {"message/delivery-status", "message/global-delivery-status"}
_COPY_TYPES = {"message/rfc822", "message/global", "text/rfc822-headers", "message/global-headers"}
_LONGEST_STATUS = 300


def read_report(letter: Letter, top: Part, text: str) -> Report | None:
    parts = list(_leaves(top))

    def content(*types: str) -> str:
        return "\n\n".join(decode(part.content()) for part in parts if part.media_type in types)

    notice, *inline_copy = _COPY_STARTS.split(text, maxsplit=1)
    copy = content(*_COPY_TYPES) or (text[len(notice) :] if inline_copy else "")
    ids = tuple(message_ids(" ".join(_fields(copy, "message-id")[:1]))) or letter.references[-1:]
    feedback = content("message/feedback-report")
    if feedback or (copy and _fields(copy, "x-hmxmroriginalrecipient")):
        return _complaint(feedback, copy, ids)
    from_daemon = _DAEMON.search(f"{letter.sender.address.partition('@')[0]} {letter.header('from')}")
    status = content(*_STATUS_TYPES)
    if status and (from_daemon or top.media_type == "multipart/report"):
        return _standard_bounce(status, notice, ids)
    if "x-failed-recipients" in letter.headers or (
        from_daemon and _FAILURE.search(f"{letter.subject} {notice}")
    ):
        return _worded_bounce(letter, notice, ids)
    return None


def _complaint(feedback: str, copy: str, ids: tuple[str, ...]) -> Report:
    kind = next(iter(_fields(feedback, "feedback-type")), "abuse").lower()[:40]
    named = (
        _fields(feedback, "original-rcpt-to|removal-recipient")
        or _fields(copy, "x-hmxmroriginalrecipient|to")[:1]
    )
    # An authentication report shares the format, but no recipient complained.
    complained = kind not in {"auth-failure", "not-spam"}
    return Report(complained, complained, _addresses(named), ids, f"Feedback report: {kind}")


def _standard_bounce(status: str, notice: str, ids: tuple[str, ...]) -> Report:
    blocks = [block for block in status.split("\n\n") if _fields(block, "final-recipient|original-recipient")]
    failed = [block for block in blocks if "fail" in " ".join(_fields(block, "action")).lower()]
    hard = [block for block in failed if _is_permanent(" ".join(_fields(block, "status|diagnostic-code")))]
    told = hard or failed or blocks
    recipients = [value for block in told for value in _fields(block, "original-recipient|final-recipient")]
    first = told[0] if told else ""
    words = _fields(first, "diagnostic-code") or _fields(first, "status") or [_cause(notice)]
    return Report(
        False,
        bool(hard),
        _addresses(recipients),
        ids,
        re.sub(r"(?i)^smtp; ?", "", words[0])[:_LONGEST_STATUS],
    )


def _worded_bounce(letter: Letter, notice: str, ids: tuple[str, ...]) -> Report:
    ours = {letter.sender.address, *(to.address for to in letter.to)}
    named = _addresses(list(letter.headers.get("x-failed-recipients", ())))
    mentioned = [
        address for address in _addresses([notice]) if address not in ours and not _DAEMON.match(address)
    ]
    permanent = _is_permanent(notice) and not _DELAY.search(f"{letter.subject} {notice}")
    return Report(False, permanent, named or tuple(mentioned[:1]), ids, _cause(notice))


def _is_permanent(words: str) -> bool:
    if code := _STATUS_CODE.search(words):
        return code[0].startswith("5")
    if reply := _SMTP_REPLY.search(words):
        return reply[0].startswith("5")
    return bool(_NO_SUCH_ADDRESS.search(words)) or "permanent" in words.lower()


def _cause(notice: str) -> str:
    lines = notice.split("\n")
    signs = (_STATUS_CODE, _SMTP_REPLY, _NO_SUCH_ADDRESS, _FAILURE)
    line = next((line for sign in signs for line in lines if sign.search(line)), notice)
    return " ".join(line.split())[:_LONGEST_STATUS]


def _fields(text: str, names: str) -> list[str]:
    values = re.findall(rf"^(?:{names}):(.*+(?:\n[ \t].*+)*+)", text, re.I | re.M)
    return [" ".join(value.split()) for value in values]


def _addresses(values: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(address.lower() for address in ADDRESS.findall(" ".join(values))))


def _leaves(part: Part) -> Iterator[Part]:
    if not part.children:
        yield part
    for child in part.children:
        yield from _leaves(child)
