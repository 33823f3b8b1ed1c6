from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, Sum
from django.http import HttpResponse
from django.shortcuts import redirect

from connect_site.ai.chat import ModelFailed, chat_for
from connect_site.ai.metering import calls_this_month, spent_this_month
from connect_site.ai.models import ChatModel, Usage
from connect_site.ai.probing import probe
from connect_site.errors import Refused
from connect_site.web.client import checked
from connect_site.workspaces.owned_admin import LogAdmin, SettingsAdmin, badge
from connect_site.workspaces.scoping import MemberRequest

TEST = "_test"


class ChatModelForm(forms.ModelForm):
    def clean_url(self) -> str:
        try:
            if url := self.cleaned_data["url"]:
                checked(url)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        return url

    def clean(self) -> dict[str, Any]:
        super().clean()
        if self.cleaned_data.get("url") and self.cleaned_data.get("name") == "":
            self.add_error("name", "Name the model to use at that address, or empty the address too.")
        return self.cleaned_data


@admin.register(ChatModel)
class ChatModelAdmin(SettingsAdmin):
    about = "A chat model words replies more freely, and in any language. Its drafts pass the same gates."
    change_form_template = "admin/ai/chat_model.html"
    aside_template = "admin/ai/spending.html"
    form = ChatModelForm
    fieldsets = [
        (None, {"fields": ["name", "url", "key"]}),
        ("Budget", {"fields": ["input_price", "output_price", "monthly_budget"]}),
    ]

    def aside(self, request: MemberRequest, row: ChatModel) -> dict[str, Any]:
        calls = calls_this_month(row.workspace).values("purpose")
        chat = chat_for(row.workspace)
        return {
            "model_in_use": chat.model if chat else "",
            "spent": spent_this_month(row.workspace),
            "purposes": calls.annotate(calls=Count("pk"), total=Sum("cost")).order_by("-total", "purpose"),
        }

    def change_view(self, request: MemberRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().change_view(request, *args, **kwargs)
        if TEST not in request.POST or response.status_code != 302:
            return response
        try:  # Only now, when the form's transaction has ended.
            messages.success(request, probe(request.workspace))
        except ModelFailed as failure:
            messages.error(request, str(failure))
        return redirect(request.get_full_path())


@admin.register(Usage)
class UsageAdmin(LogAdmin):
    about = "Every call to a chat model. Costs follow the prices that are set under Model and budget."
    empty = "No chat model has been called. The built-in writer costs nothing and is not listed."
    list_display = ["created_at", "purpose", "model", "tokens", "price", "took", "result"]
    list_display_links = None
    list_filter = ["created_at", "purpose"]

    @admin.display(description="Tokens in / out")
    def tokens(self, call: Usage) -> str:
        about = "about " if call.estimated and call.input_tokens else ""
        return f"{about}{call.input_tokens:,} / {call.output_tokens:,}"

    @admin.display(description="Cost", ordering="cost")
    def price(self, call: Usage) -> str:
        return f"{call.cost:.4f}"

    @admin.display(ordering="milliseconds")
    def took(self, call: Usage) -> str:
        return f"{call.milliseconds / 1000:.1f} s"

    def result(self, call: Usage) -> str:
        return call.error or badge("Answered", "good")
