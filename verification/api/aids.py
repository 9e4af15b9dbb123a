from itertools import islice

from django.conf import settings
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import EVERYONE, REVIEWERS, caller
from documents.api.strict import StrictSerializer
from documents.errors import Refused
from documents.models import Document
from documents.visibility import visible_documents, visible_types
from reading.pages import UnreadableFile
from scoring.record_input import MAX_TEXT, read_fields
from scoring.records import Record, RecordError, dump_fields
from scoring.schema import Schema
from verification.api.serializers import BoxField, checked
from verification.reviewing import aids
from verification.reviewing.edits import field_at, understand

MOST_HITS = 500
MOST_EXAMPLE_ROWS = 50


def _neighbours(help_text: str) -> serializers.ListField:
    word = serializers.CharField(max_length=MAX_TEXT)
    return serializers.ListField(
        child=word, default=list, max_length=aids.MOST_NEIGHBOURS, help_text=help_text
    )


class SearchSerializer(serializers.Serializer):
    q = serializers.CharField(max_length=1000)
    most = serializers.IntegerField(default=MOST_HITS, min_value=1, max_value=MOST_HITS)
    type = serializers.CharField(default="", max_length=64, help_text="The type that has `field`.")
    field = serializers.CharField(
        default="", max_length=129, help_text="Take `q` as its value, and find any spelling of it."
    )


class RegionSerializer(StrictSerializer):
    box = BoxField()


class ExampleRowsSerializer(StrictSerializer):
    type = serializers.CharField(max_length=64)
    table = serializers.CharField(max_length=64)
    rows = serializers.ListField(child=serializers.DictField(), max_length=MOST_EXAMPLE_ROWS)


class TypedSerializer(StrictSerializer):
    field = serializers.CharField(max_length=129, help_text="`total` or `items.amount`.")
    text = serializers.CharField(max_length=MAX_TEXT)
    from_page = serializers.BooleanField(default=False, help_text="A label may stand beside it.")
    before = _neighbours("The words printed close before `text`, which may be part of its value.")
    after = _neighbours("The words printed close after it.")


def _objects(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.DictField(), help_text=help_text)


class AidView(APIView):
    roles = REVIEWERS

    def document(self, pk: int) -> Document:
        return get_object_or_404(visible_documents(caller(self.request)), pk=pk)

    def type_named(self, name: str) -> Schema:
        return get_object_or_404(visible_types(caller(self.request)), name=name).schema


class Search(AidView):
    roles = EVERYONE
    parameters = {"GET": [SearchSerializer]}

    @extend_schema(
        summary="Find text on a document's pages",
        responses=inline_serializer(
            "Hits", {"hits": _objects("`page` and `box`."), "more": serializers.BooleanField()}
        ),
    )
    def get(self, request: Request, pk: int) -> Response:
        document, given = self.document(pk), checked(SearchSerializer, request.query_params)
        if given["field"]:
            schema = self.type_named(given["type"])
            field, column = field_at(schema, given["field"])
            found = aids.find_value(document, column or field, given["q"], schema.locale)
        else:
            found = aids.find_text(document, given["q"])
        hits = [hit._asdict() for hit in islice(found, given["most"])]
        return Response({"hits": hits, "more": next(found, None) is not None})


class ReadRegion(AidView):
    @extend_schema(
        summary="Run OCR on a part of a page",
        request=RegionSerializer,
        responses=inline_serializer("RegionWords", {"words": _objects("`text`, `box`, `line`.")}),
    )
    def post(self, request: Request, pk: int, number: int) -> Response:
        document = self.document(pk)
        stored = get_object_or_404(document.stored_pages, number=number)
        try:
            words = aids.read_box(document, stored, checked(RegionSerializer, request.data)["box"])
        except UnreadableFile as error:
            raise Refused(str(error)) from error
        return Response({"words": [{"text": w.text, "box": w.box, "line": w.line} for w in words]})


class ProposeRows(AidView):
    @extend_schema(
        summary="Propose a table's other rows from corrected ones",
        description="Nothing is stored. Save what you accept as edits.",
        request=ExampleRowsSerializer,
        responses=inline_serializer("ProposedRows", {"rows": _objects("As in a record.")}),
    )
    def post(self, request: Request, pk: int) -> Response:
        document, given = self.document(pk), checked(ExampleRowsSerializer, request.data)
        schema = self.type_named(given["type"])
        table = schema.field(given["table"])
        if table is None or not table.is_table:
            raise Refused(f"The type {schema.name!r} has no table {given['table']!r}.")
        try:
            examples = read_fields({table.name: given["rows"]}, schema, strict=False)
        except RecordError as error:
            raise Refused(str(error)) from error
        rows = aids.other_rows(document, table, schema.locale, examples.tables[table.name])
        proposed = Record(tables={table.name: rows[: settings.LIMITS.table_rows]})
        return Response({"rows": dump_fields(proposed)[table.name]})


class Understand(AidView):
    @extend_schema(
        summary="See how typed text would be read",
        request=TypedSerializer,
        responses=inline_serializer(
            "Understood",
            {
                "value": serializers.CharField(allow_null=True),
                "before": serializers.IntegerField(
                    required=False, help_text="How many of those words it takes."
                ),
                "after": serializers.IntegerField(required=False),
            },
        ),
    )
    def post(self, request: Request, name: str) -> Response:
        schema, given = self.type_named(name), checked(TypedSerializer, request.data)
        table_or_field, column = field_at(schema, given["field"])
        field, locale = column or table_or_field, schema.locale
        text, before, after = aids.whole_value(
            field, locale, given["before"], given["text"], given["after"]
        )
        value = understand(field, text, locale, from_page=given["from_page"])
        taken = {"before": before, "after": after} if given["before"] or given["after"] else {}
        return Response({"value": value, **taken})
