"""A model version's test files. They show values, so they are kept from blind audits."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import MANAGERS, SignedInRequest, allow, caller
from documents.page_images import page_image_url
from documents.pages import load_pages
from extraction.api.serializers import HeldOutSerializer, SelectionSerializer
from extraction.api.views import ModelView, checked
from extraction.models import ModelVersion, TrainingSample
from extraction.versioning.catalogue import held_out, visible_model
from extraction.versioning.marks import marks_for
from extraction.versioning.results import Selection, mistakes_in, side_by_side
from scoring.measures.outcomes import COUNTED_AS, Convention
from verification.access import readable_documents
from verification.audits.blindness import note_sight

MOST_PAGES_SHOWN = 12


class HeldOutList(ModelView):
    parameters = {"GET": [SelectionSerializer]}

    @extend_schema(
        summary="List a version's test files",
        responses=HeldOutSerializer(many=True),
    )
    def get(self, request: Request, name: str, number: int) -> Response:
        version = self.numbered()
        selection = Selection(**checked(SelectionSerializer, request.query_params))
        samples = held_out(version, readable_documents(caller(request)), selection)
        answer = self.page_of(samples, HeldOutSerializer)
        note_sight(caller(request), [each["document"] for each in answer.data["results"]])
        return answer


@allow(MANAGERS)
def held_out_files(request: SignedInRequest, name: str, number: int) -> HttpResponse:
    entry = visible_model(request.user, name)
    version = entry.version(number)
    form = SelectionSerializer(data=request.GET)
    if not form.is_valid():
        raise Http404
    selection = Selection(**form.validated_data)
    samples = held_out(version, readable_documents(request.user), selection)
    asked = (each for each in samples if str(each.document_id) == request.GET.get("document"))
    shown = next(asked, samples[0] if samples else None)
    note_sight(request.user, [shown.document_id] if shown else [])
    context = {
        "entry": entry,
        "version": version,
        "selection": selection,
        "samples": [(sample, mistakes_in(sample)) for sample in samples],
        "shown": shown,
        **(_on_the_page(version, shown, selection) if shown else {}),
    }
    return render(request, "extraction/test_files.html", context)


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
