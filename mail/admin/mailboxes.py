from typing import Any

from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_POST

from connect_site.workspaces.owned_admin import OwnedAdmin
from connect_site.workspaces.scoping import MemberRequest, View, managers_only, owned_or_404
from mail.admin import mailbox_pages
from mail.admin.mailbox_form import MailboxForm
from mail.connecting import consent, oauth
from mail.connecting.checking import MOST_SECONDS, check
from mail.connecting.providers import SERVER_FIELDS, providers
from mail.models import Grant, Mailbox
from mail.smtp import try_again_now

CONSENT = "_consent"
SIGNING_IN = ["sign_in", "username", "password", "own_app", "client_id", "client_secret", "tenant"]


@admin.register(Mailbox)
class MailboxAdmin(OwnedAdmin):
    about = "Connect reads mail that arrives after a mailbox is added. It never marks, moves or deletes any."
    empty = "Add the address that customers write to, at Gmail, Microsoft 365, Fastmail or any IMAP server."
    aside_template = "admin/mail/mailbox.html"
    change_form_template = "admin/mail/mailbox_form.html"
    change_list_template = "admin/mail/mailbox_list.html"
    form = MailboxForm
    list_display = ["address", "status", "role", "agent"]
    ordering = ("address",)
    fieldsets = [
        (None, {"fields": ["address", "provider"]}),
        ("Signing in", {"fields": SIGNING_IN}),
        ("Incoming mail", {"fields": SERVER_FIELDS["imap"], "classes": ["by-hand"]}),
        ("Outgoing mail", {"fields": [*SERVER_FIELDS["smtp"], "files_sent_mail"], "classes": ["by-hand"]}),
        ("No encryption", {"fields": ["unencrypted"], "classes": ["by-hand"]}),
        ("Replies", {"fields": ["name", "role", "signature", "agent_on", "connected"]}),
        ("Proof of the sender", {"fields": ["receiving_server"], "classes": ["collapse"]}),
        ("Folders", {"fields": ["folder", "sent_folder"], "classes": ["collapse"]}),
    ]

    def status(self, mailbox: Mailbox) -> str:
        return mailbox_pages.status_of(mailbox)

    def agent(self, mailbox: Mailbox) -> str:
        return "On" if mailbox.agent_on else "Off: every draft is held"

    def aside(self, request: MemberRequest, row: Mailbox) -> dict[str, Any]:
        return mailbox_pages.state_of(row)

    def has_delete_permission(self, request: MemberRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request) and not (obj and obj.messages.exists())

    def get_urls(self) -> list[URLPattern]:
        views: dict[str, tuple[View, str]] = {
            "test/": (require_POST(self.test), "test"),
            "live/": (mailbox_pages.live, "live"),
            "consent/": (mailbox_pages.consented, "consent"),
            "<uuid:pk>/import/": (mailbox_pages.import_history, "import"),
        }
        ours = [
            path(route, managers_only(view), name=f"mail_mailbox_{name}")
            for route, (view, name) in views.items()
        ]
        return ours + super().get_urls()

    def render_change_form(
        self, request: MemberRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        context |= {
            "providers": [
                (key, one, bool(oauth.operator_setting(key, "CLIENT_ID"))) for key, one in providers().items()
            ],
            "redirect_address": consent.redirect_address(),
            "most_seconds": MOST_SECONDS,
        }
        return super().render_change_form(request, context, *args, **kwargs)

    def test(self, request: MemberRequest) -> HttpResponse:
        pk = request.GET.get("mailbox")
        stored = owned_or_404(request, Mailbox, pk) if pk else None
        form = self.get_form(request, stored)(request.POST, instance=stored)
        results = {} if form.errors else check(form.instance)  # `is_valid` would save it.
        return render(request, "admin/mail/mailbox_test.html", {"form": form, "results": results})

    def perform(self, request: MemberRequest, form: Any) -> Mailbox:
        mailbox = form.instance
        if mailbox._state.adding:
            return form.save()
        changed = form.changes()  # Never what the fetcher is noting.
        if {"address", "username", "imap_host", "folder"} & changed:
            mailbox.cursors.all().delete()
        if {"address", "folder"} & changed and mailbox.synced_at:
            # Other mail, which somebody may have answered by other means.
            mailbox.reads_from = timezone.now()
            changed.add("reads_from")
        if {"address", "folder", *SIGNING_IN, *SERVER_FIELDS["imap"]} & changed:
            mailbox.last_error, mailbox.synced_at = "", None
            changed |= {"last_error", "synced_at"}
        mailbox.save(update_fields=changed)
        Grant.objects.filter(mailbox=mailbox).exclude(given_for=oauth.purpose(mailbox)).delete()
        try_again_now(mailbox)
        return mailbox

    def response_add(self, request: MemberRequest, obj: Any, *args: Any) -> HttpResponse:
        return redirect(consent.begin(request, obj)) if obj.uses_oauth else super().response_add(request, obj)

    def response_change(self, request: MemberRequest, obj: Any) -> HttpResponse:
        never = obj.connected and not Grant.objects.filter(mailbox=obj).exists()
        if obj.uses_oauth and (never or CONSENT in request.POST):
            return redirect(consent.begin(request, obj))
        return super().response_change(request, obj)
