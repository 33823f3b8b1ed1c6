from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Count, Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.http import urlencode
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import OwnedAdmin
from connect_site.workspaces.pages import Form, reporting
from connect_site.workspaces.returning import way_back
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404
from knowledge import gaps
from knowledge.forms import GapForm
from knowledge.models import Asking, Gap
from knowledge.vectors import Embedding
from mail.terms import State

MOST_SHOWN = 20
MOST_TO_MERGE = 200


@admin.register(Gap)
class GapAdmin(OwnedAdmin):
    role = Role.STAFF
    about = (
        "Questions that your knowledge could not answer. Answer one, and all who wait on it get a new draft."
    )
    empty = "When a customer asks something that your Sources do not cover, it appears here."
    save_label = "Save the answer"
    delete_label = "Dismiss"
    aside_template = "admin/knowledge/gap.html"
    can_add = False
    form = GapForm
    fields = ["question", "reply"]
    list_display = ["question", "waiting", "asked", "created_at"]
    search_fields = ["question"]
    ordering = ()

    def get_urls(self) -> list[URLPattern]:
        regroup = members_only(require_POST(self.regroup))
        return [path("<uuid:pk>/regroup/", regroup, name="knowledge_gap_regroup"), *super().get_urls()]

    def regroup(self, request: MemberRequest, pk: UUID) -> HttpResponse:
        gap = owned_or_404(request, Gap, pk)
        if "asking" in request.POST:
            asking = owned_or_404(request, Asking, request.POST["asking"])
            with reporting(request, "That question is now a gap of its own."):
                gaps.split_off(asking)
        else:
            other = owned_or_404(request, Gap, request.POST.get("other"))
            with reporting(request, "Merged. One answer now serves both."):
                gaps.merge(other, into=gap)
        back = way_back(request)
        return redirect(gap.get_absolute_url() + (f"?{urlencode({'next': back})}" if back else ""))

    def change_view(self, request: MemberRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        answered = Gap.within(request.workspace).exclude(answer=None)
        with suppress(ValidationError):
            if request.method == "GET" and answered.filter(pk=object_id).exists():
                return redirect("gap-answered", object_id)
        return super().change_view(request, object_id, *args, **kwargs)

    def response_post_save_change(self, request: HttpRequest, obj: Gap) -> HttpResponseRedirect:
        query = f"?{urlencode({'next': back})}" if (back := way_back(request)) else ""
        return HttpResponseRedirect(reverse("gap-answered", args=[obj.pk]) + query)

    def get_queryset(self, request: MemberRequest) -> QuerySet[Gap]:
        still_held = Q(askings__message__state=State.HELD)
        waiting = Count("askings__message__thread__contact", filter=still_held, distinct=True)
        open_gaps = super().get_queryset(request).filter(answer=None).defer("embedding")
        latest = Prefetch("askings", Asking.objects.order_by("-created_at")[:3], to_attr="latest")
        ranked = open_gaps.annotate(customers=waiting).order_by("-customers", "created_at")
        return ranked.prefetch_related(latest)

    def title_of(self, row: Gap) -> str:
        return "Answer a gap"

    def done(self, row: Gap) -> str:
        return "Your answer is now knowledge."

    def aside(self, request: MemberRequest, row: Gap) -> dict[str, Any]:
        own = Embedding(row.embedding, row.embedding_model)
        askings = row.askings.exclude(message__thread=None).select_related("message__thread__contact")
        return {
            "askings": askings.order_by("-created_at")[:MOST_SHOWN],
            "several": row.askings.values("question").distinct().count() > 1,
            "others": gaps.nearest(row.workspace, own).exclude(pk=row.pk)[:MOST_TO_MERGE],
        }

    def removal_warning(self, row: Gap) -> str:
        return "The gap leaves this list. Its drafts stay held, and it returns if somebody asks again."

    def remove(self, request: MemberRequest, row: Gap, form: Form) -> str:
        row.delete()
        return "Dismissed the gap."

    @admin.display(description="Customers waiting", ordering="customers")
    def waiting(self, gap: Any) -> int:
        return gap.customers

    @admin.display(description="As customers asked it")
    def asked(self, gap: Any) -> str:
        wordings = dict.fromkeys(Truncator(one.question).chars(120) for one in gap.latest)
        return format_html("<div>{}</div>", format_html_join("", "<p>“{}”</p>", zip(wordings)))

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Gap:
        gaps.answer(form.instance, form.cleaned_data["question"], form.cleaned_data["reply"], by=request.user)
        return form.instance
