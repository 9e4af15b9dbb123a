from typing import Any

import msgspec
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import EVERYONE, MANAGERS, caller
from accounts.models import User
from documents.models import DocumentType
from documents.types import accept_new_fields, checked_schema, create_type, new_fields, save_type
from documents.visibility import visible_types
from scoring.json_schemas import to_json_schema
from scoring.schema import FieldRole, FieldType, dump_schema


def named_type(user: User, name: str) -> DocumentType:
    """For a serializer's `document_type`."""
    types = visible_types(user)
    if found := types.filter(name__iexact=name).first():
        return found
    known = ", ".join(types.values_list("name", flat=True))
    raise serializers.ValidationError(f"There is no document type {name!r}. There are: {known}.")


def _strings(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, **options)


class ColumnSerializer(serializers.Serializer):
    name = serializers.CharField()
    type = serializers.ChoiceField([kind.value for kind in FieldType])
    label = serializers.CharField(required=False)  # type: ignore[assignment]
    required = serializers.BooleanField(required=False)  # type: ignore[assignment]
    weight = serializers.FloatField(required=False)
    hints = _strings(help_text="Words printed beside the value.")
    choices = _strings()
    compare = serializers.ChoiceField(["value", "exact", "loose"], required=False)
    description = serializers.CharField(required=False)
    role = serializers.ChoiceField(
        [role.value for role in FieldRole], required=False, help_text="Left out, it is guessed."
    )
    list = serializers.CharField(required=False, help_text="The list that gives its value.")
    match_on = _strings(help_text="The fields by which the list's entry is found.")
    formula = serializers.CharField(required=False, help_text="Computes it, as in a rule.")
    formerly = _strings(help_text="Its earlier names, whose stored values it takes.")


class TypeFieldSerializer(ColumnSerializer):
    columns = ColumnSerializer(many=True, required=False)


class DocumentTypeSerializer(serializers.Serializer):
    """A document type. A JSON Schema is accepted in its place."""

    # These only describe the API. scoring.schema does the checking, for every interface.
    name = serializers.CharField()
    label = serializers.CharField(required=False)  # type: ignore[assignment]
    locale = serializers.CharField(required=False)
    hints = _strings(help_text="Words that tell this type from others.")
    fields = TypeFieldSerializer(many=True, required=False)  # type: ignore[assignment]
    rules = _strings()
    description = serializers.CharField(required=False)
    version = serializers.IntegerField(
        required=False, help_text="Send back the one that you read, to keep others' later changes."
    )

    def to_representation(self, instance: DocumentType) -> dict[str, Any]:
        schema = instance.schema
        always = {"name": schema.name, "locale": schema.locale, "fields": []}
        return always | dump_schema(schema) | {"version": instance.definition.version}


class TypeView(generics.GenericAPIView):
    roles = MANAGERS
    read_roles = EVERYONE
    serializer_class = DocumentTypeSerializer
    queryset = DocumentType.objects.none()
    lookup_field = "name"

    def get_queryset(self) -> QuerySet[DocumentType]:
        return visible_types(caller(self.request))


@extend_schema_view(get=extend_schema(summary="List document types"))
class TypeList(TypeView, generics.ListAPIView):
    parameters = {
        "POST": [OpenApiParameter("name", description="For a JSON Schema that has no title.")]
    }

    @extend_schema(
        summary="Create a document type",
        responses={201: DocumentTypeSerializer},
    )
    def post(self, request: Request) -> Response:
        schema = checked_schema(request.data, name=request.query_params.get("name", ""))
        created = create_type(schema, author=caller(request))
        return Response(self.get_serializer(created).data, status=201)


@extend_schema_view(get=extend_schema(summary="Read a document type"))
class TypeDetail(TypeView, generics.RetrieveAPIView):
    @extend_schema(summary="Change a document type")
    def put(self, request: Request, name: str) -> Response:
        document_type = self.get_object()
        save_type(document_type, request.data, author=caller(request))
        return Response(self.get_serializer(document_type).data)


class TypeAsJsonSchema(TypeView):
    @extend_schema(summary="Read a document type as a JSON Schema", responses=dict)
    def get(self, request: Request, name: str) -> Response:
        return Response(to_json_schema(self.get_object().schema))


class NewFields(TypeView):
    pagination_class = None

    @extend_schema(
        summary="List the fields that a built-in type has gained",
        responses=TypeFieldSerializer(many=True),
    )
    def get(self, request: Request, name: str) -> Response:
        return Response(msgspec.to_builtins(new_fields(self.get_object())))

    @extend_schema(summary="Add the fields that a built-in type has gained", request=None)
    def post(self, request: Request, name: str) -> Response:
        document_type = self.get_object()
        accept_new_fields(document_type, author=caller(request))
        return Response(self.get_serializer(document_type).data)
