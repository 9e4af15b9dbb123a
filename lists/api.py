from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import MANAGERS, REVIEWERS, caller
from documents.api.strict import StrictSerializer
from documents.errors import Refused
from lists import entries
from lists.access import locale_of, visible_lists
from lists.models import ListEntry, ReferenceList
from lists.reading import MOST_COLUMNS, ListRow, read_list
from lists.searching import search

MOST_AT_ONCE = 10_000


class ReferenceListSerializer(serializers.ModelSerializer):
    class Meta:
        model = ReferenceList
        fields = ("name", "columns", "key_columns", "party_columns", "size", "changed_at")


class ListEntrySerializer(serializers.ModelSerializer):
    class Meta:
        model = ListEntry
        fields = ("key", "label", "cells")


def _column_option(holding: str) -> serializers.CharField:
    text = f"The column of the {holding}, or empty for none. Left out: as before, or by heading."
    return serializers.CharField(required=False, allow_blank=True, help_text=text)


class ListColumnsSerializer(StrictSerializer):
    name_column = _column_option("name")
    tax_id_column = _column_option("tax ID")
    account_column = _column_option("bank account")


class ListImportSerializer(ListColumnsSerializer):
    file = serializers.FileField(help_text="CSV or Excel, with a row of headings.")
    key = serializers.CharField(default="", help_text="The key's columns, separated by commas.")
    keep_missing = serializers.BooleanField(default=False, help_text="Retire nothing.")
    dry_run = serializers.BooleanField(default=False, help_text="Only say what it would do.")


class ListUpdateSerializer(ListColumnsSerializer):
    entries = serializers.ListField(
        child=serializers.DictField(child=serializers.CharField(allow_blank=True, allow_null=True)),
        default=list,
        max_length=MOST_AT_ONCE,
        help_text="Cells by column. A column that is left out keeps its text.",
    )
    retire = serializers.ListField(
        child=serializers.CharField(), default=list, max_length=MOST_AT_ONCE, help_text="Keys."
    )
    key = serializers.CharField(default="", help_text="For a new list: as for an import.")


class ListChangesSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    retired = serializers.IntegerField()
    unchanged = serializers.IntegerField()


@extend_schema_view(get=extend_schema(summary="List your company's own lists"))
class ReferenceLists(generics.ListAPIView):
    roles = REVIEWERS
    serializer_class = ReferenceListSerializer
    queryset = ReferenceList.objects.none()

    def get_queryset(self) -> QuerySet[ReferenceList]:
        return visible_lists(caller(self.request))


class ReferenceListDetail(APIView):
    roles, read_roles = MANAGERS, REVIEWERS
    serializer_class = ReferenceListSerializer

    @extend_schema(summary="See a list's columns and size")
    def get(self, request: Request, name: str) -> Response:
        found = get_object_or_404(visible_lists(caller(request)), name=name)
        return Response(ReferenceListSerializer(found).data)

    @extend_schema(summary="Delete a list with its entries")
    def delete(self, request: Request, name: str) -> Response:
        get_object_or_404(visible_lists(caller(request)), name=name)
        entries.delete_list(entries.open_for_change(name, caller(request)), caller(request))
        return Response(status=204)


class ImportList(APIView):
    roles = MANAGERS
    parser_classes = (MultiPartParser,)

    @extend_schema(
        summary="Make a list match a file",
        request=ListImportSerializer,
        responses=ListChangesSerializer,
    )
    def post(self, request: Request, name: str) -> Response:
        target = entries.open_for_change(name, caller(request))
        given = _checked(ListImportSerializer(data=request.data))
        changes = entries.plan_import(
            target,
            *read_list(given["file"].read(), given["file"].name, locale_of(name)),
            key=given["key"],
            chosen=given,
            retire_missing=not given["keep_missing"],
        )
        if not given["dry_run"]:
            entries.apply_changes(changes, caller(request))
        return Response(changes.counts)


class ListEntries(generics.GenericAPIView):
    roles, read_roles = MANAGERS, REVIEWERS
    serializer_class = ListEntrySerializer
    queryset = ListEntry.objects.none()
    parameters = {"GET": [OpenApiParameter("q")]}

    @extend_schema(
        summary="List the entries, or with `q` find the best 20",
        responses=ListEntrySerializer(many=True),
    )
    def get(self, request: Request, name: str) -> Response:
        target = get_object_or_404(visible_lists(caller(request)), name=name)
        page = self.paginate_queryset(search(target, request.query_params.get("q")))
        return self.get_paginated_response(ListEntrySerializer(page, many=True).data)

    @extend_schema(
        summary="Add, change and retire entries",
        request=ListUpdateSerializer,
        responses=ListChangesSerializer,
    )
    def post(self, request: Request, name: str) -> Response:
        target = entries.open_for_change(name, caller(request))
        given = _checked(ListUpdateSerializer(data=request.data))
        columns = list(dict.fromkeys(column for cells in given["entries"] for column in cells))
        if len({*columns, *target.columns}) > MOST_COLUMNS or not (columns or target.columns):
            raise Refused(f"A list has from 1 to {MOST_COLUMNS} columns.")
        rows = [ListRow(f"Entry {at}", cells) for at, cells in enumerate(given["entries"], 1)]
        changes = entries.plan_import(
            target, columns, rows, key=given["key"], chosen=given, retire_missing=False
        )
        entries.plan_retiring(changes, given["retire"])
        entries.apply_changes(changes, caller(request))
        return Response(changes.counts)


def _checked(form: serializers.Serializer) -> dict[str, Any]:
    form.is_valid(raise_exception=True)
    return form.validated_data
