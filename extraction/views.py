"""Pages for following and managing the models. They write through the API."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Max
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe

from accounts.access import MANAGERS, SignedInRequest, allow
from documents.models import Batch, Job
from documents.page_images import page_image_url
from documents.pages import load_pages
from extraction.api.serializers import SelectionSerializer
from extraction.models import ModelVersion, TrainingSample
from extraction.versioning.catalogue import ModelEntry, visible_model, visible_models
from extraction.versioning.marks import marks_for
from extraction.versioning.reruns import runnable_on
from extraction.versioning.results import (
    Selection,
    cautions,
    figures_for,
    held_out,
    mistakes_in,
    side_by_side,
)
from extraction.versioning.versions import version_before
from scoring.measures.outcomes import COUNTED_AS, Convention
from scoring.printers import charts
from scoring.printers.display import percent

MOST_TEST_SETS = 20
MOST_PAGES_SHOWN = 12
_CHARTED_VERSIONS = 30


@allow(MANAGERS)
def model_list(request: SignedInRequest) -> HttpResponse:
    entries = visible_models(request.user)
    context = {"entries": entries, "busy": any(map(_is_busy, entries))}
    return render(request, "extraction/models.html", context)


@allow(MANAGERS)
def model_detail(request: SignedInRequest, name: str) -> HttpResponse:
    entry = visible_model(request.user, name)
    busy = _is_busy(entry)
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
    entry = visible_model(request.user, name)
    busy = _is_busy(entry)
    version = entry.version(number)
    samples = held_out(version, request.user, Selection())
    context = {
        "entry": entry,
        "version": version,
        "busy": busy,
        "figures": version.figures,
        "cautions": cautions(version),
        "left_out": version.test_count - len(samples),
        "test_sets": _test_sets(request, version),
    }
    if version.figures and version.is_classifier:
        context |= _classification(version.figures)
    elif version.figures:
        context["page"] = page = Paginator(samples, 10).get_page(request.GET.get("page"))
        context["documents"] = [(sample.document, figures_for(sample)) for sample in page]
    if version.figures and (confidence := version.figures["confidence"]):
        drawn = [charts.threshold_chart(confidence), charts.reliability_chart(confidence)]
        context["threshold_chart"], context["reliability_chart"] = map(mark_safe, drawn)
    return render(request, "extraction/version.html", context)


@allow(MANAGERS)
def held_out_files(request: SignedInRequest, name: str, number: int) -> HttpResponse:
    entry = visible_model(request.user, name)
    version = entry.version(number)
    form = SelectionSerializer(data=request.GET)
    if not form.is_valid():
        raise Http404
    selection = Selection(**form.validated_data)
    samples = held_out(version, request.user, selection)
    asked = (each for each in samples if str(each.document_id) == request.GET.get("document"))
    shown = next(asked, samples[0] if samples else None)
    context = {
        "entry": entry,
        "version": version,
        "selection": selection,
        "samples": [(sample, mistakes_in(sample)) for sample in samples],
        "shown": shown,
        **(_on_the_page(version, shown, selection) if shown else {}),
    }
    return render(request, "extraction/test_files.html", context)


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


def _is_busy(entry: ModelEntry) -> bool:
    """Ask before reading the versions, so that a page which stops updating is up to date."""
    subjects = Job.objects.filter(step__in=["train", "judge"]).values_list("subject", flat=True)
    return entry.versions.filter(pk__in=list(subjects)).exists()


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


def _classification(figures: dict[str, Any]) -> dict[str, Any]:
    labels = figures["labels"]
    classes = {label: figures["classes"][label] for label in labels}
    matrix = [
        (actual, [(label, n, _shade(n, sum(row))) for label, n in zip(labels, row, strict=True)])
        for actual, row in zip(labels, figures["confusion"], strict=True)
    ]
    return {
        "matrix": matrix,
        "classes": classes.items(),
        "roc": mark_safe(charts.roc_chart(classes)),
    }


def _shade(count: int, total: int) -> int:
    return 1 + min(2, 3 * count // total) if count else 0


def _on_the_page(
    version: ModelVersion, sample: TrainingSample, selection: Selection
) -> dict[str, Any]:
    pages, comparison = load_pages(sample.document), side_by_side(version, sample)
    cells = comparison.cells if comparison else []
    marks = marks_for(cells, version.schema, pages) if version.schema else []
    numbers = sorted({1, *(mark.page for mark in marks)} if marks else range(1, len(pages) + 1))
    rows = {id(row.cells[0]): row for row in comparison.rows if row.cells} if comparison else {}
    counted_as = COUNTED_AS[Convention.STANDARD]
    return {
        "cells": [
            {
                "cell": cell,
                "begins": rows.get(id(cell)),
                "is_counted": selection.field in ("", cell.path)
                and selection.count in counted_as[cell.outcome],
            }
            for cell in cells
        ],
        "pages": [
            {
                "page": page,
                "url": page_image_url(sample.document, page.number),
                "marks": [mark for mark in marks if mark.page == page.number],
            }
            for page in pages
            if page.number in numbers[:MOST_PAGES_SHOWN]
        ],
    }


def _paired_rows(result: dict[str, Any]) -> list[tuple[str, float | None, float | None]]:
    """Each field's or type's F1 under both versions."""

    def scores(figures: dict[str, Any] | None) -> dict[str, float | None]:
        if figures and "classes" in figures:
            return {label: figures["classes"][label]["f1"] for label in figures["labels"]}
        return {field["path"]: field["f1"] for field in (figures or {}).get("fields", ())}

    ours, theirs = scores(result["figures"]), scores(result["rival_figures"])
    return [(name, ours.get(name), theirs.get(name)) for name in ours | theirs]
