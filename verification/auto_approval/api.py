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
from verification.auto_approval.overview import evidence_by_extractor, status_of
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
    target_fields = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="What it is about. Empty: all."
    )
    whole_documents = serializers.BooleanField(
        required=False, help_text="The target is the share of documents without an error."
    )
    thresholds = serializers.DictField(
        child=ShareField(), required=False, help_text="For `fixed`: by field, or `*` for any other."
    )
    amount_ceiling = serializers.DecimalField(15, 2, min_value=0, required=False, allow_null=True)
    trust_e_invoices = serializers.BooleanField(
        required=False, help_text="Pass e-invoices from senders whose account is confirmed."
    )
    second_approval = serializers.CharField(
        required=False, allow_blank=True, help_text="A condition, such as `total > 10000`."
    )
    second_approval_for_new_accounts = serializers.BooleanField(required=False)
    stopped_because = serializers.CharField(read_only=True)
    is_approving = serializers.BooleanField(read_only=True)
    status = serializers.CharField(read_only=True, help_text="Whether documents pass now, and why.")
    evidence = serializers.ListField(
        child=serializers.DictField(),
        read_only=True,
        help_text="What the target does for each extractor.",
    )


def _described(policy: TypePolicy) -> Response:
    evidence = evidence_by_extractor(policy)
    is_approving, status = status_of(policy, evidence)
    described = vars(policy) | {
        "evidence": evidence,
        "is_approving": is_approving,
        "status": status,
    }
    return Response(TypePolicySerializer(described).data)


class TypePolicyView(APIView):
    roles = MANAGERS
    serializer_class = TypePolicySerializer

    @extend_schema(summary="See a type's audit rate, auto-approval and evidence")
    def get(self, request: Request, name: str) -> Response:
        kind = get_object_or_404(visible_types(caller(request)), name=name)
        return _described(policy_of(kind.pk))

    @extend_schema(summary="Change a type's audit rate or auto-approval")
    def patch(self, request: Request, name: str) -> Response:
        kind = get_object_or_404(visible_types(caller(request)), name=name)
        policy = change_policy(
            kind, checked(TypePolicySerializer, request.data), author=caller(request)
        )
        return _described(policy)
