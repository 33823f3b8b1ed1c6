from typing import Any

from django import forms
from django.contrib import admin
from django.core.validators import DomainNameValidator, EmailValidator

from connect_site.errors import Refused
from connect_site.workspaces.owned_admin import OwnedAdmin, SettingsAdmin
from connect_site.workspaces.scoping import MemberRequest
from mail.filters.senders import is_freemail
from mail.models import Exclusion, Intake


class IntakeForm(forms.ModelForm):
    def clean_relays(self) -> str:
        lines = self.cleaned_data["relays"].replace(",", " ").split()
        return "\n".join(_address(line) if "@" in line.lstrip("*@") else _domain(line) for line in lines)


@admin.register(Intake)
class IntakeAdmin(SettingsAdmin):
    about = "Dropped mail is listed in the inbox under Filtered, where one click restores it."
    form = IntakeForm

    def title_of(self, row: Intake) -> str:
        return "Presets and allowance"


class ExclusionForm(forms.ModelForm):
    class Meta:
        labels = {"kind": "Match on"}
        help_texts = {
            "value": "Such as payroll.example (with its subdomains), jo@lawyers.example, or the word payslip."
        }

    def clean_value(self) -> str:
        checks = {Exclusion.Kind.DOMAIN: _domain, Exclusion.Kind.ADDRESS: _address}
        return checks.get(self.cleaned_data.get("kind", ""), _keyword)(self.cleaned_data["value"])


@admin.register(Exclusion)
class ExclusionAdmin(OwnedAdmin):
    about = "Mail that matches is dropped before its body is stored, and never reaches a chat model."
    empty = "Add senders whose mail is no business of support, such as your payroll bureau or your lawyers."
    add_label = "Add exclusion"
    list_before_template = "admin/mail/presets.html"
    form = ExclusionForm
    list_display = ["value", "kind"]
    search_fields = ["value"]
    ordering = ("kind", "value")

    def changelist_view(self, request: MemberRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return super().changelist_view(
            request, {"intake": request.workspace and Intake.of(request.workspace)}
        )

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Exclusion:
        if Exclusion.within(request.workspace).filter(**form.cleaned_data).exclude(pk=form.instance.pk):
            raise Refused(f"{form.instance} is already excluded.")
        return form.save()


def _address(typed: str) -> str:
    EmailValidator(f"“{typed}” is not an address. Write it as name@example.com.")(typed)
    return typed.lower()


def _domain(typed: str) -> str:
    domain = typed.lower().lstrip("*@.").rstrip(".")
    DomainNameValidator(message=f"“{typed}” is not a domain. Write it as example.com.")(domain)
    if is_freemail(f"@{domain}"):
        raise forms.ValidationError(f"Customers write from {domain} too. List single addresses instead.")
    return domain


def _keyword(typed: str) -> str:
    if sum(map(str.isalnum, typed)) < 2:
        raise forms.ValidationError("A keyword needs at least two letters or digits.")
    return " ".join(typed.lower().split())
