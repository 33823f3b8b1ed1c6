from typing import Any

from django import forms
from django.contrib import admin
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.text import Truncator

from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import OwnedAdmin, badge, link
from connect_site.workspaces.pages import Form
from connect_site.workspaces.scoping import MemberRequest, has_role
from mail.contacting import clear, restrict
from mail.models import Call, Contact, Restriction

MOST_SHOWN = 20


@admin.register(Contact)
class ContactAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "Active Client and Closed contacts always get a person. Connect never changes a lead status."
    empty = "A contact appears here with their first mail."
    aside_template = "admin/mail/contact.html"
    can_delete = False
    fields = ["address", "name", "lead"]
    list_display = ["address", "name", "lead", "memory"]
    list_filter = ["lead"]
    search_fields = ["address", "name"]

    def get_readonly_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return ["address"] if obj else []  # Changing it would send one customer's replies to another.

    def as_choice(self, row: Contact) -> str:
        return f"{row.name} ({row.address})" if row.name else row.address  # Names are not unique.

    def memory(self, contact: Contact) -> str:
        return link(f"{reverse('what-applies')}?{urlencode({'contact': contact.address})}", "What applies")

    def aside(self, request: MemberRequest, row: Contact) -> dict[str, Any]:
        return {
            "threads": row.threads.filter(merged_into=None).order_by("-since")[:MOST_SHOWN],
            "calls": row.calls.select_related("by").order_by("-created_at")[:MOST_SHOWN],
            "restrictions": Restriction.within(row.workspace).filter(address=row.address),
            "most_shown": MOST_SHOWN,
            "is_manager": has_role(request, Role.MANAGER),
        }


@admin.register(Call)
class CallAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "What was said on the phone. Calls are never answered automatically."
    empty = "Log a call, and a draft that contradicts your notes is held."
    add_label = "Log a call"
    list_display = ["contact", "said", "by", "created_at"]
    list_select_related = ["contact", "by"]
    autocomplete_fields = ["contact"]
    search_fields = ["notes", "contact__address", "contact__name"]

    @admin.display(description="Notes")
    def said(self, call: Call) -> str:
        return Truncator(call.notes).chars(160)

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Call:
        form.instance.by = form.instance.by or request.user
        return form.save()


class ClearingForm(Form):
    why = forms.CharField(label="Why? (optional)", required=False, max_length=300)


@admin.register(Restriction)
class RestrictionAdmin(OwnedAdmin):
    role = Role.STAFF
    about = (
        "No mail leaves for these addresses, except a person's answer to somebody who only unsubscribed. "
        "Only a manager can clear an entry."
    )
    empty = "Bounces, complaints and requests to unsubscribe appear by themselves. You can add any address."
    add_label = "Add an address"
    delete_label = "Clear the entry"
    can_change = False  # Editing the address would clear an entry, with no manager and no record.
    fields = ["address", "kind", "reason"]
    list_display = ["address", "listed_as", "reason", "created_at"]
    list_filter = ["kind"]
    search_fields = ["address"]

    @admin.display(description="Kind", ordering="kind")
    def listed_as(self, entry: Restriction) -> str:
        return badge(entry.get_kind_display(), "warn" if entry.kind == entry.Kind.UNSUBSCRIBED else "bad")

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Restriction:
        new = form.instance
        restrict(request.workspace, new.address, new.kind, new.reason or f"Added by {request.user}")
        return Restriction.within(request.workspace).get(address=new.address, kind=new.kind)

    def has_delete_permission(self, request: MemberRequest, obj: Any = None) -> bool:
        return has_role(request, Role.MANAGER)

    def removal_warning(self, row: Restriction) -> str:
        return f"This entry will no longer stop mail to {row}. The change log will show that you cleared it."

    def removal_form(self, request: MemberRequest, row: Restriction, data: Any) -> Form:
        return ClearingForm(data)

    def remove(self, request: MemberRequest, row: Restriction, form: Form) -> str:
        clear(row, why=form.cleaned_data["why"], by=request.user)
        return f"Cleared the entry for {row}."
