from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers

from accounts.access import REVIEWERS, caller
from verification.access import readable_documents
from verification.api.serializers import checked, id_field
from verification.audits.blindness import note_sight
from verification.models import TouchPoint


class TouchPointFilterSerializer(serializers.Serializer):
    batch = id_field(required=False)
    document = id_field(required=False)
    reviewer = serializers.CharField(required=False, max_length=150, help_text="A name or an id.")


class TouchPointSerializer(serializers.ModelSerializer):
    file = serializers.CharField(source="document.name")
    reviewer = serializers.CharField(source="reviewer.username")

    class Meta:
        model = TouchPoint
        fields = (
            *("id", "document", "file", "field", "row"),
            *("old", "new", "kind", "reviewer", "at", "seconds"),
        )


@extend_schema(
    summary="List committed edits, oldest first",
)
class TouchPointList(generics.ListAPIView):
    roles = REVIEWERS
    serializer_class = TouchPointSerializer
    queryset = TouchPoint.objects.none()
    parameters = {"GET": [TouchPointFilterSerializer]}

    def get_queryset(self) -> QuerySet[TouchPoint]:
        given = checked(TouchPointFilterSerializer, self.request.query_params)
        documents = readable_documents(caller(self.request))
        if "batch" in given:
            documents = documents.filter(batch=given["batch"])
        if "document" in given:
            documents = documents.filter(pk=given["document"])
        points = TouchPoint.objects.filter(document__in=documents)
        if name := given.get("reviewer"):
            by_id = Q(reviewer=int(name)) if name.isdecimal() and len(name) < 18 else Q()
            points = points.filter(Q(reviewer__username__iexact=name) | by_id)
        return points.select_related("document", "reviewer").order_by("pk")

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset)
        note_sight(caller(self.request), {point.document_id for point in page or ()})
        return page
