from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import MANAGERS, caller
from extraction.api.serializers import (
    ComparisonSerializer,
    ModelSerializer,
    PolicySerializer,
    RollBackSerializer,
    TrainingSerializer,
    VersionSerializer,
    VersionSummarySerializer,
)
from extraction.models import ModelVersion
from extraction.versioning import catalogue
from extraction.versioning.comparing import request_comparison
from extraction.versioning.versions import publish, roll_back


def checked(form: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    given = form(data=data)
    given.is_valid(raise_exception=True)
    return given.validated_data


class ModelView(generics.GenericAPIView):
    roles = MANAGERS
    queryset = ModelVersion.objects.none()

    def entry(self) -> catalogue.ModelEntry:
        return catalogue.visible_model(caller(self.request), self.kwargs["name"])

    def numbered(self, key: str = "number") -> ModelVersion:
        return self.entry().version(self.kwargs[key])

    def page_of(self, items: Any, form: type[serializers.Serializer]) -> Response:
        return self.get_paginated_response(form(self.paginate_queryset(items), many=True).data)


class ModelList(ModelView):
    @extend_schema(
        summary="List models", operation_id="models_list", responses=ModelSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        return self.page_of(catalogue.visible_models(caller(request)), ModelSerializer)


class ModelDetail(ModelView):
    @extend_schema(summary="See how a model stands", responses=ModelSerializer)
    def get(self, request: Request, name: str) -> Response:
        return Response(ModelSerializer(self.entry()).data)

    @extend_schema(
        summary="Change a model's settings", request=PolicySerializer, responses=ModelSerializer
    )
    def patch(self, request: Request, name: str) -> Response:
        entry = self.entry()
        changes = checked(PolicySerializer, request.data)
        catalogue.change_policy(entry, changes, author=caller(request))
        return self.get(request, name)


class VersionList(ModelView):
    @extend_schema(
        summary="List a model's versions",
        operation_id="models_versions_list",
        responses=VersionSummarySerializer(many=True),
    )
    def get(self, request: Request, name: str) -> Response:
        return self.page_of(self.entry().versions, VersionSummarySerializer)

    @extend_schema(
        summary="Train a new version",
        request=TrainingSerializer,
        responses={202: VersionSerializer},
    )
    def post(self, request: Request, name: str) -> Response:
        entry = self.entry()
        options = checked(TrainingSerializer, request.data)
        version = catalogue.train(entry, author=caller(request), **options)
        return Response(VersionSerializer(version).data, 202)


class VersionDetail(ModelView):
    @extend_schema(summary="Read a version and its test figures", responses=VersionSerializer)
    def get(self, request: Request, name: str, number: int) -> Response:
        return Response(VersionSerializer(self.numbered()).data)


class Publish(ModelView):
    @extend_schema(summary="Publish a version", request=None, responses=VersionSerializer)
    def post(self, request: Request, name: str, number: int) -> Response:
        version, author = self.numbered(), caller(request)
        publish(version, f"Published by {author}.", author=author)
        return Response(VersionSerializer(version).data)


class RollBack(ModelView):
    parameters = {"POST": [RollBackSerializer]}

    @extend_schema(
        summary="Return to the version published before",
        request=None,
        responses=VersionSerializer,
    )
    def post(self, request: Request, name: str) -> Response:
        meant = checked(RollBackSerializer, request.query_params)
        version = roll_back(self.entry().name, author=caller(request), **meant)
        return Response(VersionSerializer(version).data)


class Compare(ModelView):
    @extend_schema(summary="Read a comparison of two versions", responses=ComparisonSerializer)
    def get(self, request: Request, name: str, number: int, rival: int) -> Response:
        comparison = get_object_or_404(self.numbered().comparisons, rival=self.numbered("rival"))
        return Response(ComparisonSerializer(comparison).data)

    @extend_schema(
        summary="Compare two versions",
        request=None,
        responses={200: ComparisonSerializer, 202: ComparisonSerializer},
    )
    def post(self, request: Request, name: str, number: int, rival: int) -> Response:
        comparison = request_comparison(self.numbered(), self.numbered("rival"))
        return Response(ComparisonSerializer(comparison).data, 200 if comparison.has_ended else 202)
