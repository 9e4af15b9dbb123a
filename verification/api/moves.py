from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import MANAGERS, REVIEWERS, caller
from documents.api.strict import StrictSerializer
from documents.lifecycle import Move
from verification.access import readable_documents
from verification.api.serializers import MOST_NOTE, checked, id_field
from verification.moves import BULK_OFFERS, MOST_AT_ONCE, make_move, make_moves


class MoveSerializer(StrictSerializer):
    reason = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=MOST_NOTE,
        help_text="Required to reject, withdraw or send back.",
    )
    request = serializers.CharField(
        default="",
        max_length=40,
        help_text="As `approvals/` gave it. If the values have changed since, this gets 409.",
    )


class BulkMoveSerializer(StrictSerializer):
    move = serializers.ChoiceField([offer.name.value for offer in BULK_OFFERS])
    documents = serializers.ListField(child=id_field(), min_length=1, max_length=MOST_AT_ONCE)
    reason = serializers.CharField(default="", allow_blank=True, max_length=MOST_NOTE)


class MoveDocument(APIView):
    roles = REVIEWERS
    move = Move.RETURN

    @extend_schema(
        summary="Make this move, without a claim", request=MoveSerializer, responses={204: None}
    )
    def post(self, request: Request, pk: int) -> Response:
        person = caller(request)
        document = get_object_or_404(readable_documents(person), pk=pk)
        given = checked(MoveSerializer, request.data)
        make_move(document, self.move, person, given["reason"], seen=given["request"])
        return Response(status=204)


class MoveDocuments(APIView):
    roles = MANAGERS

    @extend_schema(
        summary="Make one move on many documents",
        request=BulkMoveSerializer,
        responses=inline_serializer(
            "MovesMade",
            {
                "done": serializers.ListField(child=serializers.IntegerField()),
                "refused": serializers.ListField(
                    child=serializers.DictField(), help_text="`document` and `detail`."
                ),
            },
        ),
    )
    def post(self, request: Request) -> Response:
        given = checked(BulkMoveSerializer, request.data)
        made = make_moves(given["documents"], Move(given["move"]), caller(request), given["reason"])
        refused = [{"document": pk, "detail": why} for pk, why in made.refused.items()]
        return Response({"done": made.done, "refused": refused})
