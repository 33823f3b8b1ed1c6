"""Every URL, visited by somebody signed out, staff, a manager, and a manager of another workspace.

Each of our rows carries MARK. Whoever may not use a URL must not see it, and must change nothing of ours.
The API has a walk of its own, in api/test_every_route.py and assistant/chat/test_routes.py.
"""

import io
import zipfile
from contextlib import contextmanager
from copy import deepcopy
from datetime import timedelta
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib import admin
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve, reverse
from django.utils import timezone

from assistant.dashboard.measures import MEASURES
from assistant.demo.business import SUPPORT as DEMO_ADDRESS
from assistant.models import PrivacyAction, Rehearsal, RehearsedGap, Retention
from autonomy import follow_ups
from autonomy.models import Decision, DraftFile, Policy, SavedReply, Webhook
from autonomy.models.offers import Offer
from connect_site.ai.models import ChatModel, Usage
from connect_site.workspaces import invitations, keys
from connect_site.workspaces.models import Change, Membership, OperatorVisit, Role, Workspace
from knowledge import imports, sources
from knowledge.models import Disagreement, Fact, Gap, Lookup, Site
from mail.models import Call, Exclusion, Intake, Mailbox, Restriction, WebForm
from memory.models import Memory
from tests.conftest import member

MARK = "zebrafinch"
ANYONE, SIGNED_IN, STAFF, MANAGER = range(4)
LEVELS = {"visitor": ANYONE, "staff": STAFF, "manager": MANAGER, "outsider": MANAGER}

