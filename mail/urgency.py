"""A first guess at what is urgent, so that such mail does not wait its turn for triage."""

import re

WORDS = ("urgent", "emergency", "asap", "immediately", "injur", "fraud", "chargeback", "solicitor", "lawyer")
READ_CHARACTERS = 2000
_URGENT = re.compile(rf"\b({'|'.join(WORDS)})", re.I)


def sounds_urgent(subject: str, text: str) -> bool:
    return bool(_URGENT.search(f"{subject}\n{text[:READ_CHARACTERS]}"))
