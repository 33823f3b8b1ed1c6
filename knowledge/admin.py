from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator

from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import OwnedAdmin
from connect_site.workspaces.scoping import MemberRequest
from knowledge import conflicts, facts, gaps, sources
from knowledge.forms import ConflictForm, GapForm, SourceForm
from knowledge.models import Conflict, Fact, Gap, Source
from mail.terms import State


@admin.register(Source)
class SourceAdmin(OwnedAdmin):
    role = Role.STAFF
    about = (
        "What your business has said is true. Type it or upload a file, and Connect derives Facts from it."
    )
    form = SourceForm
    fields = ["title", "text", "file", "internal", "prices_may_be_quoted"]
    list_display = ["title", "kind", "fact_count", "internal", "prices_may_be_quoted"]
    list_filter = ["kind", "internal"]
    search_fields = ["title", "text"]
    ordering = ("title",)

    def get_queryset(self, request: MemberRequest) -> QuerySet[Source]:
        return super().get_queryset(request).annotate(live=Count("facts", filter=Q(facts__retired=False)))

    def get_readonly_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return [] if request.role == Role.MANAGER else ["prices_may_be_quoted"]

    def get_deleted_objects(self, objs: Any, request: MemberRequest) -> tuple[Any, ...]:
        return [f"{source}, with its Facts" for source in objs], {}, set(), []

    @admin.display(description="Facts", ordering="live")
    def fact_count(self, source: Any) -> str:
        url = reverse("admin:knowledge_fact_changelist")
        return format_html(
            '<a class="link" href="{}?source__id__exact={}">{}</a>', url, source.pk, source.live
        )

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Source:
        source, upload = form.instance, form.cleaned_data["file"]
        if not upload:
            return sources.revise(source, title=source.title, text=source.text)
        if not source._state.adding:
            source.file_name, source.kind = upload.name, Source.Kind.FILE
            return sources.revise(source, title=source.title, text=form.cleaned_data["file_text"])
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
    can_delete = False
    list_display = ["statement", "source", "version", "retired"]
    list_select_related = ["source"]
    list_filter = ["retired", ("source", admin.RelatedOnlyFieldListFilter)]
    search_fields = ["text", "heading"]
    autocomplete_fields = ["source"]
    ordering = ("source__title", "start")

    def get_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return ["source", "heading", "text", "retired", "version"] if obj else ["source", "text"]

    def get_readonly_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return ["source", "heading", "version"] if obj else []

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
    can_add = False
    form = GapForm
    fields = ["question", "reply", "asked"]
    readonly_fields = ["asked"]
    list_display = ["question", "waiting", "created_at"]
    search_fields = ["question"]
    ordering = ()

    def get_queryset(self, request: MemberRequest) -> QuerySet[Gap]:
        still_held = Q(askings__message__state=State.HELD)
        waiting = Count("askings__message__thread__contact", filter=still_held, distinct=True)
        open_gaps = super().get_queryset(request).filter(answer=None).defer("embedding")
        return open_gaps.annotate(customers=waiting).order_by("-customers", "created_at")

    def get_deleted_objects(self, objs: Any, request: MemberRequest) -> tuple[Any, ...]:
        return [str(gap) for gap in objs], {}, set(), []

    @admin.display(description="Customers waiting", ordering="customers")
    def waiting(self, gap: Any) -> int:
        return gap.customers

    @admin.display(description="As customers asked it")
    def asked(self, gap: Gap) -> str:
        askings = gap.askings.select_related("message__thread").order_by("-created_at")[:20]
        links = (
            (one.message.thread.get_absolute_url(), one.question) for one in askings if one.message.thread
        )
        return format_html_join("", '<p><a class="link" href="{}">{}</a></p>', links)

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Gap:
        gaps.answer(form.instance, form.cleaned_data["question"], form.cleaned_data["reply"])
        return form.instance


@admin.register(Conflict)
class ConflictAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "Pairs of Facts that disagree. A draft that rests on either is held until you settle it."
    can_add = can_delete = False
    form = ConflictForm
    fields = ["keep"]
    list_display = ["first", "first__source", "second", "second__source"]
    list_select_related = ["first__source", "second__source"]

    def get_queryset(self, request: MemberRequest) -> QuerySet[Conflict]:
        return super().get_queryset(request).filter(settled=False)

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Conflict:
        conflict = form.instance
        keep = {"first": conflict.first, "second": conflict.second}.get(form.cleaned_data["keep"])
        conflicts.settle(conflict, keep=keep, by=request.user)
        return conflict
