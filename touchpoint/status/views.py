from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings
from django.db import connection
from django.http import HttpResponse
from django.shortcuts import render
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.access import MANAGERS, SignedInRequest, allow, caller
from documents.api.pages import AnyAccept
from touchpoint.status.snapshot import Snapshot, take_snapshot


@allow(MANAGERS)
def status_page(request: SignedInRequest) -> HttpResponse:
    context = {
        "status": take_snapshot(request.user),
        "database": connection.display_name,
        "broker": "Redis" if settings.REDIS_URL else "the built-in broker",
    }
    return render(request, "status.html", context)


class Metrics(APIView):
    roles = MANAGERS
    content_negotiation_class = AnyAccept

    @extend_schema(summary="Prometheus metrics", responses={(200, "text/plain"): str})
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(
            generate_latest(_Collector(take_snapshot(caller(request)))), CONTENT_TYPE_PLAIN_0_0_4
        )


@dataclass(eq=False)
class _Collector(Collector):
    status: Snapshot

    def collect(self) -> Iterator[Metric]:
        status = self.status
        for name, meaning, value in (
            ("review_backlog", "Documents waiting for review", status.review.count),
            ("review_backlog_age_seconds", "Age of the oldest of them", status.review.age_seconds),
            ("failed_documents", "Documents that failed", status.failed_documents),
            ("failing_inboxes", "Mailboxes and folders that fail", len(status.failing_inboxes)),
        ):
            yield GaugeMetricFamily(f"touchpoint_{name}", meaning, value)

        workers = GaugeMetricFamily("touchpoint_workers", "Workers alive", labels=["queue"])
        jobs = GaugeMetricFamily("touchpoint_jobs", "Jobs waiting or running", labels=["queue"])
        age = GaugeMetricFamily(
            "touchpoint_jobs_age_seconds", "Age of the oldest job", labels=["queue"]
        )
        for queue in status.queues:
            workers.add_metric([queue.name], queue.workers)
            jobs.add_metric([queue.name], queue.backlog.count)
            age.add_metric([queue.name], queue.backlog.age_seconds)
        yield from (workers, jobs, age)

        for column, meaning in (
            ("runs", "Jobs finished"),
            ("failures", "Tries that failed"),
            ("seconds", "Time spent"),
        ):
            counter = CounterMetricFamily(f"touchpoint_step_{column}", meaning, labels=["step"])
            for totals in status.steps:
                counter.add_metric([totals.step], getattr(totals, column))
            yield counter
