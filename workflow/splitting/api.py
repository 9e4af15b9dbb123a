from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import REVIEWERS, caller
from documents.visibility import visible_documents
from verification.api.reviews import ReviewView
from verification.api.serializers import TurnSerializer, read_turn
from workflow.splitting.moves import join, split


class SplitSerializer(TurnSerializer):
    pages = serializers.ListField(
        child=serializers.IntegerField(),
        max_length=10_000,
        help_text="The pages on which another document begins.",
    )


class SplitView(ReviewView):
    @extend_schema(
        summary="Split a file that holds several documents",
        request=SplitSerializer,
        responses=inline_serializer(
            "Parts", {"parts": serializers.ListField(child=serializers.IntegerField())}
        ),
    )
    def post(self, request: Request, pk: int) -> Response:
        review = self.review(pk)
        turn, given = read_turn(SplitSerializer, request)
        return Response({"parts": [part.pk for part in split(review, turn, given["pages"])]})


class JoinView(APIView):
    roles = REVIEWERS

    @extend_schema(
        summary="Join the parts of a split file again",
        description="Name the whole, or any of its parts.",
        request=None,
        responses=inline_serializer("Whole", {"id": serializers.IntegerField()}),
    )
    def post(self, request: Request, pk: int) -> Response:
        person = caller(request)
        whole = join(get_object_or_404(visible_documents(person), pk=pk), person)
        return Response({"id": whole.pk})
