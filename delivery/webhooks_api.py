"""The API of webhooks and their log."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import (
    OpenApiParameter,
    extend_schema,
    extend_schema_view,
    inline_serializer,
)
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import ADMINS, caller
from delivery import webhooks
from delivery.models import Attempt, ExportLayout, Message, MessageStatus, Webhook
from documents.api.strict import StrictSerializer
from documents.errors import Refused

RESENT = inline_serializer("Resent", {"messages": serializers.IntegerField()})


class WebhookSerializer(StrictSerializer, serializers.ModelSerializer):
    document_types = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Empty: every type."
    )

    layout = serializers.SlugRelatedField(
        "name",
        queryset=ExportLayout.objects.all(),
        required=False,
        allow_null=True,
        help_text="Send rows in this export layout.",
    )

    class Meta:
        model = Webhook
        fields = ("id", "url", "document_types", "layout", "allow_private", "is_active", "secret")
        read_only_fields = ("secret",)


class AttemptSerializer(serializers.ModelSerializer):
    answer = serializers.CharField(source="answer.text", allow_null=True, help_text="Of a 4xx.")

    class Meta:
        model = Attempt
        fields = ("at", "status_code", "problem", "answer")


class MessageSerializer(serializers.ModelSerializer):
    event = serializers.CharField(source="entry.event", default="webhook.test")
    document = serializers.IntegerField(source="entry.document_id", allow_null=True)
    attempts = AttemptSerializer(many=True)

    class Meta:
        model = Message
        fields = ("id", "message_id", "event", "document", "status", "next_try_at", "attempts")


class WebhookView(generics.GenericAPIView):
    roles = ADMINS
    serializer_class = WebhookSerializer
    queryset = Webhook.objects.order_by("pk")

    def store(self, serializer: Any) -> None:
        webhook = serializer.instance = serializer.instance or Webhook()
        for name, value in serializer.validated_data.items():
            setattr(webhook, name, value)
        webhooks.save(webhook, caller(self.request))

    perform_create = perform_update = store


@extend_schema_view(
    get=extend_schema(summary="List webhooks"), post=extend_schema(summary="Add a webhook")
)
class WebhookList(WebhookView, generics.ListCreateAPIView):
    def get_success_headers(self, data: Any) -> dict[str, str]:
        # DRF would give the receiver's address, to which a client might then send its token.
        return {"Location": reverse("api-webhook", args=[data["id"]])}


@extend_schema_view(
    get=extend_schema(summary="See a webhook"),
    put=extend_schema(summary="Change a webhook"),
    patch=extend_schema(summary="Change part of a webhook"),
    delete=extend_schema(summary="Delete a webhook and its log"),
)
class WebhookDetail(WebhookView, generics.RetrieveUpdateDestroyAPIView):
    def perform_destroy(self, instance: Webhook) -> None:
        webhooks.delete(instance, caller(self.request))


class WebhookSecret(WebhookView):
    @extend_schema(summary="Replace a webhook's secret", request=None)
    def post(self, request: Request, pk: int) -> Response:
        webhook = self.get_object()
        webhooks.replace_secret(webhook, caller(request))
        return Response(WebhookSerializer(webhook).data)


class WebhookTest(WebhookView):
    @extend_schema(summary="Send a test message", request=None, responses={202: RESENT})
    def post(self, request: Request, pk: int) -> Response:
        webhooks.send_test(self.get_object())
        return Response({"messages": 1}, 202)


class WebhookResend(WebhookView):
    @extend_schema(summary="Send every failed message again", request=None, responses={202: RESENT})
    def post(self, request: Request, pk: int) -> Response:
        webhook = self.get_object()
        failed = webhook.messages.filter(status=MessageStatus.FAILED)
        return Response({"messages": webhooks.resend(webhook, failed)}, 202)


@extend_schema_view(
    get=extend_schema(
        summary="List a webhook's messages, newest first",
    )
)
class MessageList(generics.ListAPIView):
    roles = ADMINS
    serializer_class = MessageSerializer
    queryset = Message.objects.none()
    parameters = {"GET": [OpenApiParameter("status", enum=MessageStatus.values)]}

    def get_queryset(self) -> QuerySet[Message]:
        status = self.request.query_params.get("status", "")
        if status and status not in MessageStatus.values:
            raise Refused(f"The status must be one of: {', '.join(MessageStatus.values)}.")
        return webhooks.log_of(get_object_or_404(Webhook, pk=self.kwargs["pk"]), status)


class MessageResend(APIView):
    roles = ADMINS

    @extend_schema(
        summary="Send a message again",
        operation_id="webhooks_messages_resend",
        request=None,
        responses={202: RESENT},
    )
    def post(self, request: Request, pk: int, message: int) -> Response:
        webhook = get_object_or_404(Message, pk=message, webhook=pk).webhook
        count = webhooks.resend(webhook, webhook.messages.filter(pk=message))
        return Response({"messages": count}, 202)
