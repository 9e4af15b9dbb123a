"""Pages for following and managing the models. They write through the API."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Max, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe

from accounts.access import MANAGERS, SignedInRequest, allow
from documents.models import Batch, Job
from documents.visibility import visible_documents
from extraction.models import ModelVersion
from extraction.versioning.catalogue import ModelEntry, held_out, visible_model, visible_models
from extraction.versioning.reruns import runnable_on
from extraction.versioning.results import (
    Selection,
    cautions,
    figures_for,
)
from extraction.versioning.versions import version_before
from scoring.printers import charts
from scoring.printers.display import percent

MOST_TEST_SETS = 20
_CHARTED_VERSIONS = 30


@allow(MANAGERS)
def model_list(request: SignedInRequest) -> HttpResponse:
    busy = _versions_at_work().exists()
    context = {"entries": visible_models(request.user), "busy": busy}
    return render(request, "extraction/models.html", context)


@allow(MANAGERS)
def model_detail(request: SignedInRequest, name: str) -> HttpResponse:
    busy = _versions_at_work().filter(model=name).exists()
    entry = visible_model(request.user, name)
    context = {
        "entry": entry,
        "busy": busy,
        "page": Paginator(entry.versions, 20).get_page(request.GET.get("page")),
        "usable": [each for each in entry.versions.defer("figures") if each.is_usable],
        "earlier": entry.published and version_before(entry.published),
        "trend": _trend(entry),
    }
    return render(request, "extraction/model.html", context)


@allow(MANAGERS)
def version_detail(request: SignedInRequest, name: str, number: int) -> HttpResponse:
    busy = _versions_at_work().filter(model=name).exists()
    entry = visible_model(request.user, name)
    version = entry.version(number)
    samples = held_out(version, visible_documents(request.user), Selection())
    context = {
        "entry": entry,
        "version": version,
        "busy": busy,
        "figures": version.figures,
        "cautions": cautions(version),
        "left_out": version.test_count - len(samples),
        "test_sets": _test_sets(request, version),
    }
    if version.figures and not version.is_classifier:
        context["page"] = page = Paginator(samples, 10).get_page(request.GET.get("page"))
        context["documents"] = [(sample.document, figures_for(sample)) for sample in page]
    return render(request, "extraction/version.html", context)


@allow(MANAGERS)
def comparison_detail(request: SignedInRequest, name: str, number: int, rival: int) -> HttpResponse:
    entry = visible_model(request.user, name)
    version, other = entry.version(number), entry.version(rival)
    comparison = version.comparisons.filter(rival=other).first()
    result = comparison.result if comparison else None
    context = {
        "entry": entry,
        "version": version,
        "rival": other,
        "pair": (version, other),
        "comparison": comparison,
        "result": result,
        "rows": _paired_rows(result) if result and result["figures"] else [],
    }
    return render(request, "extraction/comparison.html", context)


def _versions_at_work() -> QuerySet[ModelVersion]:
    """Ask before reading the versions, so that a page which stops updating is up to date."""
    subjects = Job.objects.filter(step__in=["train", "judge"]).values_list("subject", flat=True)
    return ModelVersion.objects.filter(pk__in=list(subjects))


def _trend(entry: ModelEntry) -> str:
    scored = list(entry.versions.filter(figures__isnull=False)[:_CHARTED_VERSIONS])[::-1]
    if len(scored) < 2:
        return ""
    figures = [version.figures or {} for version in scored]
    intervals = [each.get("interval") or each["intervals"]["f1"] for each in figures]
    series = charts.Series(
        "Accuracy" if entry.is_classifier else "F1",
        [(at, each["score"]) for at, each in enumerate(figures)],
        band=[(at, low, high) for at, (low, high) in enumerate(intervals)],
    )
    chart = charts.line_chart(
        [series],
        title="Test score by version",
        y_format=percent,
        y_range=(0, 1),
        x_names=[f"v{version.number}" for version in scored],
        height=220,
    )
    return mark_safe(chart)


def _test_sets(request: SignedInRequest, version: ModelVersion) -> list[tuple[Batch, int | None]]:
    """Each with its latest run on this version."""
    batches = runnable_on(version, request.user).annotate(size=Count("documents")).order_by("-pk")
    runs = Batch.objects.filter(pinned_version=version.pk).values_list("rerun_of")
    latest = dict(runs.annotate(Max("pk")))
    return [(batch, latest.get(batch.pk)) for batch in batches[:MOST_TEST_SETS]]


def _paired_rows(result: dict[str, Any]) -> list[tuple[str, float | None, float | None]]:
    """Each field's or type's F1 under both versions."""

    def scores(figures: dict[str, Any] | None) -> dict[str, float | None]:
        if figures and "classes" in figures:
            return {label: figures["classes"][label]["f1"] for label in figures["labels"]}
        return {field["path"]: field["f1"] for field in (figures or {}).get("fields", ())}

    ours, theirs = scores(result["figures"]), scores(result["rival_figures"])
    return [(name, ours.get(name), theirs.get(name)) for name in ours | theirs]
