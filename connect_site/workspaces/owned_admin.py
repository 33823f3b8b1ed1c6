"""The admin classes that keep every list, form and choice inside the request's workspace."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import models, transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator, capfirst
from unfold.widgets import UnfoldAdminPasswordWidget, UnfoldAdminTextareaWidget

from connect_site.errors import Refused
from connect_site.workspaces.fields import SecretField
from connect_site.workspaces.models import Owned, Role, User
from connect_site.workspaces.removing import AsksBeforeRemoving
from connect_site.workspaces.returning import ReturnsToNext, way_back
from connect_site.workspaces.scoping import MemberRequest, has_role


class OwnedAdmin(ReturnsToNext, AsksBeforeRemoving):
    role = Role.MANAGER
    about = ""  # One or two sentences above the list and the form.
    empty = ""  # How to fill the list, shown while it is empty.
    aside_template = ""  # Shown beside a saved row's form, with the context that `aside` gives.
    add_label = ""  # "Add" and the model's name, unless given.
    save_label = "Save"
    can_add = can_change = can_delete = True
    list_per_page = 50
    formfield_overrides = {models.TextField: {"widget": UnfoldAdminTextareaWidget({"rows": 4})}}
    view_on_site = False
    show_full_result_count = False
    ordering: tuple[str, ...] = ("-created_at",)

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> models.Model:
        """Makes the change that a valid form asks for. If it raises `Refused`, the form shows why."""
        return form.save()

    def aside(self, request: MemberRequest, row: Any) -> dict[str, Any]:
        return {}

    def as_choice(self, row: Any) -> str:
        """How another form's search box lists the row."""
        return str(row)

    def title_of(self, row: Any) -> str:
        return str(row)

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
            kwargs["help_text"] = (
                "Stored encrypted and never shown again. Leave empty to keep it, unless the server changes."
            )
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
        if row := context["original"]:
            row = self.get_object(request, str(row.pk)) or row  # As stored: a refused form has changed it.
            context |= {"stored": row, **self.aside(request, row)}
        context |= {"title": self.title_of(row) if row else self._add_title(), "subtitle": None}
        return super().render_change_form(request, context | self._page(request), *args, **kwargs)

    def changelist_view(self, request: MemberRequest, extra_context: dict[str, Any] | None = None) -> Any:
        context = {"title": capfirst(self.opts.verbose_name_plural), "add_label": self._add_title()}
        return super().changelist_view(request, context | self._page(request) | (extra_context or {}))

    def _page(self, request: MemberRequest) -> dict[str, Any]:
        return {"about": self.about, "way_back": way_back(request), "list_url": self.url("changelist")}

    def _add_title(self) -> str:
        return self.add_label or f"Add {self.opts.verbose_name}"

    def url(self, view: str, *args: object) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{view}", args=args)

    def _get_obj_does_not_exist_redirect(self, request: MemberRequest, *args: Any) -> HttpResponse:
        messages.warning(request, f"That {self.opts.verbose_name} is gone. Somebody may have dealt with it.")
        return redirect(way_back(request) or self.url("changelist"))

    def response_add(self, request: MemberRequest, obj: Any, *args: Any) -> HttpResponse:
        messages.success(request, self.done(obj))
        return self.response_post_save_add(request, obj)

    def response_change(self, request: MemberRequest, obj: Any) -> HttpResponse:
        messages.success(request, self.done(obj))
        return self.response_post_save_change(request, obj)

    def done(self, row: Any) -> str:
        return f"Saved “{Truncator(str(row)).chars(80)}”."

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
        query = request.GET.urlencode()
        return redirect(self.url("change", self.only_row(request).pk) + (f"?{query}" if query else ""))

    def _page(self, request: MemberRequest) -> dict[str, Any]:
        return super()._page(request) | {"list_url": ""}

    def done(self, row: Any) -> str:
        return "Saved."


def badge(words: str, tone: str = "") -> str:
    return format_html('<span class="badge {}">{}</span>', tone, words)


def link(url: str, words: object) -> str:
    return format_html('<a class="link" href="{}">{}</a>', url, words)


def members_of(request: MemberRequest) -> models.QuerySet[User]:
    return User.objects.filter(memberships__workspace=request.workspace).order_by("name", "email")
