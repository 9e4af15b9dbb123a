"""The API by which a program says that it booked or refused a document."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import UPLOADERS, caller
from delivery import bookings
from delivery.exports_api import checked
from delivery.models import BookingStatus
from documents.api.strict import StrictSerializer
from documents.models import Document
from documents.visibility import visible_documents


class BookingSerializer(StrictSerializer):
    status = serializers.ChoiceField(BookingStatus.choices)
    revision = serializers.IntegerField(
        required=False, min_value=1, help_text="The one that you got. Any other gets 409."
    )
    reference = serializers.CharField(
        default="", allow_blank=True, max_length=255, help_text="Your system's own."
    )
    message = serializers.CharField(
        default="", allow_blank=True, max_length=2000, help_text="Why it was refused."
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given["status"] == BookingStatus.REFUSED and not given["message"]:
            raise serializers.ValidationError({"message": "Say why, for whoever has to mend it."})
        return given


class BookedDocumentSerializer(serializers.Serializer):
    document = serializers.IntegerField(source="pk")
    file = serializers.CharField(source="name")
    revision = serializers.IntegerField(source="final.revision")
    status = serializers.SerializerMethodField()
    reference = serializers.CharField(source="final.booking.reference", allow_null=True)
    message = serializers.CharField(source="final.booking.message", allow_null=True)
    arrived_at = serializers.DateTimeField(source="created_at")
    answered_at = serializers.DateTimeField(source="final.booking.at", allow_null=True)

    def get_status(self, document: Document) -> str:
        booking = getattr(document.final, "booking", None)
        return booking.status if booking else bookings.WAITING


class BookingFilterSerializer(serializers.Serializer):
    status = serializers.CharField(default="", help_text=", ".join(bookings.STANDINGS))

    def validate_status(self, status: str) -> str:
        return status and serializers.ChoiceField(list(bookings.STANDINGS)).run_validation(status)


class DocumentBooking(APIView):
    roles = UPLOADERS

    @extend_schema(
        summary="Report a document as booked or refused",
        request=BookingSerializer,
        responses=BookedDocumentSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        document = get_object_or_404(visible_documents(caller(request)), pk=pk)
        given = checked(BookingSerializer, request, request.data)
        bookings.record_booking(document, author=caller(request), **given)
        document.refresh_from_db()
        return Response(BookedDocumentSerializer(document).data)


@extend_schema_view(
    get=extend_schema(
        summary="List what is waiting, booked and refused",
    )
)
class BookingList(generics.ListAPIView):
    roles = UPLOADERS
    serializer_class = BookedDocumentSerializer
    queryset = Document.objects.none()
    parameters = {"GET": [BookingFilterSerializer]}

    def get_queryset(self) -> QuerySet[Document]:
        status = checked(BookingFilterSerializer, self.request)["status"]
        return bookings.with_standing(caller(self.request), status)
