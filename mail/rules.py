from connect_site.workspaces.models import Workspace
from mail.filters import Rules
from mail.models import Exclusion, Intake, Mailbox


def rules_for(workspace: Workspace) -> Rules:
    """What a workspace's managers have told the filters."""
    intake = Intake.of(workspace)
    exclusions = list(Exclusion.within(workspace))

    def excluded(kind: str) -> frozenset[str]:
        return frozenset(one.value for one in exclusions if one.kind == kind)

    return Rules(
        own_addresses=frozenset(Mailbox.within(workspace).values_list("address", flat=True)),
        relays=frozenset(intake.relays.lower().replace(",", " ").split()),
        excluded_domains=excluded(Exclusion.Kind.DOMAIN),
        excluded_addresses=excluded(Exclusion.Kind.ADDRESS),
        excluded_keywords=excluded(Exclusion.Kind.KEYWORD),
        banking_preset=intake.banking_preset,
        security_preset=intake.security_preset,
    )
