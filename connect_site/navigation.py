"""The one sidebar, and the tabs between pages that share an entry in it."""

from typing import Any

from django.urls import reverse

from connect_site.workspaces.models import Role, Workspace
from connect_site.workspaces.scoping import has_role


def _list(model: str) -> str:
    return f"admin:{model}_changelist"


# Each group's title and role; each entry's title and icon; then its one URL name, or its tabs.
GROUPS: tuple[tuple[str, Role, tuple[tuple[str, str, str | dict[str, str]], ...]], ...] = (
    ("", Role.STAFF, (
        ("Inbox", "inbox", "inbox"),
        ("Assistant", "forum", "assistant"),
        ("Dashboard", "monitoring", "dashboard"),
        ("Follow-ups", "event", _list("autonomy_followup")),
        ("Contacts", "person", {
            "Contacts": _list("mail_contact"),
            "Calls": _list("mail_call"),
            "Do not contact": _list("mail_restriction"),
        }),
    )),
    ("Knowledge", Role.STAFF, (
        ("Sources", "menu_book", {
            "Sources": _list("knowledge_source"),
            "Import files": "import",
            "Web sites": _list("knowledge_site"),
            "Facts": _list("knowledge_fact"),
            "Disagreements": _list("knowledge_disagreement"),
            "Corrections": "corrections",
        }),
        ("Gaps", "help", _list("knowledge_gap")),
        ("Offers", "lightbulb", "offers"),
        ("Memory", "psychology", {"All rows": _list("memory_memory"), "What applies": "what-applies"}),
        ("Saved replies", "bookmark", _list("autonomy_savedreply")),
        ("Try a question", "science", "try"),
    )),
    ("Manage", Role.MANAGER, (
        ("Auto-send policy", "send", _list("autonomy_policy")),
        ("Rehearsals", "play_circle", "rehearsals"),
        ("Mailboxes", "alternate_email", {
            "Mailboxes": _list("mail_mailbox"),
            "Contact forms": _list("mail_webform"),
        }),
        ("Lookups", "package_2", _list("knowledge_lookup")),
        ("Filters", "filter_alt", {
            "Privacy exclusions": _list("mail_exclusion"),
            "Presets and allowance": _list("mail_intake"),
        }),
        ("Chat model", "smart_toy", {"Model and budget": _list("ai_chatmodel"), "Usage": _list("ai_usage")}),
        ("API", "api", {
            "API keys": _list("workspaces_apikey"),
            "Webhooks": _list("autonomy_webhook"),
        }),
        ("Members", "group", {
            "Members": _list("workspaces_membership"),
            "Invitations": _list("workspaces_invitation"),
        }),
        ("Workspace", "business", {
            "Workspace": _list("workspaces_workspace"),
            "Retention period": _list("assistant_retention"),
        }),
        ("Logs", "history", {
            "Decision log": _list("autonomy_decision"),
            "Change log": _list("workspaces_change"),
            "Privacy log": _list("assistant_privacyaction"),
            "Operator visits": _list("workspaces_operatorvisit"),
        }),
    )),
)  # fmt: skip
DEMO = ("Write as a customer", "edit_square", "demo")


def sidebar(request: Any) -> list[dict[str, Any]]:
    groups: list[dict[str, Any]] = [
        {"title": title, "items": [_entry(request, *entry) for entry in entries]}
        for title, role, entries in GROUPS
        if has_role(request, role)
    ]
    if groups and request.workspace.kind == Workspace.Kind.DEMO:
        groups[0]["items"].insert(2, _entry(request, *DEMO))
    return groups or [{"items": [_entry(request, "Workspaces", "business", "workspaces")]}]


def _entry(request: Any, title: str, icon: str, pages: str | dict[str, str]) -> dict[str, Any]:
    names = {title: pages} if isinstance(pages, str) else pages
    links = {label: reverse(name) for label, name in names.items()}
    tabs = [
        {"title": label, "link": url, "active": request.path.startswith(url)} for label, url in links.items()
    ]
    return {
        "title": title,
        "icon": icon,
        "link": tabs[0]["link"],
        "active": any(tab["active"] for tab in tabs),
        "tabs": tabs if len(tabs) > 1 else [],
    }
