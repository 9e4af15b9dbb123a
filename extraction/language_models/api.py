from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import MANAGERS, caller
from documents.api.strict import StrictSerializer
from documents.models import DocumentType
from documents.visibility import visible_types
from extraction.language_models.connections import choose_use, connected_models
from extraction.language_models.models import LanguageModel, LanguageModelUse, When


class LanguageModelUseSerializer(StrictSerializer):
    when = serializers.ChoiceField(["never", *When.values])
    language_model = serializers.SlugRelatedField(
        "name", queryset=LanguageModel.objects.all(), allow_null=True, default=None
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given["when"] != "never" and not given["language_model"]:
            raise serializers.ValidationError({"language_model": "Name the model to ask."})
        return given


class TypeLanguageModel(APIView):
    roles = MANAGERS
    serializer_class = LanguageModelUseSerializer

    @extend_schema(summary="Read when a type's documents go to a language model")
    def get(self, request: Request, name: str) -> Response:
        use = LanguageModelUse.objects.filter(document_type=self._type(name)).first()
        return Response(
            self.serializer_class(use or {"when": "never", "language_model": None}).data
        )

    @extend_schema(summary="Choose when a type's documents go to a language model")
    def put(self, request: Request, name: str) -> Response:
        document_type, given = self._type(name), self.serializer_class(data=request.data)
        connected_models()
        given.is_valid(raise_exception=True)
        chosen = given.validated_data
        choose_use(document_type, chosen["language_model"], chosen["when"], author=caller(request))
        return self.get(request, name)

    def _type(self, name: str) -> DocumentType:
        return get_object_or_404(visible_types(caller(self.request)), name=name)
