from django import forms
from django.contrib import admin
from django.contrib.postgres.forms import SimpleArrayField
from unfold.widgets import UnfoldAdminTextareaWidget

from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import OwnedAdmin
from memory.models import Memory


class MemoryForm(forms.ModelForm):
    tags = SimpleArrayField(
        forms.CharField(max_length=200),
        delimiter="\n",
        required=False,
        label="Directives",
        widget=UnfoldAdminTextareaWidget({"rows": 3}),
        help_text="One a line: block, review, escalate, allow, never-say:…, max-words:…, language:…, tone:…",
    )


@admin.register(Memory)
class MemoryAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "How mail should be handled: for everyone, a channel, a mailbox or one contact."
    form = MemoryForm
    fields = ["tier", "channel", "mailbox", "contact", "key", "text", "tags"]
    conditional_fields = {"channel": "tier == 1", "mailbox": "tier == 2", "contact": "tier == 3"}
    autocomplete_fields = ["contact"]
    list_display = ["key", "tier", "scope", "text", "tags"]
    list_select_related = ["mailbox", "contact"]
    list_filter = ["tier"]
    search_fields = ["key", "text", "contact__address"]
    ordering = ("key", "tier")