THREAD_ACTIONS = (
    "live write redraft send assign priority lead tags stage automation review own done wake answer guidance "
    "note follow-up call snooze forward merge"
)
REHEARSAL_ACTIONS = "upload progress cancel delete offer"
WEBHOOK_ACTIONS = "test rotate retry"
# Who may use each page, and the row or the value that its address needs.
PAGES = {
    "healthz": (ANYONE,),
    "metrics": (ANYONE,),
    "admin:login": (ANYONE,),
    "forgot-password": (ANYONE,),
    "first-run": (ANYONE, "wrong"),
    "join": (ANYONE, "wrong"),
    "reset-password": (ANYONE, "user", "wrong"),
    **dict.fromkeys(["workspaces", "enter-workspace", "admin:index", "admin:logout"], (SIGNED_IN,)),
    **dict.fromkeys(["admin:jsi18n", "admin:password_change", "admin:autocomplete", "account"], (SIGNED_IN,)),
    "admin:app_list": (SIGNED_IN, "app"),
    **dict.fromkeys(["home", "try", "dashboard", "dashboard-rows", "what-applies", "demo"], (STAFF,)),
    "assistant": (STAFF,),
    **dict.fromkeys(["import", "import-progress"], (STAFF,)),
    "import-cancel": (STAFF, "batch"),
    "export": (MANAGER,),
    **{f"admin:mail_mailbox_{name}": (MANAGER,) for name in ("test", "live", "consent")},
    "admin:mail_mailbox_import": (MANAGER, "mail_mailbox"),
    "contact-form": (ANYONE, "user"),  # A wrong id: the right one is the visitor's licence to see it.
    "form-key": (MANAGER, "mail_webform"),
    **dict.fromkeys(["fact-in-place", "fact-told", "fact-corrections"], (STAFF, "knowledge_fact")),
    **dict.fromkeys(["gap-answered", "admin:knowledge_gap_regroup"], (STAFF, "knowledge_gap")),
    **dict.fromkeys(["corrections", "offers"], (STAFF,)),
    **dict.fromkeys(["offer-accept", "offer-dismiss"], (STAFF, "autonomy_offer")),
    "admin:knowledge_lookup_test": (MANAGER, "knowledge_lookup"),
    **dict.fromkeys(["contact-export", "contact-erase"], (MANAGER, "mail_contact")),
    **{f"admin:autonomy_webhook_{name}": (MANAGER, "autonomy_webhook") for name in WEBHOOK_ACTIONS.split()},
    "rehearsals": (MANAGER,),
    "rehearsal": (MANAGER, "assistant_rehearsal"),
    **{f"rehearsal-{name}": (MANAGER, "assistant_rehearsal") for name in REHEARSAL_ACTIONS.split()},
    "rehearsal-gap": (MANAGER, "assistant_rehearsedgap"),
    **dict.fromkeys(["inbox", "inbox-live", "inbox-bulk", "new-mail"], (STAFF,)),
    **dict.fromkeys(["checklist", "hide-checklist"], (MANAGER,)),
    "demo-journey": (STAFF, "identity"),
    "thread": (STAFF, "thread"),
    **{f"thread-{name}": (STAFF, "thread") for name in THREAD_ACTIONS.split()},
    **{f"draft-{name}": (STAFF, "draft") for name in ("save", "files", "send", "undo", "discard")},
    "restore": (STAFF, "dropped"),
    **dict.fromkeys(["original", "original-frame", "original-file"], (STAFF, "message")),
    **dict.fromkeys(["attachment", "attachment-picture"], (STAFF, "attachment")),
}
# The same for the admin: who may see the rows, and who may add, change and delete them. None is nobody.
ADMIN = {
    "workspaces_workspace": (MANAGER, None, MANAGER, None),
    "workspaces_membership": (MANAGER, MANAGER, MANAGER, MANAGER),
    "workspaces_invitation": (MANAGER, MANAGER, None, MANAGER),
    "workspaces_change": (MANAGER, None, None, None),
    "workspaces_operatorvisit": (MANAGER, None, None, None),
    "workspaces_apikey": (MANAGER, MANAGER, None, MANAGER),
    "autonomy_webhook": (MANAGER, MANAGER, MANAGER, MANAGER),
    "assistant_retention": (MANAGER, None, MANAGER, None),
    "assistant_privacyaction": (MANAGER, None, None, None),
    "ai_chatmodel": (MANAGER, None, MANAGER, None),
    "ai_usage": (MANAGER, None, None, None),
    "mail_contact": (STAFF, STAFF, STAFF, None),
    "mail_call": (STAFF, STAFF, STAFF, STAFF),
    "mail_restriction": (STAFF, STAFF, None, MANAGER),
    "mail_intake": (MANAGER, None, MANAGER, None),
    "mail_exclusion": (MANAGER, MANAGER, MANAGER, MANAGER),
    "mail_mailbox": (MANAGER, MANAGER, MANAGER, MANAGER),
    "mail_webform": (MANAGER, MANAGER, MANAGER, MANAGER),
    "knowledge_source": (STAFF, STAFF, STAFF, STAFF),
    "knowledge_site": (STAFF, STAFF, STAFF, STAFF),
    "knowledge_fact": (STAFF, STAFF, STAFF, None),
    "knowledge_gap": (STAFF, None, STAFF, STAFF),
    "knowledge_disagreement": (STAFF, None, STAFF, None),
    "knowledge_lookup": (MANAGER, MANAGER, MANAGER, MANAGER),
    "memory_memory": (STAFF, STAFF, STAFF, STAFF),
    "autonomy_policy": (MANAGER, None, MANAGER, None),
    "autonomy_decision": (MANAGER, None, None, None),
    "autonomy_followup": (STAFF, None, STAFF, None),
    "autonomy_savedreply": (STAFF, STAFF, STAFF, STAFF),
}
for model, (see, add, _, delete) in ADMIN.items():
    PAGES |= {
        f"admin:{model}_changelist": (see,),
        f"admin:{model}_add": (add,),
        f"admin:{model}_change": (see, model),
        f"admin:{model}_history": (see, model),
        f"admin:{model}_delete": (delete, model),
    }
# Django's own redirects, which have no name: from a row's old address, and for a missing slash.
UNNAMED = {"<path:object_id>/", "(?P<url>.*)$"}


def url_names(patterns, prefix=""):
    for one in patterns:
        if isinstance(one, URLResolver):
            yield from url_names(one.url_patterns, f"{one.namespace}:" if one.namespace else prefix)
        else:
            yield prefix + one.name if one.name else str(one.pattern)


