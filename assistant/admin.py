from django import forms
from django.contrib import admin
from django.http import HttpResponse

from assistant.models import PrivacyAction, Retention
from assistant.privacy import retention
from assistant.privacy.amounts import in_words
from connect_site.workspaces.owned_admin import LogAdmin
from connect_site.workspaces.pages import page
from connect_site.workspaces.previewing import PreviewedAdmin
from connect_site.workspaces.scoping import MemberRequest


@admin.register(Retention)
class RetentionAdmin(PreviewedAdmin):
    about = (
        "Connect deletes finished threads, filtered mail, calls, Assistant chats and rehearsals once they "
        "are this old. Mail that waits for somebody, or has an open follow-up, always stays. "
        "Before a period is saved, you see how much would go."
    )
    fields = ["days"]

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Retention:
        retention.set_period(request.workspace, form.cleaned_data["days"], by=request.user)
        return form.instance

    def preview(self, request: MemberRequest, saved: Retention, form: forms.ModelForm) -> HttpResponse | None:
        if not (days := form.instance.days) or days == saved.days:
            return None
        goes = in_words(retention.would_go(request.workspace, days))
        return page(
            request, "privacy/retention.html", {"title": "Before you save", "days": days, "goes": goes}
        )


@admin.register(PrivacyAction)
class PrivacyActionAdmin(LogAdmin):
    about = "Who exported or erased a contact, or set the retention period. It never names the contact."
    empty = "Export or erase a contact from their page, and it appears here."
    list_display = ["created_at", "kind", "detail", "who"]
    list_display_links = None
    list_select_related = ["by"]
    list_filter = ["kind"]

    def who(self, action: PrivacyAction) -> str:
        return str(action.by or "The command line")
