"""The API of export layouts."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view, inline_serializer
from msgspec.structs import replace
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import MANAGERS, UPLOADERS, caller
from delivery import exports
from delivery.exports_api import checked
from delivery.layouts import editing
from delivery.layouts.rendering import layout_file, postings
from delivery.models import ExportLayout
from delivery.receipts import record_download
from documents.api.strict import StrictSerializer
from documents.errors import Refused

PREVIEWED = 3


class ExportLayoutSerializer(StrictSerializer, serializers.ModelSerializer):
    passed_over = ("id",)
    name = serializers.CharField(max_length=64)
    spec = serializers.DictField()
    version = serializers.IntegerField(
        required=False, help_text="Send it back, and a change made meanwhile gets 409."
    )

    class Meta:
        model = ExportLayout
        fields = ("id", "name", "spec", "version")


class LayoutPreviewSerializer(StrictSerializer):
    spec = serializers.DictField()


class ExportLayoutView(generics.GenericAPIView):
    roles = MANAGERS
    read_roles = UPLOADERS
    serializer_class = ExportLayoutSerializer
    queryset = ExportLayout.objects.order_by("name")

    def store(self, serializer: Any) -> None:
        layout = serializer.instance = serializer.instance or ExportLayout()
        given = serializer.validated_data
        editing.save_layout(
            layout,
            given["name"],
            given["spec"],
            version=given.get("version"),
            author=caller(self.request),
        )

    perform_create = perform_update = store


@extend_schema_view(
    get=extend_schema(summary="List export layouts"),
    post=extend_schema(summary="Add an export layout"),
)
class ExportLayoutList(ExportLayoutView, generics.ListCreateAPIView):
    pass


@extend_schema_view(
    get=extend_schema(summary="See an export layout"),
    put=extend_schema(summary="Change an export layout"),
    delete=extend_schema(summary="Delete an export layout"),
)
class ExportLayoutDetail(ExportLayoutView, generics.RetrieveUpdateDestroyAPIView):
    http_method_names = ["get", "head", "put", "delete"]

    def perform_destroy(self, instance: ExportLayout) -> None:
        editing.delete_layout(instance, caller(self.request))


class ExportLayoutPreview(APIView):
    roles = MANAGERS

    @extend_schema(
        summary="See the latest documents in a layout",
        request=LayoutPreviewSerializer,
        responses=inline_serializer(
            "LayoutText", {"text": serializers.CharField(), "problem": serializers.CharField()}
        ),
    )
    def post(self, request: Request) -> Response:
        user = caller(request)
        spec = editing.checked_spec(checked(LayoutPreviewSerializer, request, request.data)["spec"])
        shown = exports.latest(user, PREVIEWED)
        record_download(user, [each[:2] for each in shown], is_whole=False)
        lenient = replace(
            spec,
            one_year=False,
            columns=tuple(replace(column, required=False) for column in spec.columns),
            first_line=tuple(replace(column, required=False) for column in spec.first_line),
        )
        text = layout_file(lenient, postings(shown)).decode(spec.encoding)
        try:
            layout_file(replace(spec, one_year=False), postings(shown))
        except Refused as refusal:
            return Response({"text": text, "problem": str(refusal)})
        return Response({"text": text, "problem": ""})
