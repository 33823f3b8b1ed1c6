"""The one sidebar."""

from typing import Any

from django.urls import reverse

from connect_site.workspaces.models import Role, Workspace
from connect_site.workspaces.scoping import has_role

# Each group's title and role, then each link's title, icon and URL name.
GROUPS = (
    ("", Role.STAFF, (
        ("Inbox", "inbox", "inbox"),
        ("Follow-ups", "event", "admin:autonomy_followup_changelist"),
        ("Contacts", "person", "admin:mail_contact_changelist"),
        ("Calls", "call", "admin:mail_call_changelist"),
    )),
    ("Knowledge", Role.STAFF, (
        ("Sources", "menu_book", "admin:knowledge_source_changelist"),
        ("Facts", "fact_check", "admin:knowledge_fact_changelist"),
        ("Gaps", "help", "admin:knowledge_gap_changelist"),
        ("Disagreements", "compare_arrows", "admin:knowledge_conflict_changelist"),
        ("Memory", "psychology", "admin:memory_memory_changelist"),
    )),
    ("Manage", Role.MANAGER, (
        ("Auto-send policy", "send", "admin:autonomy_policy_changelist"),
        ("Mailboxes", "alternate_email", "admin:mail_mailbox_changelist"),
        ("Filters and allowance", "filter_alt", "admin:mail_intake_changelist"),
        ("Privacy exclusions", "visibility_off", "admin:mail_exclusion_changelist"),
        ("Do not contact", "block", "admin:mail_restriction_changelist"),
        ("Chat model", "smart_toy", "admin:ai_chatmodel_changelist"),
        ("Model calls", "receipt_long", "admin:ai_usage_changelist"),
        ("Members", "group", "admin:workspaces_membership_changelist"),
        ("Workspace", "business", "admin:workspaces_workspace_changelist"),
        ("Decision log", "history", "admin:autonomy_decision_changelist"),
        ("Operator visits", "shield_person", "admin:workspaces_operatorvisit_changelist"),
    )),
)  # fmt: skip
DEMO = ("Write as a customer", "edit_square", "demo")


def sidebar(request: Any) -> list[dict[str, Any]]:
    groups: list[dict[str, Any]] = [
        {
            "title": title,
            "collapsible": role == Role.MANAGER,
            "items": [_link(request, *link) for link in links],
        }
        for title, role, links in GROUPS
        if has_role(request, role)
    ]
    if groups and request.workspace.kind == Workspace.Kind.DEMO:
        groups[0]["items"].insert(1, _link(request, *DEMO))
    return groups or [{"items": [_link(request, "Workspaces", "business", "workspaces")]}]


def _link(request: Any, title: str, icon: str, name: str) -> dict[str, Any]:
    url = reverse(name)
    return {"title": title, "icon": icon, "link": url, "active": request.path.startswith(url)}
