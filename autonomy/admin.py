from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q
from django.http import HttpResponse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html

from autonomy.gates import Code
from autonomy.models import Decision, Draft, FollowUp, Policy, SavedReply, Webhook
from autonomy.terms import Trigger
from autonomy.trust import standings
from autonomy.trust.preview import preview
from autonomy.trust.report import report
from autonomy.webhooks.admin import WebhookAdmin
from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import LogAdmin, OwnedAdmin, link
from connect_site.workspaces.pages import page
from connect_site.workspaces.previewing import PreviewedAdmin
from connect_site.workspaces.scoping import MemberRequest


@admin.display(description="Thread")
def thread_link(row: Decision | FollowUp) -> str:
    thread = row.thread
    return link(thread.get_absolute_url(), f"{thread.contact}: {str(thread)[:50]}") if thread else ""


def _setting(policy: Policy, name: str) -> str:
    value = getattr(policy, name)
    if isinstance(value, bool):
        return "on" if value else "off"
    return "none" if value is None else f"{value}%"


@admin.register(Policy)
class PolicyAdmin(PreviewedAdmin):
    about = "A draft leaves by itself only when every gate passes. Nothing waives an unsupported sentence."
    fieldsets = [
        (None, {"fields": ["auto_send_email", "auto_send_form", "threshold", "automatic_line"]}),
        ("Auto-send on evidence", {"fields": ["error_budget", "spot_checks"]}),
        ("Escalation", {"fields": ["sensitive_topics", "escalations_reviewed"]}),
        ("While a draft is held", {"fields": ["acknowledge", "acknowledgement"]}),
    ]
    readonly_fields = ["escalations_reviewed"]
    change_form_outer_before_template = "trust/report.html"
    previewed_fields = ("auto_send_email", "auto_send_form", "threshold", "error_budget")

    def aside(self, request: MemberRequest, row: Policy) -> dict[str, Any]:
        return report(row)

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Policy:
        policy = form.save()
        standings.follow(policy)
        return policy

    def preview(self, request: MemberRequest, saved: Policy, form: forms.ModelForm) -> HttpResponse | None:
        changed = [name for name in self.previewed_fields if name in form.changed_data]
        proposed = form.instance
        if not changed or not (found := preview(saved, proposed)).total:
            return None
        context = {
            "title": "Before you save",
            "preview": found,
            "saved": saved,
            "proposed": proposed,
            "changes": [
                (form[name].label, _setting(saved, name), _setting(proposed, name)) for name in changed
            ],
            "typed": [(name, request.POST[name]) for name in form.fields if name in request.POST],
        }
        return page(request, "trust/preview.html", context)

    @admin.display(description="What staff made of escalations")
    def escalations_reviewed(self, policy: Policy) -> str:
        reviewed = (
            Draft.within(policy.workspace).filter(trigger_was_fair__isnull=False).values_list("trigger")
        )
        counts = reviewed.annotate(fair=Count("pk", filter=Q(trigger_was_fair=True)), all=Count("pk"))
        lines = [f"{Trigger(trigger).label}: {fair} of {all_} fair" for trigger, fair, all_ in counts]
        return "\n".join(lines) or "None has been marked fair or unfair yet."


@admin.register(Decision)
class DecisionAdmin(LogAdmin):
    about = "Every decision, by Connect or by a person. Entries cannot be changed or deleted."
    list_display = ["created_at", "outcome", "why", "confidence", "who", thread_link]
    list_display_links = None
    list_select_related = ["by", "thread__contact"]
    search_fields = ["thread__subject", "thread__contact__address", "thread__contact__name"]
    list_filter = ["outcome", ("by", admin.RelatedOnlyFieldListFilter), "created_at"]
    fields = ["created_at", "outcome", "code", "confidence"]

    def why(self, decision: Decision) -> str:
        return dict(Code.choices).get(decision.code) or decision.code.replace("_", " ").capitalize()

    def who(self, decision: Decision) -> str:
        return str(decision.by or "Connect")


@admin.register(FollowUp)
class FollowUpAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "Promises made to customers. Add one, or mark it done, in its thread."
    can_add = can_delete = False
    list_display = ["promise", "owner", "due", thread_link]
    list_select_related = ["owner", "thread__contact"]
    empty = "When a reply promises something, the promise appears here with its owner."
    list_filter = [("owner", admin.RelatedOnlyFieldListFilter)]
    fields = ["promise", "owner", "due_at"]
    ordering = ("-done_at", "due_at")

    @admin.display(ordering="due_at")
    def due(self, follow_up: FollowUp) -> str:
        when = date_format(timezone.localtime(follow_up.due_at), "DATETIME_FORMAT")
        if follow_up.overdue:
            return format_html('<span class="badge bad">Overdue</span> {}', when)
        return "Done" if follow_up.done_at else when

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> FollowUp:
        form.instance.drafted &= "due_at" not in form.changed_data  # Put off, it will fall due again.
        return form.save()


@admin.register(SavedReply)
class SavedReplyAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "Text that staff can insert into a reply. Connect never sends it by itself."
    list_display = ["title", "text"]
    search_fields = ["title", "text"]
    ordering = ("title",)


admin.site.register(Webhook, WebhookAdmin)
