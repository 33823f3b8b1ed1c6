from copy import deepcopy
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Length
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html_join

from connect_site.errors import Refused
from connect_site.workspaces.models import Role
from connect_site.workspaces.owned_admin import OwnedAdmin, badge, link
from connect_site.workspaces.scoping import MemberRequest
from knowledge import imports, reembedding, sources
from knowledge.forms import SourceForm
from knowledge.models import Source
from knowledge.readers import LARGEST_FILE

LONGEST_EDITED = 200_000  # Characters. A longer text is too much for a browser's box, and for one request.
LONGEST_ORIGIN = 40
LOST_ON_REIMPORT = "A new version of the file replaces this text. To keep a change, correct its Fact instead."


@admin.register(Source)
class SourceAdmin(OwnedAdmin):
    role = Role.STAFF
    about = "What your business has said is true. Connect derives Facts from it, and answers from those."
    empty = "Start with what customers ask most: your returns policy, delivery times or an FAQ."
    add_label = "Type a Source"
    change_form_template = "admin/knowledge/source.html"
    change_list_template = "admin/knowledge/sources.html"
    form = SourceForm
    compressed_fields = False  # Labels above their fields, which share the page with the text.
    list_display = ["title", "origin", "fact_count", "used_for"]
    list_filter = ["kind", "internal"]
    search_fields = ["title", "file_name", "text"]
    ordering = ("title",)

    def changelist_view(self, request: MemberRequest, extra_context: dict[str, Any] | None = None) -> Any:
        changing = self.has_view_permission(request) and reembedding.progress(request.workspace)
        return super().changelist_view(request, {"reembedding": changing, **(extra_context or {})})

    def get_queryset(self, request: MemberRequest) -> QuerySet[Source]:
        rows = super().get_queryset(request).select_related("workspace").defer("text")
        return rows.annotate(live=Count("facts", filter=Q(facts__retired=False)))

    def get_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        use = ["internal", "prices_may_be_quoted", "mailboxes", "ends_on"]
        if not obj:
            return ["title", "text", *use]
        if obj.kind == Source.Kind.PAGE:
            return use  # The next refresh would undo anything typed.
        short = Source.objects.alias(size=Length("text")).filter(pk=obj.pk, size__lte=LONGEST_EDITED).exists()
        return ["title", *use, "file", *["text"] * short]

    def get_form(self, request: MemberRequest, obj: Any = None, **kwargs: Any) -> type[forms.ModelForm]:
        form, shown = super().get_form(request, obj, **kwargs), self.get_fields(request, obj)
        form.base_fields = {
            name: deepcopy(field) for name, field in form.base_fields.items() if name in shown
        }
        for name, field in form.base_fields.items():
            # The page carries what it first showed, so that saving it undoes nothing that came since.
            field.show_hidden_initial = bool(obj) and name != "file"
        if obj and obj.kind == Source.Kind.FILE and "text" in shown:
            form.base_fields["text"].help_text = LOST_ON_REIMPORT
        return form

    def get_readonly_fields(self, request: MemberRequest, obj: Any = None) -> list[str]:
        return [] if request.role == Role.MANAGER else ["prices_may_be_quoted"]

    def removal_warning(self, row: Source) -> str:
        return f"“{row}” and its Facts will be deleted, with any corrections. This cannot be undone."

    @admin.display(description="From", ordering="kind")
    def origin(self, source: Source) -> str:
        """Two files often have one title."""
        place = source.file_name or urlsplit(source.url).path
        return (
            f"…{place[-LONGEST_ORIGIN:]}"
            if len(place) > LONGEST_ORIGIN
            else place or source.get_kind_display()
        )

    @admin.display(description="Facts", ordering="live")
    def fact_count(self, source: Any) -> str:
        url = f"{reverse('admin:knowledge_fact_changelist')}?source__id__exact={source.pk}"
        return link(url, f"{source.live:,} Fact{'s' * (source.live != 1)}")

    def used_for(self, source: Source) -> str:
        notes = [badge("Last refresh failed", "bad")] if source.problem else []
        if source.has_ended:
            use = badge(f"Ended {source.ends_on:%-d %b %Y}", "warn")
        elif source.internal:
            use = badge("Internal", "warn")
        else:
            use = "Replies" + " from some mailboxes" * bool(source.mailboxes)
            use += f" until {source.ends_on:%-d %b %Y}" if source.ends_on else ""
            use += ", with its prices" * source.prices_may_be_quoted
        return format_html_join(" ", "{}", zip([use, *notes]))

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Source:
        source, upload = form.instance, form.cleaned_data.get("file")
        if source._state.adding:
            return sources.revise(source, title=source.title, text=source.text)
        source, changed = Source.objects.get(pk=source.pk), form.changed_data
        use = {name: getattr(form.instance, name) for name in Source.USE if name in changed}
        title = form.instance.title if "title" in changed else source.title
        if "text" in changed:
            self._refuse_if_overtaken(source, form)
            sources.revise(source, title=title, text=form.instance.text, **use)
        elif "title" in changed:
            sources.save(source, title, source.text, **use)
        else:
            sources.set_use(source, **use)
        if upload is not None:
            content = upload.read(LARGEST_FILE + 1)
            imports.add(request.workspace, upload.name, content, by=request.user, replacing=source)
        return source

    def response_change(self, request: MemberRequest, obj: Any) -> HttpResponse:
        return redirect("import") if request.FILES else super().response_change(request, obj)

    def _refuse_if_overtaken(self, source: Source, form: forms.ModelForm) -> None:
        shown = form.data.get(form.add_initial_prefix("text"), source.text)
        if shown.split() != source.text.split():  # A browser sends every line end as CRLF.
            raise Refused(
                "Its text has changed since you opened this page, so nothing was saved. "
                "Copy what you typed, and open the Source again."
            )
