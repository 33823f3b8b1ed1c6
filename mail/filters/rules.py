from dataclasses import dataclass


@dataclass(frozen=True)
class Rules:
    """A workspace's filter settings. A domain covers its subdomains, and case never matters."""

    own_addresses: frozenset[str] = frozenset()
    relays: frozenset[str] = frozenset()  # Addresses or domains.
    excluded_domains: frozenset[str] = frozenset()
    excluded_addresses: frozenset[str] = frozenset()
    excluded_keywords: frozenset[str] = frozenset()
    banking_preset: bool = True
    security_preset: bool = True


@dataclass(frozen=True)
class Drop:
    code: str
    reason: str
    private: bool = False  # Only the sender, the masked subject and the reason may be stored.
