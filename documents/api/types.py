from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import EVERYONE, MANAGERS, caller
from accounts.models import User
from documents.models import DocumentType
from documents.types import change_type, checked_schema, create_type
from documents.visibility import visible_types
from scoring.schema import FieldType, dump_schema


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


class TypeFieldSerializer(ColumnSerializer):
    columns = ColumnSerializer(many=True, required=False)


class DocumentTypeSerializer(serializers.Serializer):
    """A document type."""

    # These only describe the API. scoring.schema does the checking, for every interface.
    name = serializers.CharField()
    label = serializers.CharField(required=False)  # type: ignore[assignment]
    locale = serializers.CharField(required=False)
    hints = _strings(help_text="Words that tell this type from others.")
    fields = TypeFieldSerializer(many=True, required=False)  # type: ignore[assignment]
    rules = _strings()

    def to_representation(self, instance: DocumentType) -> dict[str, Any]:
        schema = instance.schema
        return {"name": schema.name, "locale": schema.locale, "fields": [], **dump_schema(schema)}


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
    @extend_schema(summary="Create a document type", responses={201: DocumentTypeSerializer})
    def post(self, request: Request) -> Response:
        created = create_type(checked_schema(request.data), author=caller(request))
        return Response(self.get_serializer(created).data, status=201)


@extend_schema_view(get=extend_schema(summary="Read a document type"))
class TypeDetail(TypeView, generics.RetrieveAPIView):
    @extend_schema(summary="Change a document type")
    def put(self, request: Request, name: str) -> Response:
        document_type = self.get_object()
        change_type(
            document_type,
            checked_schema(request.data, document_type.schema),
            author=caller(request),
        )
        return Response(self.get_serializer(document_type).data)