@pytest.fixture
def ours(desk, scripted):
    workspace, owned = desk.workspace, {"workspace": desk.workspace}
    Workspace.objects.filter(pk=workspace.pk).update(name=MARK, kind=Workspace.Kind.DEMO)
    colleague = member(workspace, MARK, Role.STAFF)
    photo = (f"{MARK}.jpg", "image/jpeg", b"\xff\xd8\xff" + MARK.encode() * 20_000)
    draft = desk.held(f"Do you sell {MARK} cages?", subject=MARK, sender=f"{MARK}@post.example", attach=photo)
    thread, message = draft.thread, draft.messages.get()
    source = sources.add_text(workspace, MARK, f"A {MARK} lives for 5 years.")
    sources.add_text(workspace, MARK, f"A {MARK} lives for 9 years.")
    Mailbox.objects.create(address=DEMO_ADDRESS, name=MARK, connected=False, **owned)
    desk.policy(sensitive_topics=MARK)
    Intake.objects.update(relays=f"{MARK}.example")
    ChatModel.objects.update(name=MARK, url=scripted.url)
    scripted.says({})
    usage = {"input_tokens": 1, "output_tokens": 1, "cost": 1, "milliseconds": 1}
    rehearsal = Rehearsal.objects.create(name=MARK, **owned)
    rows = [
        workspace,
        Membership.objects.get(user=colleague),
        invitations.invite(workspace, f"{MARK}@new.example", Role.STAFF, by=colleague),
        Change.objects.get(),
        keys.make(workspace, MARK, Role.STAFF, by=colleague)[0],
        Webhook.objects.create(url=f"https://{MARK}.example/", events=[], **owned),
        Retention.of(workspace),
        PrivacyAction.objects.create(kind="exported", detail=MARK, **owned),
        OperatorVisit.objects.create(operator=colleague, **owned),
        ChatModel.of(workspace),
        Usage.objects.create(purpose=MARK, model=MARK, **usage, **owned),
        thread.contact,
        Call.objects.create(contact=thread.contact, notes=MARK, **owned),
        Restriction.objects.create(address=f"{MARK}@gone.example", **owned),
        Intake.of(workspace),
        Exclusion.objects.create(kind="domain", value=f"{MARK}.example", **owned),
        Mailbox.objects.create(address=f"{MARK}@tern.example", connected=False, **owned),
        WebForm.objects.create(mailbox=desk.mailbox, title=MARK, **owned),
        source,
        Fact.objects.get(source=source),
        Site.objects.create(url=f"https://{MARK}.example", **owned),
        Gap.objects.get(),
        Disagreement.objects.get(),
        Memory.objects.create(key=MARK, text=MARK, **owned),
        Policy.of(workspace),
        Decision.objects.first(),
        follow_ups.add(thread, MARK, owner=colleague),
        SavedReply.objects.create(title=MARK, text=MARK, **owned),
        Offer.objects.create(kind="knowledge", text=MARK, marks=[], **owned),
        Lookup.objects.create(name=MARK, url=f"https://{MARK}.example/{{reference}}", shape="Z-##", **owned),
        rehearsal,
        RehearsedGap.objects.create(rehearsal=rehearsal, question=MARK, embedding=[1], **owned),
    ]
    return {row._meta.label_lower.replace(".", "_"): row.pk for row in rows} | {
        "thread": thread.pk,
        "draft": draft.pk,
        "message": message.pk,
        "identity": message.identity,
        "attachment": message.attachments.get().pk,
        "dropped": desk.mail(MARK, subject=MARK, Auto_Submitted="auto-replied").pk,
        "file": DraftFile.objects.create(draft=draft, name=MARK, content=b"", **owned).pk,
        "user": colleague.pk,
        "batch": imports.add(workspace, f"{MARK}.txt", MARK.encode()).batch,
        "wrong": uuid4().hex,
        "app": "mail",
    }


def everything_of(workspace):
    tables = [model._meta.db_table for model in apps.get_models() if hasattr(model, "within")]
    parts = [f"SELECT md5(t::text) FROM {table} t WHERE workspace_id = %(id)s" for table in tables]
    with connection.cursor() as cursor:
        cursor.execute(
            " UNION ALL ".join([*parts, "SELECT md5(t::text) FROM workspaces_workspace t WHERE id = %(id)s"]),
            {"id": workspace.pk},
        )
        return set(cursor.fetchall())


@contextmanager
def undone_afterwards():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def body_of(response):
    if not response.streaming:
        return response.content
    export = zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    return b"".join(map(export.read, export.namelist()))


