from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.text import Truncator

from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import OwnedAdmin, badge
from connect_site.workspaces.scoping import MemberRequest
from knowledge import disagreements, facts
from knowledge.models import Fact

AROUND = 160  # Characters of the Source on each side of a Fact.


@admin.register(Fact)
class FactAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "Single statements derived from your Sources. Your corrections survive a re-import."
    empty = "Add a Source, and its Facts appear here."
    add_label = "Add a Fact"
    aside_template = "admin/knowledge/fact.html"
    can_delete = False
    list_display = ["statement", "source", "state"]
    list_select_related = ["source"]
    list_filter = ["retired"]
    search_fields = ["text", "heading"]
    autocomplete_fields = ["source"]
    ordering = ("source__title", "start")

    def get_queryset(self, request: MemberRequest) -> QuerySet[Fact]:
        return super().get_queryset(request).defer("embedding", "words", "source__text")

    def get_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return ["text", "retired"] if obj else ["source", "text"]

    def title_of(self, row: Fact) -> str:
        return "Fact"

    def aside(self, request: MemberRequest, row: Fact) -> dict[str, Any]:
        text, start, end = row.source.text, row.start, row.end
        before = f"…{text[start - AROUND : start]}" if start > AROUND else text[:start]
        after = text[end : end + AROUND] + "…" * (len(text) > end + AROUND)
        return {
            "place": (before, text[start:end], after) if end and not row.vanished else None,
            "versions": row.versions.select_related("by").order_by("-number"),
            "disagreements": disagreements.disagreeing([row]),
        }

    def response_post_save_change(self, request: HttpRequest, obj: Fact) -> HttpResponseRedirect:
        """If a reply has cited it, the page of who was told comes next. That leads on if nobody was."""
        onward = super().response_post_save_change(request, obj)
        if not obj.versions.filter(citations__isnull=False).exists():
            return onward
        query = urlencode({"next": onward.url, "if_any": "1"})
        return HttpResponseRedirect(f"{reverse('fact-told', args=[obj.pk])}?{query}")

    @admin.display(description="Status")
    def state(self, fact: Fact) -> str:
        if fact.retired:
            return badge("Retired", "warn")
        if fact.text != fact.derived_text:
            return badge("Corrected" if fact.derived_text else "Added by staff")
        return "In use"

    def has_change_permission(self, request: MemberRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request) and not (obj and obj.retired)

    @admin.display(description="Fact")
    def statement(self, fact: Fact) -> str:
        return Truncator(fact.text).chars(160)

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Fact:
        typed = form.cleaned_data
        if form.instance._state.adding:
            return facts.add(typed["source"], typed["text"], by=request.user)
        fact = facts.correct(form.instance, typed["text"], by=request.user)
        if typed["retired"]:
            facts.retire(fact, by=request.user)
        return fact
