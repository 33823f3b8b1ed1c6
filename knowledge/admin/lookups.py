from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from connect_site.workspaces.owned_admin import OwnedAdmin, badge
from connect_site.workspaces.scoping import MemberRequest, managers_only, owned_or_404
from knowledge.lookups import calling
from knowledge.lookups.forms import LookupForm, TrialForm
from knowledge.models import Lookup
from mail.models import Mailbox
from mail.proof import receiving_servers


@admin.register(Lookup)
class LookupAdmin(OwnedAdmin):
    about = (
        "A lookup answers “where is my order?” from your own system. It only reads, "
        "and a customer is told only about a record that has their own, proven address."
    )
    empty = "Add a lookup, with the address of your shop's API and the fields that customers may be told."
    aside_template = "admin/knowledge/lookup.html"
    form = LookupForm
    list_display = ["name", "status", "shape", "url"]
    ordering = ("name",)
    fieldsets = [
        ("When it applies", {"fields": ["name", "words", "shape", "mailbox", "on"]}),
        ("The call", {"fields": ["url", "header", "secret"]}),
        ("GraphQL", {"fields": ["query", "variables"], "classes": ["collapse"]}),
        (
            "The answer",
            {"fields": ["record_path", "address_path", "reference_path", "told", "prices_may_be_quoted"]},
        ),
    ]

    def status(self, lookup: Lookup) -> str:
        return badge("On", "good") if lookup.on else badge("Off")

    def aside(self, request: MemberRequest, row: Lookup) -> dict[str, Any]:
        mailboxes = [row.mailbox] if row.mailbox else Mailbox.within(request.workspace).order_by("address")
        return {
            "trial": TrialForm(row),
            "unproving": [mailbox for mailbox in mailboxes if not receiving_servers(mailbox)],
        }

    def get_urls(self) -> list[URLPattern]:
        test = path("<uuid:pk>/test/", managers_only(require_POST(_test)), name="knowledge_lookup_test")
        return [test, *super().get_urls()]

    def response_post_save_add(self, request: HttpRequest, obj: Any) -> HttpResponseRedirect:
        return HttpResponseRedirect(self.url("change", obj.pk))  # Where it can be tested.

    def removal_warning(self, row: Lookup) -> str:
        return f"“{row}” will not be asked again. What it has found stays beside its threads."


def _test(request: MemberRequest, pk: str) -> HttpResponse:
    lookup = owned_or_404(request, Lookup, pk)
    form, record = TrialForm(lookup, request.POST), None
    if form.is_valid():
        typed = form.cleaned_data
        [record] = calling.start([(lookup, typed.get("reference", ""))], typed["sender"].lower())()
    return render(request, "admin/knowledge/lookup_test.html", {"trial": form, "record": record})
