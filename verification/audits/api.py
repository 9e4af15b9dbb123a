from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import (
    extend_schema,
    extend_schema_field,
    extend_schema_view,
    inline_serializer,
)
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import MANAGERS, REVIEWERS, caller
from documents.api.strict import StrictSerializer
from verification.api import serializers as shapes
from verification.api.reviews import UPCOMING, any_type, refuse_other_type
from verification.api.serializers import checked, read_edits, read_turn
from verification.audits import keying
from verification.audits.disputes import disputes_in
from verification.audits.settling import settle
from verification.models import Audit
from verification.reviewing import forms
from verification.reviewing.concerns import faults_in

FORM_OR_NOTHING = {200: shapes.DraftFormSerializer, 204: None}


class AuditView(APIView):
    roles = REVIEWERS

    def audit(self, pk: int) -> Audit:
        return get_object_or_404(keying.auditable_by(caller(self.request)), pk=pk)


class NextAudit(AuditView):
    @extend_schema(
        summary="Claim the next audit, as an empty form", request=None, responses=FORM_OR_NOTHING
    )
    def post(self, request: Request) -> Response:
        audit = keying.claim_next(caller(request))
        return Response(_form(audit)) if audit else Response(status=204)


class AuditQueue(AuditView):
    @extend_schema(
        summary="See the audits that wait for you", responses=shapes.QueueStateSerializer
    )
    def get(self, request: Request) -> Response:
        person = caller(request)
        waiting = keying.waiting(person)
        upcoming = [
            forms.preview(each.document) for each in waiting.exclude(holder=person)[:UPCOMING]
        ]
        skipped = keying.waiting(person, skipped=True).count()
        return Response({"waiting": waiting.count(), "skipped": skipped, "upcoming": upcoming})


class AuditSkips(AuditView):
    @extend_schema(summary="Bring back the audits that you skipped", responses={204: None})
    def delete(self, request: Request) -> Response:
        keying.forget_skips(caller(request))
        return Response(status=204)


class ClaimAudit(AuditView):
    @extend_schema(summary="Claim one audit", request=None, responses=shapes.DraftFormSerializer)
    def post(self, request: Request, pk: int) -> Response:
        return Response(_form(keying.claim(self.audit(pk), caller(request))))


class EditAudit(AuditView):
    @extend_schema(
        summary="Save keyed values and active time",
        request=shapes.EditsSerializer,
        responses=shapes.DraftStateSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        audit = self.audit(pk)
        turn, edits, is_brief = read_edits(request)
        keying.save_edits(audit, turn, edits)
        schema, record = audit.definition.schema, keying.draft_of(audit)
        shown = forms.rows_of(record, edits if is_brief else None)
        return Response(
            forms.state(audit, schema, shown, faults_in(audit.document, schema, record))
        )


class ChangeAuditType(AuditView):
    @extend_schema(
        summary="Key the document as another type",
        request=shapes.TypeChangeSerializer,
        responses=shapes.DraftFormSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        audit = self.audit(pk)
        turn, given = read_turn(shapes.TypeChangeSerializer, request)
        keying.change_type(audit, turn, any_type(given["type"]))
        return Response(_form(audit))


class SkipAudit(AuditView):
    @extend_schema(
        summary="Leave the audit to others", request=shapes.TurnSerializer, responses={204: None}
    )
    def post(self, request: Request, pk: int) -> Response:
        keying.skip(self.audit(pk), read_turn(shapes.TurnSerializer, request)[0])
        return Response(status=204)


class SubmitAudit(AuditView):
    @extend_schema(
        summary="Hand the audit in",
        request=shapes.SubmitSerializer,
        responses=inline_serializer("Keyed", {"disputed": serializers.BooleanField()}),
    )
    def post(self, request: Request, pk: int) -> Response:
        audit = self.audit(pk)
        turn, given = read_turn(shapes.SubmitSerializer, request)
        refuse_other_type(request, audit.definition.schema)
        keying.hand_in(audit, turn, given.get("fields"), reason=given["reason"] or "")
        return Response({"disputed": audit.disputed})


class DisputeSerializer(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    delivered = serializers.CharField(allow_null=True)
    audit = serializers.CharField(allow_null=True)


class DisputedAuditSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="pk")
    file = serializers.CharField(source="document.name")
    auditor = serializers.CharField()
    disputes = serializers.SerializerMethodField()

    @extend_schema_field(DisputeSerializer(many=True))
    def get_disputes(self, audit: Audit) -> Any:
        return DisputeSerializer(disputes_in(audit), many=True).data


class RulingsSerializer(StrictSerializer):
    rulings = serializers.DictField(
        help_text='By each key: "delivered", "audit", or {"value": ...} if both are wrong.'
    )
    reason = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=shapes.MOST_NOTE,
        help_text="Why a repair is delivered in spite of the concerns that need a reason.",
    )


@extend_schema_view(get=extend_schema(summary="List the audits that wait for a manager"))
class DisputedAudits(generics.ListAPIView):
    roles = MANAGERS
    serializer_class = DisputedAuditSerializer
    queryset = Audit.objects.none()

    def get_queryset(self) -> QuerySet[Audit]:
        return keying.disputed(caller(self.request))


class SettleAudit(APIView):
    roles = MANAGERS

    @extend_schema(
        summary="Settle an audit",
        request=RulingsSerializer,
        responses=inline_serializer("Settled", {"repaired": serializers.BooleanField()}),
    )
    def post(self, request: Request, pk: int) -> Response:
        audit = get_object_or_404(keying.visible_audits(caller(request)), pk=pk)
        given = checked(RulingsSerializer, request.data)
        return Response({"repaired": settle(audit, manager=caller(request), **given)})


def _form(audit: Audit) -> dict[str, Any]:
    schema, record = audit.definition.schema, keying.draft_of(audit)
    return forms.form(
        audit, audit.document, schema, record, faults_in(audit.document, schema, record)
    )
