"""A name and its initials are one name: "United Kingdom", "UK" and "U.K."."""

import re

from connect_site.language.terms import stem, words

_INITIALS = re.compile(r"\b(?:[A-Z]{2,6}\b|(?:[A-Z]\.){1,5}[A-Z]\b)")


def abbreviated(claim: str, evidence: str) -> set[str]:
    """The stems of the claim's names that the evidence writes in another of these ways."""
    found: set[str] = set()
    for letters in {match.replace(".", "") for match in _INITIALS.findall(f"{claim} {evidence}")}:
        short = r"\b" + r"\.?".join(letters) + r"\b"
        full = r"\b" + "(?: of| and| for)? ".join(f"{letter}[a-z]+" for letter in letters)
        for ours, theirs in ((short, f"{short}|{full}"), (full, short)):
            if (name := re.search(ours, claim)) and re.search(theirs, evidence):
                found.update(map(stem, words(name[0])))
    return found
