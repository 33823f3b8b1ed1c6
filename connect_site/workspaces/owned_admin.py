"""The admin classes that keep every list, form and choice inside the request's workspace."""

from typing import Any

from django import forms
from django.db import models, transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminPasswordWidget

from connect_site.errors import Refused
from connect_site.workspaces.fields import SecretField
from connect_site.workspaces.models import Owned, Role, User
from connect_site.workspaces.scoping import MemberRequest, has_role


class OwnedAdmin(ModelAdmin):
    role = Role.MANAGER
    about = ""  # One or two sentences above the list and the form.
    can_add = can_change = can_delete = True
    view_on_site = False
    show_full_result_count = False
    list_before_template = change_form_outer_before_template = "admin/about.html"
    ordering: tuple[str, ...] = ("-created_at",)

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> models.Model:
        """Makes the change that a valid form asks for. If it raises `Refused`, the form shows why."""
        return form.save()

    def get_queryset(self, request: MemberRequest) -> models.QuerySet:
        return super().get_queryset(request).filter(workspace=request.workspace)

    def get_form(self, request: MemberRequest, *args: Any, **kwargs: Any) -> type[forms.ModelForm]:
        admin = self

        class Form(super().get_form(request, *args, **kwargs)):  # type: ignore[misc]
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs)
                if isinstance(self.instance, Owned):
                    self.instance.workspace = request.workspace

            def _get_validation_exclusions(self) -> set[str]:
                # So that a duplicate within the workspace is a form error, not a failed insert.
                return super()._get_validation_exclusions() - {"workspace"}

            def clean(self) -> dict[str, Any]:
                for field in self.instance._meta.fields:
                    if isinstance(field, SecretField) and self.cleaned_data.get(field.name) == "":
                        self.cleaned_data[field.name] = self._kept_secret(field)
                return super().clean()

            def _kept_secret(self, field: SecretField) -> str:
                # Pointing a stored secret at another server would be a way to read it.
                moved = set(field.sent_to) & set(self.changed_data)
                return "" if moved else getattr(self.instance, field.name)

            def is_valid(self) -> bool:
                try:
                    if super().is_valid():
                        with transaction.atomic():
                            self.instance = admin.perform(request, self)
                except Refused as refusal:
                    self.add_error(None, str(refusal))
                return not self.errors

        return Form

    def save_model(self, *args: Any) -> None:
        """`perform` has done it."""

    def formfield_for_dbfield(self, db_field: Any, request: MemberRequest, **kwargs: Any) -> Any:
        if isinstance(db_field, SecretField):
            kwargs["widget"] = UnfoldAdminPasswordWidget({"autocomplete": "new-password"})
            kwargs["help_text"] = "Stored encrypted. Leave empty to keep it, unless you change the server."
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if isinstance(db_field, models.ForeignKey) and field:
            field.widget = getattr(field.widget, "widget", field.widget)  # Without the add and edit icons.
        return field

    def formfield_for_foreignkey(self, db_field: Any, request: MemberRequest, **kwargs: Any) -> Any:
        related = db_field.related_model
        kwargs["queryset"] = members_of(request) if related is User else related.within(request.workspace)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def render_change_form(
        self, request: MemberRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        context |= {"about": self.about, "show_save_and_add_another": False, "show_save_and_continue": False}
        return super().render_change_form(request, context, *args, **kwargs)

    def changelist_view(self, request: MemberRequest, extra_context: dict[str, Any] | None = None) -> Any:
        title = str(self.opts.verbose_name_plural)
        context = {"about": self.about, "title": title[0].upper() + title[1:], **(extra_context or {})}
        return super().changelist_view(request, context)

    def has_module_permission(self, request: MemberRequest) -> bool:
        return has_role(request, self.role)

    def has_view_permission(self, request: MemberRequest, obj: Any = None) -> bool:
        return has_role(request, self.role)

    def has_add_permission(self, request: MemberRequest) -> bool:
        return self.can_add and has_role(request, self.role)

    def has_change_permission(self, request: MemberRequest, obj: Any = None) -> bool:
        return self.can_change and has_role(request, self.role)

    def has_delete_permission(self, request: MemberRequest, obj: Any = None) -> bool:
        return self.can_delete and has_role(request, self.role)


class LogAdmin(OwnedAdmin):
    can_add = can_change = can_delete = False


class SettingsAdmin(OwnedAdmin):
    """For the one row that a workspace has: its list is its form."""

    can_add = can_delete = False

    def only_row(self, request: MemberRequest) -> models.Model:
        return self.model.of(request.workspace)

    def changelist_view(
        self, request: MemberRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            return super().changelist_view(request, extra_context)
        return redirect(
            f"admin:{self.opts.app_label}_{self.opts.model_name}_change", self.only_row(request).pk
        )


def members_of(request: MemberRequest) -> models.QuerySet[User]:
    return User.objects.filter(memberships__workspace=request.workspace).order_by("name", "email")