def visits(name, ours):
    """A plain GET, a GET that searches and filters for our rows, and a POST that names them."""
    _, *needs = PAGES[name]
    url = reverse(name, args=[ours[need] for need in needs])
    names = {
        "mailbox": ours["mail_mailbox"],
        "contact": ours["mail_contact"],
        "source": ours["knowledge_source"],
    }
    form = names | {
        **dict.fromkeys(
            ["text", "notes", "promise", "answer", "question", "tags", "key", "subject"], "Changed"
        ),
        "chosen": ours["thread"],
        "other": ours["thread"],
        "_selected_action": ours["knowledge_source"],
        "gap": ours["knowledge_gap"],
        "follow_up": ours["autonomy_followup"],
        "remove": ours["file"],
        "do": "stage:spam",
        "stage": "spam",
        "owner": ours["user"],
        "tier": 3,
        "address": "a@post.example",
        "post": "yes",
        "slug": "tern",
        "action": "delete_selected",
    }
    if name == "admin:autocomplete":
        for model, model_admin in admin.site._registry.items():
            for field in model_admin.autocomplete_fields:
                where = {"app_label": model._meta.app_label, "model_name": model._meta.model_name}
                yield "get", f"{url}?{urlencode(where | {'field_name': field})}", {}
    elif name == "dashboard-rows":
        days = {"first": timezone.now().date() - timedelta(2), "last": timezone.now().date() + timedelta(2)}
        for measure in MEASURES.values():
            if measure.role == Role.STAFF:
                yield "get", f"{url}?{urlencode(days | {'measure': measure.slug})}", {}
    else:
        yield "get", url, {}
        if not needs and not name.endswith("_changelist"):
            yield "get", f"{url}?{urlencode(names)}", {}
    if name.endswith("_changelist") or name == "inbox":
        yield "get", f"{url}?q=zebra&view=filtered" if name == "inbox" else f"{url}?q=zebra", {}
    if name == "inbox":
        yield "get", f"{url}?q=cages", {}
    if name != "admin:autocomplete":
        yield "post", url, form


def test_the_walk_knows_every_url_and_admin_action():
    pages = {name for name in url_names(get_resolver().url_patterns) if not name.startswith("api:")}
    assert pages - UNNAMED == set(PAGES)
    assert not list(admin.site.actions)
    assert not any(
        one.actions or one.actions_list or one.actions_detail for one in admin.site._registry.values()
    )


@pytest.mark.parametrize("who", LEVELS)
def test_every_url_lets_in_only_those_who_may(request, who, ours, workspace):
    client, faults, saw_ours = Client(), [], set()
    user = None if who == "visitor" else request.getfixturevalue(who)
    if user:
        client.force_login(user)
    before, cookies = everything_of(workspace), client.cookies
    for name, (level, *needs) in PAGES.items():
        allowed = level is not None and LEVELS[who] >= level
        foreign = who == "outsider" and level != ANYONE and bool(set(needs) - {"app"})
        for method, url, data in visits(name, ours):
            with undone_afterwards():
                client.cookies = deepcopy(cookies)  # The last visit may have signed out.
                response = (
                    getattr(client, method)(url, data, follow=True) if data else client.get(url, follow=True)
                )
                status, shown = response.status_code, MARK.encode() in body_of(response)
                landed = resolve(response.request["PATH_INFO"]).view_name
                changed = everything_of(workspace) != before
            may_change = allowed and who in ("staff", "manager") and level != ANYONE
            if name.endswith("_change") and name.startswith("admin:") and needs:
                may_change = may_change and LEVELS[who] >= (ADMIN[needs[0]][2] or 99)
            saw_ours |= {name} if shown else set()
            checks = {
                "fails": status >= 500 and name != "healthz",
                "changes our rows": changed and not may_change,
                "shows our rows": shown and who in ("visitor", "outsider"),
                "is not sent to sign in": who == "visitor" and not allowed and landed != "admin:login",
                "is let in": user and not allowed and status not in (403, 405) and not foreign,
                "finds our row": foreign and status == 200 and response.request["PATH_INFO"] == url,
                "is kept out": allowed and user and who != "outsider" and method == "get" and level != ANYONE
                and status not in (200, 405),
            }  # fmt: skip
            faults += [
                f"{who} {fault}: {method} {name} ({status})" for fault, holds in checks.items() if holds
            ]
    assert faults == []
    if who == "manager":  # Or "shows our rows" could not fail.
        assert saw_ours >= {"thread", "attachment", "admin:autocomplete", "admin:mail_call_changelist"}
