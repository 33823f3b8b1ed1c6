from typing import Any

from django import forms
from django.contrib import admin

from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import OwnedAdmin, SettingsAdmin
from connect_site.workspaces.scoping import MemberRequest
from mail.models import Call, Contact, Exclusion, Intake, Mailbox, Restriction


@admin.register(Mailbox)
class MailboxAdmin(OwnedAdmin):
    about = "Connect reads mail that arrives after a mailbox is added. It never marks, moves or deletes any."
    list_display = ["address", "role", "agent_on", "connected", "synced_at", "last_error"]
    fieldsets = [
        (None, {"fields": ["address", "name", "role", "signature", "agent_on", "connected"]}),
        ("Signing in", {"fields": ["username", "password"]}),
        ("Incoming mail", {"fields": ["imap_host", "imap_port", "imap_security", "folder"]}),
        ("Outgoing mail", {"fields": ["smtp_host", "smtp_port", "smtp_security"]}),
    ]

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Mailbox:
        mailbox = form.instance
        if mailbox._state.adding:
            return form.save()
        changed = [*form.fields, "last_error"]  # Not the cursor, which the fetcher is moving.
        if {"address", "username", "imap_host", "folder"} & set(form.changed_data):
            mailbox.uid_validity = None
            changed.append("uid_validity")
        mailbox.last_error = ""
        mailbox.save(update_fields=changed)
        return mailbox


@admin.register(Intake)
class IntakeAdmin(SettingsAdmin):
    about = "Dropped mail is listed in the inbox under Filtered, where one click restores it."


@admin.register(Exclusion)
class ExclusionAdmin(OwnedAdmin):
    about = "Mail that matches is dropped before its body is stored, and never reaches a chat model."
    list_display = ["value", "kind"]
    search_fields = ["value"]


@admin.register(Restriction)
class RestrictionAdmin(OwnedAdmin):
    about = "No mail leaves for these addresses, except a person's answer to somebody who only unsubscribed."
    list_display = ["address", "kind", "reason", "created_at"]
    list_filter = ["kind"]
    search_fields = ["address"]


@admin.register(Contact)
class ContactAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "A contact appears with their first mail. Active Client and Closed contacts always get a person."
    can_delete = False
    list_display = ["address", "name", "lead"]
    list_filter = ["lead"]
    search_fields = ["address", "name"]

    def get_readonly_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return ["address"] if obj else []  # Changing it would send one customer's replies to another.


@admin.register(Call)
class CallAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "What was said on the phone. Calls are never answered automatically."
    list_display = ["contact", "notes", "by", "created_at"]
    list_select_related = ["contact", "by"]
    autocomplete_fields = ["contact"]
    search_fields = ["notes", "contact__address", "contact__name"]

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Call:
        form.instance.by = form.instance.by or request.user
        return form.save()
