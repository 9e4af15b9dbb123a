"""The API of exports and of the blank sheet."""

from typing import Any

from django.db.models import BigIntegerField, QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import MANAGERS, UPLOADERS, caller
from delivery import exports
from delivery.layouts.editing import named_layout
from delivery.models import Export, ExportLayout
from documents.api.pages import AnyAccept
from documents.api.strict import StrictSerializer
from documents.api.types import named_type
from documents.models import Stage, State
from documents.visibility import visible_batches, visible_documents, visible_types
from scoring.formats.writers import blank_sheet

LARGEST_ID = BigIntegerField.MAX_BIGINT
FILE = {(200, "*/*"): OpenApiTypes.BINARY}
EXTENSION = OpenApiParameter("extension", str, "path", enum=list(exports.MEDIA_TYPES))


class TypeFilterSerializer(StrictSerializer):
    document_type = serializers.CharField(required=False, allow_blank=True)

    def validate_document_type(self, name: str) -> str:
        return name and named_type(caller(self.context["request"]), name).name


class LayoutChoiceSerializer(StrictSerializer):
    layout = serializers.CharField(
        required=False, allow_blank=True, help_text="An export layout's name."
    )
    year = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=9999,
        help_text="With a layout: only this year's documents, by issue date.",
    )

    def validate_layout(self, name: str) -> ExportLayout | None:
        return named_layout(name) if name else None

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if "year" in given and not given.get("layout"):
            raise serializers.ValidationError({"year": "This goes with a `layout`."})
        return given


class BatchFilterSerializer(TypeFilterSerializer, LayoutChoiceSerializer):
    stage = serializers.ChoiceField([Stage.FINAL.value, Stage.MACHINE.value], default="final")
    state = serializers.ChoiceField(State.choices, required=False)
    reviewer = serializers.CharField(required=False, help_text="A user name.")
    reference = serializers.CharField(required=False)

    def get_fields(self) -> dict[str, Any]:
        days = {"from": "first_day", "to": "last_day"}
        return super().get_fields() | {
            name: serializers.DateField(
                source=source, required=False, help_text="The day that it finished, inclusive."
            )
            for name, source in days.items()
        }


class ExportFilterSerializer(BatchFilterSerializer):
    batch = serializers.IntegerField(
        required=False, min_value=1, max_value=LARGEST_ID, help_text="Left out: all real work."
    )


class BlankSheetSerializer(serializers.Serializer):
    batch = serializers.IntegerField(
        required=False, min_value=1, max_value=LARGEST_ID, help_text="List this batch's files."
    )


class ExportSerializer(serializers.ModelSerializer):
    document_type = serializers.CharField(source="type_name")

    class Meta:
        model = Export
        fields = ("id", "document_type", "documents", "replaced", "withdrawn", "created_at")


def checked(form: type[serializers.Serializer], request: Request, data: Any = None) -> dict:
    given = form(data=request.query_params if data is None else data, context={"request": request})
    given.is_valid(raise_exception=True)
    return given.validated_data


class DownloadView(APIView):
    roles = UPLOADERS
    content_negotiation_class = AnyAccept

    def selection(self, wanted: dict[str, Any], extension: str, name: str) -> StreamingHttpResponse:
        user = caller(self.request)
        shape = {key: wanted.pop(key, None) for key in ("layout", "year")}
        return exports.download(user, exports.choose(user, **wanted), extension, name, **shape)


class BatchExport(DownloadView):
    parameters = {"GET": [BatchFilterSerializer, EXTENSION]}

    @extend_schema(
        summary="Export a batch",
        operation_id="batches_export",
        responses=FILE,
    )
    def get(self, request: Request, pk: int, extension: str) -> StreamingHttpResponse:
        batch = get_object_or_404(visible_batches(caller(request)), pk=pk)
        wanted = checked(BatchFilterSerializer, request)
        name = f"batch-{batch.pk}-{wanted['stage']}"
        return self.selection(wanted | {"batch": batch.pk}, extension, name)


class FilteredExport(DownloadView):
    roles = MANAGERS
    parameters = {"GET": [ExportFilterSerializer, EXTENSION]}

    @extend_schema(
        summary="Export the documents that match a filter",
        operation_id="exports_filtered",
        tags=["exports"],
        responses=FILE,
    )
    def get(self, request: Request, extension: str) -> StreamingHttpResponse:
        wanted = checked(ExportFilterSerializer, request)
        if "batch" in wanted:
            get_object_or_404(visible_batches(caller(request)), pk=wanted["batch"])
        name = f"documents-{wanted['stage']}-{timezone.localdate()}"
        return self.selection(wanted, extension, name)


class BlankSheet(DownloadView):
    parameters = {"GET": [BlankSheetSerializer]}

    @extend_schema(
        summary="Download a blank sheet for gold",
        operation_id="document_types_blank_sheet",
        responses=FILE,
    )
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        user = caller(request)
        kind = get_object_or_404(visible_types(user), name__iexact=name)
        files: list[str] = []
        if pk := checked(BlankSheetSerializer, request).get("batch"):
            batch = get_object_or_404(visible_batches(user), pk=pk)
            documents = visible_documents(user).filter(batch=batch).exclude(file="")
            files += documents.order_by("pk").values_list("name", flat=True)
        return exports.attachment(blank_sheet([kind.schema], files), f"{kind.name}-gold", "xlsx")


@extend_schema_view(get=extend_schema(summary="List your exports of what was new"))
class ExportList(generics.ListAPIView):
    roles = MANAGERS
    serializer_class = ExportSerializer
    queryset = Export.objects.none()

    def get_queryset(self) -> QuerySet[Export]:
        return caller(self.request).exports.order_by("-pk")

    @extend_schema(
        summary="Make an export of what is new since your last",
        request=TypeFilterSerializer,
        responses={201: ExportSerializer, 204: None},
    )
    def post(self, request: Request) -> Response:
        wanted = checked(TypeFilterSerializer, request, request.data)
        export = exports.export_new(caller(request), **wanted)
        return Response(ExportSerializer(export).data, 201) if export else Response(status=204)


class ExportDetail(APIView):
    roles = MANAGERS

    @extend_schema(summary="Take back your latest export", responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        exports.take_back(get_object_or_404(caller(request).exports, pk=pk))
        return Response(status=204)


class ExportFile(DownloadView):
    roles = MANAGERS
    parameters = {"GET": [LayoutChoiceSerializer, EXTENSION]}

    @extend_schema(
        summary="Download one of your exports",
        operation_id="exports_download",
        responses=FILE,
    )
    def get(self, request: Request, pk: int, extension: str) -> StreamingHttpResponse:
        export = get_object_or_404(caller(request).exports, pk=pk)
        name = f"new-{timezone.localdate(export.created_at)}-{export.pk}"
        shape = checked(LayoutChoiceSerializer, request)
        return exports.download(
            export.user, exports.contents(export), extension, name, is_news=True, **shape
        )
