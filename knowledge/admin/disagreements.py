from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet

from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import OwnedAdmin
from connect_site.workspaces.scoping import MemberRequest
from knowledge import disagreements
from knowledge.forms import DisagreementForm
from knowledge.models import Disagreement


@admin.register(Disagreement)
class DisagreementAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "Pairs of Facts that disagree. A draft that rests on either is held until you settle it."
    empty = "No Facts disagree. Connect checks each time that a Source or a Fact changes."
    save_label = "Settle"
    aside_template = "admin/knowledge/disagreement.html"
    can_add = can_delete = False
    form = DisagreementForm
    fields = ["keep"]
    list_display = ["one_says", "another_says"]
    list_select_related = ["first__source", "second__source"]

    def get_queryset(self, request: MemberRequest) -> QuerySet[Disagreement]:
        return super().get_queryset(request).filter(settled=False)

    def changelist_view(self, request: MemberRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return super().changelist_view(request, {"title": "Disagreements"})

    def one_says(self, disagreement: Disagreement) -> str:
        return f"{disagreement.first} ({disagreement.first.source})"

    def another_says(self, disagreement: Disagreement) -> str:
        return f"{disagreement.second} ({disagreement.second.source})"

    def title_of(self, row: Disagreement) -> str:
        return "Settle a disagreement"

    def done(self, row: Disagreement) -> str:
        return "Settled."

    def aside(self, request: MemberRequest, row: Disagreement) -> dict[str, Any]:
        return {"pair": (row.first, row.second)}

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Disagreement:
        disagreement = form.instance
        keep = {"first": disagreement.first, "second": disagreement.second}.get(form.cleaned_data["keep"])
        disagreements.settle(disagreement, keep=keep, by=request.user)
        return disagreement
