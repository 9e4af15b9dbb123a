from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers

from accounts.access import MANAGERS, caller
from verification.approvals.deciding import waiting_approvals
from verification.audits.blindness import note_sight
from verification.models import SecondApproval


class SecondApprovalSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="pk")
    file = serializers.CharField(source="document.name")
    type = serializers.CharField(source="definition.schema.name")
    because = serializers.CharField()
    requested_by = serializers.CharField()
    requested_at = serializers.DateTimeField()
    request = serializers.CharField(
        help_text="Send it with the move, to approve just these values."
    )

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"fields": serializers.DictField(help_text="As in a record.")}


@extend_schema_view(get=extend_schema(summary="List what waits for a second approval"))
class SecondApprovalList(generics.ListAPIView):
    roles = MANAGERS
    serializer_class = SecondApprovalSerializer
    queryset = SecondApproval.objects.none()

    def get_queryset(self) -> QuerySet[SecondApproval]:
        return waiting_approvals(caller(self.request))

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset)
        note_sight(caller(self.request), [asked.pk for asked in page or ()])
        return page
