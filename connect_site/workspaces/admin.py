from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.contrib.auth.password_validation import validate_password
from django.db.models import QuerySet
from django_q import models as queue_models
from unfold.widgets import (
    UnfoldAdminEmailInputWidget,
    UnfoldAdminPasswordWidget,
    UnfoldAdminSelectWidget,
    UnfoldAdminTextInputWidget,
)

from connect_site.errors import Refused
from connect_site.workspaces.forms import time_zones
from connect_site.workspaces.models import Membership, OperatorVisit, Role, User, Workspace
from connect_site.workspaces.owned_admin import LogAdmin, OwnedAdmin, SettingsAdmin
from connect_site.workspaces.scoping import MemberRequest

# A schedule runs any function that it is given, and none of these know about workspaces.
admin.site.unregister(
    [Group, queue_models.Schedule, queue_models.Success, queue_models.Failure, queue_models.OrmQ]
)


class BusinessForm(forms.ModelForm):
    time_zone = forms.ChoiceField(choices=time_zones, widget=UnfoldAdminSelectWidget)


@admin.register(Workspace)
class WorkspaceAdmin(SettingsAdmin):
    form = BusinessForm
    fields = ["name", "time_zone", "slug"]
    readonly_fields = ["slug"]

    def get_queryset(self, request: MemberRequest) -> QuerySet[Workspace]:
        return Workspace.objects.filter(pk__in=[request.workspace.pk] if request.workspace else [])

    def only_row(self, request: MemberRequest) -> Workspace:
        return request.workspace


class NewMemberForm(forms.ModelForm):
    name = forms.CharField(max_length=200, widget=UnfoldAdminTextInputWidget)
    email = forms.EmailField(max_length=254, widget=UnfoldAdminEmailInputWidget)
    password = forms.CharField(
        label="First password", validators=[validate_password], widget=UnfoldAdminPasswordWidget
    )


@admin.register(Membership)
class MembershipAdmin(OwnedAdmin):
    about = "Staff answer mail and edit knowledge and memory. Managers also change settings."
    list_display = ["user", "user__email", "role"]
    list_select_related = ["user"]

    def get_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return ["role"] if obj else ["name", "email", "password", "role"]

    def get_form(self, request: MemberRequest, obj: Any = None, **kwargs: Any) -> type[forms.ModelForm]:
        return super().get_form(request, obj, **kwargs, form=forms.ModelForm if obj else NewMemberForm)

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Membership:
        if isinstance(form, NewMemberForm):
            new = form.cleaned_data
            if User.objects.filter(email=new["email"].lower()).exists():
                raise Refused("Somebody already signs in with this address.")
            form.instance.user = User.objects.create_user(new["email"], new["password"], name=new["name"])
        membership = form.save()
        if not Membership.within(request.workspace).filter(role=Role.MANAGER).exists():
            raise Refused("A workspace needs at least one manager.")
        return membership

    def has_delete_permission(self, request: MemberRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request) and not (obj and obj.user == request.user)


@admin.register(OperatorVisit)
class OperatorVisitAdmin(LogAdmin):
    about = "Each time that an operator of this installation entered the workspace without being a member."
    list_display = ["created_at", "operator"]
    fields = ["created_at", "operator"]
