"""Health and Prometheus metrics."""

import hmac
from collections.abc import Iterator

from django.db import DatabaseError, connection
from django.db.models import Count, Min, Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from audit.generated_secrets import generated_secret
from audit.runs.models import PausedProfile, Run, State
from audit.web.problems import problem

_REGISTRY = CollectorRegistry(auto_describe=False)

REQUEST_SECONDS = Histogram(
    "videoseek_request_seconds", "Time to a response.", ["route", "status"], registry=_REGISTRY
)


class _Runs(Collector):
    """Read from the database, so that every web process gives the same figures."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        labels = ["state", "mode", "error_code"]
        totals = {"runs": Count("id"), "run_tokens": Sum("tokens"), "run_seconds": Sum("seconds")}
        groups = list(Run.objects.values(*labels).annotate(**totals))
        for name in totals:
            gauge = GaugeMetricFamily(f"videoseek_{name}", "Summed over all runs.", labels=labels)
            for group in groups:
                gauge.add_metric([group[label] for label in labels], group[name])
            yield gauge
        now, queued = timezone.now(), Run.objects.filter(state=State.QUEUED)
        oldest = queued.aggregate(oldest=Min("created_at"))["oldest"] or now
        waited = (now - oldest).total_seconds()
        yield GaugeMetricFamily("videoseek_queue_seconds", "Age of the oldest queued run.", waited)
        paused = PausedProfile.objects.count()
        yield GaugeMetricFamily("videoseek_paused_profiles", "Their key or quota failed.", paused)


_REGISTRY.register(_Runs())


def metrics(request: HttpRequest) -> HttpResponse:
    # The figures span all projects, so no project's key may read them.
    given = request.headers.get("Authorization", "").encode(errors="replace")
    if not hmac.compare_digest(given, f"Bearer {generated_secret('metrics')}".encode()):
        return problem(401, "Send the token in keys/metrics.secret, in the data folder.")
    return HttpResponse(generate_latest(_REGISTRY), content_type=CONTENT_TYPE_LATEST)


def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return problem(503, "The database does not answer.")
    return JsonResponse({"status": "ok"})
