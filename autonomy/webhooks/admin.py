from datetime import timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.text import Truncator
from django.views.decorators.http import require_POST
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from autonomy.models.webhooks import Delivery, Event, Webhook
from autonomy.webhooks import managing
from autonomy.webhooks.events import BY_OUTCOME
from connect_site.errors import Refused
from connect_site.runtime.pause import is_paused
from connect_site.web import client
from connect_site.workspaces.owned_admin import OwnedAdmin, badge
from connect_site.workspaces.pages import reporting
from connect_site.workspaces.scoping import MemberRequest, managers_only, owned_or_404

MOST_SHOWN = 20
SOON = timedelta(minutes=1)  # The page follows an attempt that is due within this time.


class WebhookForm(forms.ModelForm):
    events = forms.MultipleChoiceField(
        label="When a reply is",
        choices=[(event.value, event.label) for event in BY_OUTCOME.values()],
        initial=[event.value for event in BY_OUTCOME.values()],
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        error_messages={"required": "Choose at least one event."},
    )

    def clean_url(self) -> str:
        try:
            client.checked(self.cleaned_data["url"])
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return self.cleaned_data["url"]


class WebhookAdmin(OwnedAdmin):
    about = (
        "A webhook tells another system when a reply is held, escalated or sent. "
        "It carries ids and links, and none of a customer's words."
    )
    empty = "Add a webhook, with the address that Connect should post to."
    aside_template = "admin/autonomy/webhook.html"
    form = WebhookForm
    fields = ["url", "events", "on"]
    list_display = ["address", "told_of", "status", "given_up"]

    def get_queryset(self, request: MemberRequest) -> QuerySet[Webhook]:
        lost = Delivery.objects.filter(webhook=OuterRef("pk"), status=Delivery.Status.GIVEN_UP)
        counted = lost.exclude(event=Event.TEST).values("webhook").annotate(n=Count("pk")).values("n")
        return super().get_queryset(request).annotate(lost=Subquery(counted))

    def address(self, webhook: Webhook) -> str:
        return Truncator(webhook.url).chars(70)

    def told_of(self, webhook: Webhook) -> str:
        return ", ".join(Event(event).label for event in webhook.events)

    def status(self, webhook: Webhook) -> str:
        if not webhook.on:
            return badge("Off")
        return badge("Failing", "bad") if webhook.failing_since else badge("On", "good")

    @admin.display(description="Deliveries given up")
    def given_up(self, webhook: Any) -> str:
        return badge(f"{webhook.lost:,}", "bad") if webhook.lost else "None"

    def title_of(self, row: Webhook) -> str:
        return "Webhook"

    def perform(self, request: MemberRequest, form: forms.ModelForm) -> Webhook:
        return managing.save(form.instance)

    def aside(self, request: MemberRequest, row: Webhook) -> dict[str, Any]:
        now, waiting = timezone.now(), row.deliveries.filter(status=Delivery.Status.WAITING)
        latest = row.deliveries.order_by("-created_at")[:MOST_SHOWN]
        return {
            "deliveries": [(one, max(one.not_before, row.not_before, now)) for one in latest],
            "waiting": waiting.count(),
            "overlapping": row.old_secret_until and row.old_secret_until > now,
            "paused": is_paused(),
            "following": row.on and waiting.filter(not_before__lt=now + SOON).exists(),
        }

    def get_urls(self) -> list[URLPattern]:
        own = [
            path(f"<uuid:pk>/{name}/", managers_only(require_POST(view)), name=f"autonomy_webhook_{name}")
            for name, view in (("test", _test), ("rotate", _rotate), ("retry", _retry))
        ]
        return [*own, *super().get_urls()]

    def response_post_save_add(self, request: HttpRequest, obj: Any) -> HttpResponseRedirect:
        return HttpResponseRedirect(self.url("change", obj.pk))  # Where its secret is.

    def removal_warning(self, row: Webhook) -> str:
        return f"{self.address(row)} will be told nothing more. Its deliveries go too, even those that wait."


def _test(request: MemberRequest, pk: UUID) -> HttpResponse:
    with reporting(request):
        managing.send_test(owned_or_404(request, Webhook, pk))
    return redirect("admin:autonomy_webhook_change", pk)


def _rotate(request: MemberRequest, pk: UUID) -> HttpResponse:
    with reporting(request, "There is a new secret. Give it to the receiver within a day."):
        managing.rotate(owned_or_404(request, Webhook, pk))
    return redirect("admin:autonomy_webhook_change", pk)


def _retry(request: MemberRequest, pk: UUID) -> HttpResponse:
    try:
        only = UUID(request.POST["delivery"]) if "delivery" in request.POST else None
    except ValueError:
        raise Http404 from None
    with reporting(request):
        managing.retry(owned_or_404(request, Webhook, pk), only)
    return redirect("admin:autonomy_webhook_change", pk)
