import math
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import MANAGERS, caller
from documents.api.strict import StrictSerializer
from documents.visibility import visible_types
from verification.api.serializers import checked
from verification.auto_approval.overview import evidence_by_extractor
from verification.models import AutoApproval, TypePolicy
from verification.policies import change_policy, policy_of


class ShareField(serializers.FloatField):
    def __init__(self, min_value: float = 0, max_value: float = 1, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **options)

    def to_internal_value(self, data: Any) -> float:
        share = super().to_internal_value(data)
        # Not a number is neither below nor above the limits.
        if math.isnan(share):
            self.fail("invalid")
        return share


class TypePolicySerializer(StrictSerializer):
    audit_rate = ShareField(required=False, help_text="The share of finished documents to audit.")
    auto_approval = serializers.ChoiceField(AutoApproval.choices, required=False)
    target = ShareField(
        0.5, 0.9999, required=False, help_text="The share of values that must be right."
    )
    thresholds = serializers.DictField(
        child=ShareField(), required=False, help_text="For `fixed`: by field, or `*` for any other."
    )
    amount_ceiling = serializers.DecimalField(15, 2, min_value=0, required=False, allow_null=True)
    stopped_because = serializers.CharField(read_only=True)
    evidence = serializers.SerializerMethodField(
        help_text="What the target does for each extractor."
    )

    def get_evidence(self, policy: TypePolicy) -> list[dict[str, Any]]:
        return evidence_by_extractor(policy.document_type, policy.target)


class Policy(APIView):
    roles = MANAGERS
    serializer_class = TypePolicySerializer

    @extend_schema(summary="See a type's audit rate, auto-approval and evidence")
    def get(self, request: Request, name: str) -> Response:
        kind = get_object_or_404(visible_types(caller(request)), name=name)
        return Response(TypePolicySerializer(policy_of(kind.pk)).data)

    @extend_schema(summary="Change a type's audit rate or auto-approval")
    def patch(self, request: Request, name: str) -> Response:
        kind = get_object_or_404(visible_types(caller(request)), name=name)
        policy = change_policy(
            kind, checked(TypePolicySerializer, request.data), author=caller(request)
        )
        return Response(TypePolicySerializer(policy).data)
