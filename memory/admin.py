from django.contrib import admin
from django.utils.html import format_html_join
from django.utils.text import Truncator

from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import OwnedAdmin, badge
from memory.forms import MemoryForm
from memory.models import Memory


@admin.register(Memory)
class MemoryAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "How mail should be handled: for everyone, a channel, a mailbox or one contact."
    empty = "Add a row to set a tone, ban a phrase, or have one customer's mail always reviewed."
    form = MemoryForm
    fieldsets = [
        (None, {"fields": ["tier", "channel", "mailbox", "contact", "key", "text"]}),
        ("Directives on handling", {"fields": ["review", "escalate", "block", "allow"]}),
        ("Directives on wording", {"fields": ["never_say", "tone", "language", "max_words"]}),
    ]
    autocomplete_fields = ["contact"]
    list_display = ["key", "tier", "applies_to", "note", "directives"]
    list_select_related = ["mailbox", "contact"]
    list_filter = ["tier"]
    search_fields = ["key", "text", "contact__address"]
    ordering = ("key", "tier")

    def applies_to(self, row: Memory) -> str:
        return row.scope

    @admin.display(description="Text")
    def note(self, row: Memory) -> str:
        return Truncator(row.text).chars(120)

    def directives(self, row: Memory) -> str:
        return format_html_join(" ", "{}", ([badge(Truncator(tag).chars(40))] for tag in row.tags))
