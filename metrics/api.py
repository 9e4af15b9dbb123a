"""The reports as JSON, CSV and Excel."""

from collections.abc import Iterable
from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import MANAGERS, caller
from documents.api.pages import AnyAccept
from documents.errors import Refused
from metrics import sheets
from metrics.assumptions import QueryForm
from metrics.catalogue import PAGES, SUMMARY, build_report, described_options, present
from metrics.files import Listings
from metrics.filters import Filters
from scoring.measures.outcomes import Convention, Evaluation
from scoring.printers.listings import HEADERS

FILE = {(200, "*/*"): OpenApiTypes.BINARY}
FILTERS = [
    OpenApiParameter("batch", int),
    OpenApiParameter("document_type", str),
    OpenApiParameter("from", OpenApiTypes.DATE, description="The first day of finishing."),
    OpenApiParameter("to", OpenApiTypes.DATE, description="The last day, which is included."),
    OpenApiParameter("model", int, description="The number of a model version."),
    OpenApiParameter("reviewer", str, description="A user name."),
    OpenApiParameter("source", str, description="built-in, predictions or an extractor's name."),
    OpenApiParameter("convention", str, enum=[each.value for each in Convention]),
    OpenApiParameter("evaluation", str, enum=[each.value for each in Evaluation]),
]
ASSUMPTIONS = [
    OpenApiParameter(name, str if name == "currency" else float, description=str(field.label))
    for name, field in QueryForm.base_fields.items()
]
OPTIONS = [
    OpenApiParameter("field", str, description="For thresholds: one field, as invoice.total."),
    OpenApiParameter("threshold", float, description="For thresholds: that of the headline."),
    OpenApiParameter("volume", int, description="For actions: the documents of next month."),
]
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": sheets.XLSX,
    "zip": "application/zip",
}


def _shape(name: str, **fields: Any) -> Any:
    return inline_serializer(name, fields)


def _block() -> serializers.DictField:
    return serializers.DictField(allow_null=True)


class ReportView(APIView):
    roles = MANAGERS

    def report(self, request: Request, name: str) -> Response:
        query = request.query_params
        return Response(build_report(name, Filters(caller(request), query), query))


class SummaryData(ReportView):
    parameters = {"GET": FILTERS}

    @extend_schema(
        summary="Fetch accuracy and efficiency, overall and by field",
        responses=_shape(
            "Summary",
            convention=serializers.CharField(),
            **{
                name: _block()
                for name in (
                    *("machine", "machine_plus_human", "paired", "efficiency"),
                    *("expected_efficiency", "estimate", "classification", "confidence"),
                )
            },
        ),
    )
    def get(self, request: Request) -> Response:
        return self.report(request, SUMMARY)


class Roi(ReportView):
    parameters = {"GET": [*FILTERS, *ASSUMPTIONS]}

    @extend_schema(
        summary="Fetch the saving and the ROI",
        description="An assumption in the query stands in for the saved one, for this answer only.",
        responses=_shape(
            "Roi",
            documents=serializers.IntegerField(),
            basis=serializers.DictField(help_text="Whether each input was measured or assumed."),
            range=_block(),
            **{
                name: serializers.FloatField(allow_null=True)
                for name in (
                    *("manual_seconds", "review_seconds", "audit_seconds"),
                    *("cost", "saving", "roi", "payback_days", "verification_ratio"),
                )
            },
        ),
    )
    def get(self, request: Request) -> Response:
        return self.report(request, "roi")


class PageData(ReportView):
    parameters = {
        "GET": [
            OpenApiParameter("name", str, "path", enum=list(PAGES)),
            *(*FILTERS, *ASSUMPTIONS, *OPTIONS),
        ]
    }

    @extend_schema(
        summary="Fetch the figures of a report page",
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, name: str) -> Response:
        return self.report(request, _one_of(name, PAGES))


class SummaryFile(ReportView):
    content_negotiation_class = AnyAccept
    parameters = {
        "GET": [
            OpenApiParameter("extension", str, "path", enum=list(MEDIA_TYPES)),
            OpenApiParameter("file", str, enum=list(HEADERS), description="Which one, for csv."),
            *FILTERS,
        ]
    }

    @extend_schema(
        summary="Download the six CSV files: as a ZIP, singly, or as one workbook",
        operation_id="reports_summary_download",
        responses=FILE,
    )
    def get(self, request: Request, extension: str) -> StreamingHttpResponse:
        _one_of(extension, MEDIA_TYPES)
        listing = request.query_params.get("file", "per-field").removesuffix(".csv")
        if listing not in HEADERS:
            raise Refused(f"file: Choose one of: {', '.join(HEADERS)}.")
        listings = Listings(Filters(caller(request), request.query_params))
        if extension == "csv":
            return _download(listings.as_csv(listing), listing, extension)
        chunks = listings.as_zip() if extension == "zip" else listings.as_workbook()
        return _download(chunks, _dated("report"), extension)


class PageFile(ReportView):
    content_negotiation_class = AnyAccept
    parameters = {
        "GET": [
            OpenApiParameter("name", str, "path", enum=list(PAGES)),
            OpenApiParameter("extension", str, "path", enum=["csv", "xlsx"]),
            *(*FILTERS, *ASSUMPTIONS, *OPTIONS),
        ]
    }

    @extend_schema(
        summary="Download the tables of a report page",
        operation_id="reports_download",
        responses=FILE,
    )
    def get(self, request: Request, name: str, extension: str) -> StreamingHttpResponse:
        writers = {"csv": sheets.as_csv, "xlsx": sheets.as_workbook}
        write = writers[_one_of(extension, writers)]
        filters = Filters(caller(request), request.query_params)
        report = build_report(_one_of(name, PAGES), filters, request.query_params)
        about = [("Report", PAGES[name].title), *filters.described()]
        about += described_options(report, request.query_params)
        if report["simulated"]:
            about.append(("Note", "This history is simulated."))
        content = write(sheets.sections(present(name, report), about))
        return _download([content], _dated(name), extension)


def _one_of(name: str, names: Any) -> str:
    if name not in names:
        raise Http404(f"There is no such report. Here it is one of: {', '.join(names)}.")
    return name


def _dated(name: str) -> str:
    return f"touchpoint-{name}-{timezone.localdate()}"


def _download(chunks: Iterable[bytes], name: str, extension: str) -> StreamingHttpResponse:
    headers = {
        "Content-Disposition": f'attachment; filename="{name}.{extension}"',
        "Cache-Control": "private, no-store",
    }
    return StreamingHttpResponse(chunks, MEDIA_TYPES[extension], headers=headers)
