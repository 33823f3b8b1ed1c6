from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Prefetch, Q, QuerySet
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator

from connect_site.errors import Refused
from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import OwnedAdmin, badge, link
from connect_site.workspaces.pages import Form
from connect_site.workspaces.scoping import MemberRequest
from knowledge import conflicts, facts, gaps, sources
from knowledge.forms import ConflictForm, GapForm, SourceForm
from knowledge.models import Asking, Conflict, Fact, Gap, Source
from mail.terms import State

MOST_SHOWN = 20
AROUND = 160  # Characters of the Source on each side of a Fact.


@admin.register(Source)
class SourceAdmin(OwnedAdmin):
    role = Role.STAFF
    about = (
        "What your business has said is true. Type it or upload a file, and Connect derives Facts from it."
    )
    empty = "Start with what customers ask most: your returns policy, delivery times or an FAQ."
    add_label = "Add a Source"
    aside_template = "admin/knowledge/source.html"
    form = SourceForm
    fields = ["title", "text", "file", "internal", "prices_may_be_quoted"]
    list_display = ["title", "kind", "fact_count", "use"]
    list_filter = ["kind", "internal"]
    search_fields = ["title", "text"]
    ordering = ("title",)

    def get_queryset(self, request: MemberRequest) -> QuerySet[Source]:
        return super().get_queryset(request).annotate(live=Count("facts", filter=Q(facts__retired=False)))

    def get_readonly_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return [] if request.role == Role.MANAGER else ["prices_may_be_quoted"]

    def removal_warning(self, row: Source) -> str:
        return f"“{row}” and its Facts will be deleted, with any corrections. This cannot be undone."

    @admin.display(description="Facts", ordering="live")
    def fact_count(self, source: Any) -> str:
        url = f"{reverse('admin:knowledge_fact_changelist')}?source__id__exact={source.pk}"
        return link(url, f"{source.live} Fact{'s' * (source.live != 1)}")

    def use(self, source: Source) -> str:
        if source.internal:
            return badge("Internal", "warn")
        return "Replies, with its prices" if source.prices_may_be_quoted else "Replies"

    def aside(self, request: MemberRequest, row: Source) -> dict[str, Any]:
        return {"facts": row.facts.filter(retired=False).only("source", "text").order_by("start")[:10]}

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Source:
        source, upload = form.instance, form.cleaned_data["file"]
        if not upload:
            return sources.revise(source, title=source.title, text=source.text)
        if not source._state.adding:
            source.file_name, source.kind = upload.name, Source.Kind.FILE
            return sources.revise(source, title=source.title, text=form.cleaned_data["file_text"])
        if namesake := Source.within(request.workspace).filter(file_name=upload.name).first():
            raise Refused(
                f"The Source “{namesake}” came from a file named {upload.name}. "
                "To replace it, open it and upload the file there. Otherwise rename this file."
            )
        imported = sources.add_file(
            request.workspace,
            upload.name,
            form.cleaned_data["file_content"],
            internal=source.internal,
            prices_may_be_quoted=source.prices_may_be_quoted,
        )
        return sources.revise(imported, title=source.title, text=imported.text) if source.title else imported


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
    list_filter = ["retired", ("source", admin.RelatedOnlyFieldListFilter)]
    search_fields = ["text", "heading"]
    autocomplete_fields = ["source"]
    ordering = ("source__title", "start")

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
            "disagreements": conflicts.disagreeing([row]),
        }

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


@admin.register(Gap)
class GapAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "Questions that your knowledge could not answer. Answer one, and it becomes knowledge."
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
        askings = row.askings.exclude(message__thread=None).select_related("message__thread__contact")
        return {"askings": askings.order_by("-created_at")[:MOST_SHOWN]}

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
        gaps.answer(form.instance, form.cleaned_data["question"], form.cleaned_data["reply"])
        return form.instance


@admin.register(Conflict)
class ConflictAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "Pairs of Facts that disagree. A draft that rests on either is held until you settle it."
    empty = "No Facts disagree. Connect checks each time that a Source or a Fact changes."
    save_label = "Settle"
    aside_template = "admin/knowledge/conflict.html"
    can_add = can_delete = False
    form = ConflictForm
    fields = ["keep"]
    list_display = ["one_says", "another_says"]
    list_select_related = ["first__source", "second__source"]

    def get_queryset(self, request: MemberRequest) -> QuerySet[Conflict]:
        return super().get_queryset(request).filter(settled=False)

    def changelist_view(self, request: MemberRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return super().changelist_view(request, {"title": "Disagreements"})

    def one_says(self, conflict: Conflict) -> str:
        return f"{conflict.first} ({conflict.first.source})"

    def another_says(self, conflict: Conflict) -> str:
        return f"{conflict.second} ({conflict.second.source})"

    def title_of(self, row: Conflict) -> str:
        return "Settle a disagreement"

    def done(self, row: Conflict) -> str:
        return "Settled."

    def aside(self, request: MemberRequest, row: Conflict) -> dict[str, Any]:
        return {"pair": (row.first, row.second)}

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Conflict:
        conflict = form.instance
        keep = {"first": conflict.first, "second": conflict.second}.get(form.cleaned_data["keep"])
        conflicts.settle(conflict, keep=keep, by=request.user)
        return conflict
