"""What the receiving server wrote on a mail: its DMARC result (RFC 8601) and its spam filter's verdict."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mail.reading.addresses import read_addresses
from mail.reading.letter import Marks
from mail.terms import Dmarc

NAMELESS = "(no name)"  # Microsoft leaves out the name that RFC 8601 asks for.
_LONGEST_RESULTS = 10_000
_DEEPEST_COMMENT = 3
_QUOTED_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\]){0,500}+"|\((?:\\.|[^()\\]){0,500}+\)')
_DMARC = r"(?:^|;) *+dmarc(?:/1)? *+= *+"
_FAILED = re.compile(_DMARC + r"(?:fail|reject|quarantine)\b")
_PASSED = re.compile(_DMARC + r"pass(?![^\s;])([^;]*+)")
_SPF = re.compile(r"(?:^|;) *+spf *+=")
_JUDGED_DOMAIN = re.compile(r"\sheader\.from *+= *+<?(?:[^\s@]*+@)?([\w.-]*)")
_YES = r"^(?:yes|true|1|spam|high)\b"
_SPAM_HEADERS = {
    **dict.fromkeys(["x-spam", "x-spam-flag", "x-spam-status", "x-spam-verdict", "x-spam-result"], _YES),
    **dict.fromkeys(["x-gm-spam", "x-gm-phishy", "x-suspected-spam", "x-barracuda-spam-status"], _YES),
    **dict.fromkeys(["x-bogosity", "x-dspam-result"], _YES),
    "x-ses-spam-verdict": r"^fail",
    "x-spamd-result": r"^default: true",
    "x-rspamd-action": r"^(?:add.header|rewrite.subject|reject)",
    "x-yahoofilteredbulk": r".",
    # Microsoft's spam confidence level: 5 and above is junk.
    "x-ms-exchange-organization-scl": r"^[5-9]",
    "x-forefront-antispam-report": r"\b(?:scl:[5-9]|sfv:(?:spm|sks|skb|blk)|cat:(?:h?spm|h?phi?sh|spoof))\b",
    "subject": r"^(?:\*{2,5} ?spam ?\*{2}|\[(?:possible |suspected )?spam\]|\{spam\??\})",
}


def read_marks(headers: Mapping[str, Sequence[str]]) -> Marks:
    """The headers must still be encoded, or an address that the server quotes could spell a result."""
    block = list(_own_block(headers.get("authentication-results", ())))
    # Wherever a spam mark stands it counts, since a sender who forges one only holds their own mail.
    spam = any(
        re.search(says_spam, value, re.I)
        for name, says_spam in _SPAM_HEADERS.items()
        for value in headers.get(name, ())
    )
    # A failure is looked for in the whole text, so that no stray bracket can hide it.
    if any(_FAILED.search(f"{results};{_bare(results)}") for results in block):
        return Marks(Dmarc.FAIL, _author_domain(headers), spam)
    if passed := _sole_pass(block):
        named, author = _JUDGED_DOMAIN.search(passed[1]), _author_domain(headers)
        return Marks(
            Dmarc.PASS, named[1] if named and named[1] else author, spam, _passed_at(block[0], author)
        )
    return Marks(spam=spam)


def _passed_at(topmost: str, author: str) -> str:
    """Only the topmost header is surely the server's: a sender can write one that looks like its next."""
    passed = _sole_pass([topmost])
    named = _JUDGED_DOMAIN.search(passed[1]) if passed else None
    if not (author and named and named[1] == author):
        return ""
    name = _bare(topmost).partition(";")[0].strip().partition(" ")[0]
    return NAMELESS if "=" in name else name


def _own_block(all_results: Sequence[str]) -> Iterator[str]:
    """The topmost header and, where a server writes one for each check, the rest of its own.

    Servers add headers on top and check SPF before DMARC, so what is under their SPF result is not theirs.
    """
    server = None
    for header in all_results:
        results = header[:_LONGEST_RESULTS].lower()
        name = _bare(results).partition(";")[0].strip().partition(" ")[0]
        operator = name.split(".")[-2:]  # iCloud signs as dmarc.icloud.com, spf.icloud.com and so on.
        if server not in (None, operator):
            return
        yield results
        if _SPF.search(results):
            return
        server = operator


def _sole_pass(block: list[str]) -> re.Match[str] | None:
    """Servers repeat the sender's envelope, and not all escape it, so an ambiguous pass is none."""
    if any("dmarc" in quoted for results in block for quoted in results.split('"')[1::2]):
        return None
    bare = ";".join(map(_bare, block))
    return _PASSED.search(bare) if len(re.findall(_DMARC, bare)) == 1 else None


def _bare(results: str) -> str:
    """Without comments and quoted strings, which repeat what the sender said."""
    results = re.sub(r'header\.from="([\w.@-]{1,254})"', r"header.from=\1", results)
    for _ in range(_DEEPEST_COMMENT):
        results = _QUOTED_OR_COMMENT.sub(" ", results)
    return results


def _author_domain(headers: Mapping[str, Sequence[str]]) -> str:
    """Empty unless the mail has exactly one author, as DMARC requires."""
    authors = read_addresses(", ".join(headers.get("from", ())))
    return authors[0].address.rpartition("@")[2] if len(authors) == 1 else ""
