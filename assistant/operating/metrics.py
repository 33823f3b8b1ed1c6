"""Prometheus metrics. All come from the database, so every web process gives the same ones."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import Error
from django.db.models import Aggregate, Count, Min, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from assistant.operating import standing
from autonomy.models import Decision
from connect_site.ai.models import Usage
from connect_site.runtime.health import worker_groups
from connect_site.runtime.pause import is_paused
from mail.models import Thread
from mail.models.threads import FAILED, HELD
from mail.terms import State

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
# A total since the beginning would read every row at every scrape, and would fall when rows are erased.
WINDOW = timedelta(hours=1)


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not (token := settings.CONNECT_METRICS_TOKEN):
        return _refusal(404, "Metrics are off. Set CONNECT_METRICS_TOKEN to turn them on.")
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        return _refusal(
            401, "Send the token as “Authorization: Bearer TOKEN”.", {"WWW-Authenticate": "Bearer"}
        )
    try:
        return HttpResponse(generate_latest(Gauges()), content_type=CONTENT_TYPE)
    except Error:
        return _refusal(503, "The database does not answer.")


class Gauges(Collector):
    def __init__(self) -> None:
        self.slugs: dict[UUID, str] = dict(standing.workspaces().values_list("pk", "slug"))
        self.lately = {"workspace__in": list(self.slugs), "created_at__gte": timezone.now() - WINDOW}

    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield GaugeMetricFamily("connect_worker_groups", "Groups of workers that run.", worker_groups())
        yield GaugeMetricFamily("connect_paused", "1 from a restore until it is resumed.", is_paused())
        yield from self._mail()
        yield from self._mailboxes()
        yield self._decisions()
        yield from self._model_calls()

    def _mail(self) -> Iterator[GaugeMetricFamily]:
        waiting, outbox, troubled = standing.waiting(), standing.outbox(), Thread.objects.filter(FAILED)
        yield self._gauge("waiting_mails", "Mails that wait for a worker, or are being worked.", waiting)
        yield self._gauge("oldest_waiting_seconds", "Since the oldest arrived.", waiting, Min("received_at"))
        yield self._gauge("held_threads", "Threads under Held.", Thread.objects.filter(HELD))
        yield self._gauge("outbox_replies", "Replies that have yet to leave.", outbox)
        yield self._gauge(
            "oldest_outbox_seconds", "Since the oldest was released.", outbox, Min("created_at")
        )
        yield self._gauge("failed_threads", "Threads that failed.", troubled.filter(state=State.FAILED))
        uncertain = troubled.filter(state=State.UNCERTAIN)
        yield self._gauge("uncertain_threads", "Threads whose reply may or may not have left.", uncertain)

    def _mailboxes(self) -> Iterator[GaugeMetricFamily]:
        connected, unwatched = standing.mailboxes(), standing.unwatched_mailboxes()
        yield self._gauge("mailboxes", "Connected mailboxes.", connected)
        yield self._gauge("failing_mailboxes", "Those that cannot be read.", connected.exclude(last_error=""))
        yield self._gauge("unwatched_mailboxes", "Those that no fetcher watches.", unwatched)
        yield self._gauge("unfetched_mails", "Mails still on the mail servers.", connected, Sum("backlog"))

    def _decisions(self) -> GaugeMetricFamily:
        rows = (
            Decision.objects.filter(**self.lately).values_list("workspace", "outcome").annotate(Count("pk"))
        )
        counts = {(pk, outcome): count for pk, outcome, count in rows}
        gauge = GaugeMetricFamily(
            "connect_decisions_last_hour", "Decisions.", labels=["workspace", "outcome"]
        )
        for pk, slug in self.slugs.items():
            for outcome in Decision.Outcome.values:
                gauge.add_metric([slug, outcome], counts.get((pk, outcome), 0))
        return gauge

    def _model_calls(self) -> Iterator[GaugeMetricFamily]:
        calls = Usage.objects.filter(**self.lately)
        yield self._gauge("model_calls_last_hour", "Calls to a chat model.", calls)
        yield self._gauge("model_failures_last_hour", "Those that failed.", calls.exclude(error=""))
        yield self._gauge(
            "model_cost_last_hour", "Their cost, at the workspace's prices.", calls, Sum("cost")
        )

    def _gauge(
        self, name: str, about: str, rows: QuerySet[Any], figure: Aggregate | None = None
    ) -> GaugeMetricFamily:
        """One figure a workspace, and 0 where it has no rows, so that an alert can clear."""
        found = dict(rows.values_list("workspace").annotate(figure=figure or Count("*")))
        gauge = GaugeMetricFamily(f"connect_{name}", about, labels=["workspace"])
        for pk, slug in self.slugs.items():
            value = found.get(pk, 0)
            gauge.add_metric([slug], standing.seconds_since(value) if isinstance(value, datetime) else value)
        return gauge


def _refusal(status: int, words: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return HttpResponse(f"{words}\n", status=status, content_type=CONTENT_TYPE, headers=headers)
