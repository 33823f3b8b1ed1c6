from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html

from autonomy.gates import Code
from autonomy.models import Decision, FollowUp, Policy
from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import LogAdmin, OwnedAdmin, SettingsAdmin


@admin.display(description="Thread")
def thread_link(row: Decision | FollowUp) -> str:
    return format_html('<a class="link" href="{}">Open</a>', reverse("thread", args=[row.thread_id]))


@admin.register(Policy)
class PolicyAdmin(SettingsAdmin):
    about = "A draft leaves by itself only when every gate passes. Nothing waives an unsupported sentence."


@admin.register(Decision)
class DecisionAdmin(LogAdmin):
    about = "Every decision, by Connect or by a person. Entries cannot be changed or deleted."
    list_display = ["created_at", "outcome", "why", "confidence", "who", thread_link]
    list_display_links = None
    list_select_related = ["by"]
    list_filter = ["outcome"]
    fields = ["created_at", "outcome", "code", "confidence"]

    def why(self, decision: Decision) -> str:
        return dict(Code.choices).get(decision.code) or decision.code.replace("_", " ").capitalize()

    def who(self, decision: Decision) -> str:
        return str(decision.by or "Connect")


@admin.register(FollowUp)
class FollowUpAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "Promises made to customers. Whoever sends a promise owns it."
    can_add = can_delete = False
    list_display = ["promise", "owner", "due_at", "done_at", thread_link]
    list_select_related = ["owner"]
    fields = ["promise", "owner", "due_at", "done_at"]
    ordering = ("-done_at", "due_at")
