from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django_q import models as queue_models
from unfold.widgets import UnfoldAdminSelectWidget

from connect_site.workspaces import invitations, keys, members
from connect_site.workspaces.forms import RemovalForm, time_zones
from connect_site.workspaces.models import ApiKey, Change, Invitation, Membership, OperatorVisit, Workspace
from connect_site.workspaces.owned_admin import LogAdmin, OwnedAdmin, SettingsAdmin, badge, members_of
from connect_site.workspaces.pages import Form, page, public_url
from connect_site.workspaces.scoping import MemberRequest

# A schedule runs any function that it is given, and none of these know about workspaces.
admin.site.unregister(
    [Group, queue_models.Schedule, queue_models.Success, queue_models.Failure, queue_models.OrmQ]
)


class BusinessForm(forms.ModelForm):
    time_zone = forms.ChoiceField(
        choices=time_zones,
        widget=UnfoldAdminSelectWidget,
        help_text="For the times on screen, the daily allowance and the daily digest.",
    )


@admin.register(Workspace)
class WorkspaceAdmin(SettingsAdmin):
    form = BusinessForm
    fields = ["name", "time_zone", "slug"]
    readonly_fields = ["slug"]

    def get_queryset(self, request: MemberRequest) -> QuerySet[Workspace]:
        return Workspace.objects.filter(pk__in=[request.workspace.pk] if request.workspace else [])

    def only_row(self, request: MemberRequest) -> Workspace:
        return request.workspace


@admin.register(Membership)
class MembershipAdmin(OwnedAdmin):
    about = "Staff answer mail and edit knowledge and memory. Managers also change settings."
    add_label = "Invite a member"
    delete_label = "Remove from the workspace"
    fields = ["role"]
    list_display = ["member", "email", "role", "last_signed_in"]
    list_select_related = ["user"]
    ordering = ("user__name",)

    def member(self, membership: Membership) -> str:
        return str(membership.user)

    def email(self, membership: Membership) -> str:
        return membership.user.email

    def last_signed_in(self, membership: Membership) -> Any:
        return membership.user.last_login

    def add_view(self, request: MemberRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return redirect("admin:workspaces_invitation_add")

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Membership:
        members.set_role(form.instance, form.cleaned_data["role"], by=request.user)
        return form.instance

    def response_post_save_change(self, request: Any, obj: Any) -> Any:
        # Somebody who has just stepped down may no longer see the list.
        return (
            redirect("home") if obj.user == request.user else super().response_post_save_change(request, obj)
        )

    def has_delete_permission(self, request: MemberRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request) and not (obj and obj.user == request.user)

    def removal_form(self, request: MemberRequest, row: Membership, data: Any) -> Form:
        others = members_of(request).exclude(pk=row.user_id)
        return RemovalForm(data, others=others, initial={"heir": request.user.pk})

    def removal_warning(self, row: Membership) -> str:
        warning = f"{row} ({row.user.email}) will lose access at once. What they wrote and decided stays."
        if theirs := ", ".join(map(str, keys.live(row.workspace).filter(by=row.user))):
            warning += f" They have seen these API keys, which work until you revoke them: {theirs}."
        return warning

    def remove(self, request: MemberRequest, row: Membership, form: Form) -> str:
        heir = form.cleaned_data["heir"]
        members.remove(row, heir=heir, by=request.user)
        return f"Removed {row}. Their threads and open follow-ups go to {heir}."


class InvitationForm(forms.ModelForm):
    days = forms.TypedChoiceField(
        label="The link works for",
        choices=[(1, "1 day"), (7, "7 days"), (30, "30 days")],
        initial=invitations.USUAL_DAYS,
        coerce=int,
        widget=UnfoldAdminSelectWidget,
    )


@admin.register(Invitation)
class InvitationAdmin(OwnedAdmin):
    about = "Each link works once, for one address. Connect mails it if a mailbox is connected."
    empty = "Invite a colleague, and they choose their own password."
    add_label = "Invite a member"
    save_label = "Invite"
    delete_label = "Revoke"
    aside_template = "workspaces/invitation.html"
    can_change = False
    form = InvitationForm
    list_display = ["email", "role", "state", "expires_at", "by"]
    list_select_related = ["by"]

    def get_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return ["role", "state", "expires_at", "inviter"] if obj else ["email", "role", "days"]

    def get_readonly_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return self.get_fields(request, obj) if obj else []

    @admin.display(description="Status")
    def state(self, invitation: Invitation) -> str:
        return badge(invitation.status, "good" if invitation.is_open else "")

    @admin.display(description="Invited by")
    def inviter(self, invitation: Invitation) -> str:
        return str(invitation.by)

    def aside(self, request: MemberRequest, row: Invitation) -> dict[str, Any]:
        # Only its maker sees a link, so that revoking theirs is enough when a manager leaves.
        return {"invitation_link": invitations.link(row) if row.is_open and row.by == request.user else ""}

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Invitation:
        return invitations.invite(request.workspace, **form.cleaned_data, by=request.user)

    def response_add(self, request: MemberRequest, obj: Any, *args: Any) -> HttpResponse:
        messages.success(request, f"Invited {obj}.")
        return redirect(self.url("change", obj.pk))

    def has_delete_permission(self, request: MemberRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request) and (not obj or obj.is_open)

    def removal_warning(self, row: Invitation) -> str:
        return f"The link for {row} will stop working."

    def remove(self, request: MemberRequest, row: Invitation, form: Form) -> str:
        invitations.revoke(row, by=request.user)
        return f"Revoked the invitation for {row}."


@admin.register(ApiKey)
class ApiKeyAdmin(OwnedAdmin):
    about = "A key lets another program read and answer this workspace's mail, as a member of its role could."
    empty = "Make a key for each program, so that the logs tell them apart and you can revoke one alone."
    add_label = "Make a key"
    save_label = "Make the key"
    delete_label = "Revoke"
    can_change = False
    list_display = ["name", "role", "state", "ending", "last_used_at", "maker"]
    list_select_related = ["by"]

    def get_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return ["role", "state", "ending", "last_used_at", "maker", "created_at"] if obj else ["name", "role"]

    def get_readonly_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return self.get_fields(request, obj) if obj else []

    @admin.display(description="Status")
    def state(self, key: ApiKey) -> str:
        return badge("Revoked") if key.revoked_at else badge("Active", "good")

    @admin.display(description="Made by")
    def maker(self, key: ApiKey) -> str:
        return str(key.by)

    def perform(self, request: Any, form: forms.ModelForm) -> ApiKey:
        key, request.new_secret = keys.make(request.workspace, **form.cleaned_data, by=request.user)
        return key

    def response_add(self, request: Any, obj: Any, *args: Any) -> HttpResponse:
        """No redirect, which would have to keep the secret somewhere meanwhile."""
        secret, url = request.new_secret, public_url(reverse("api:read_key"))
        context = {"secret": secret, "call": f'curl {url} -H "Authorization: Bearer {secret}"'}
        return page(request, "workspaces/key.html", {"title": f"The key for {obj}", **context})

    def has_delete_permission(self, request: MemberRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request) and not (obj and obj.revoked_at)

    def removal_warning(self, row: ApiKey) -> str:
        return f"The key “{row}” will stop working at once, for good. What it did stays in the logs."

    def remove(self, request: MemberRequest, row: ApiKey, form: Form) -> str:
        keys.revoke(row, by=request.user)
        return f"Revoked the key “{row}”."


@admin.register(Change)
class ChangeAdmin(LogAdmin):
    about = "Who changed the members, their roles or the API keys, or cleared a do-not-contact entry."
    empty = "Such changes appear here as they are made."
    list_display = ["created_at", "kind", "address", "detail", "by"]
    list_display_links = None
    list_select_related = ["by"]
    list_filter = ["kind"]
    search_fields = ["address"]


@admin.register(OperatorVisit)
class OperatorVisitAdmin(LogAdmin):
    about = "Each time that an operator of this installation entered the workspace without being a member."
    empty = "No operator has entered this workspace."
    list_display = ["created_at", "operator"]
    list_display_links = None
    fields = ["created_at", "operator"]
