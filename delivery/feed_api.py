"""The API of the feed."""

from typing import Any

import msgspec
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.access import UPLOADERS, caller
from delivery import feed
from delivery.exports_api import LARGEST_ID, TypeFilterSerializer, checked
from delivery.models import Event
from delivery.receipts import record_download


class FeedFilterSerializer(TypeFilterSerializer):
    cursor = serializers.IntegerField(
        default=0, min_value=0, max_value=LARGEST_ID, help_text="From the last answer."
    )
    limit = serializers.IntegerField(default=100, min_value=1, max_value=1000)


class FeedEntrySerializer(serializers.Serializer):
    cursor = serializers.IntegerField()
    type = serializers.CharField(help_text=", ".join(Event.values))
    timestamp = serializers.DateTimeField()

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"data": serializers.DictField(help_text="A record.")}


class FeedSerializer(serializers.Serializer):
    results = FeedEntrySerializer(many=True)
    cursor = serializers.IntegerField(help_text="Send this with the next request.")
    more = serializers.BooleanField(help_text="Ask again at once.")


class Feed(APIView):
    roles = UPLOADERS
    parameters = {"GET": [FeedFilterSerializer]}

    @extend_schema(
        summary="Poll for finished and repaired documents",
        responses=FeedSerializer,
    )
    def get(self, request: Request) -> HttpResponse:
        wanted = checked(FeedFilterSerializer, request)
        cursor, limit = wanted["cursor"], wanted["limit"]
        feed.check_cursor(cursor)
        entries = feed.visible_entries(caller(request))
        if name := wanted.get("document_type"):
            entries = feed.about_type(entries, name)
        found = feed.entries_after(cursor, entries, limit + 1)
        page = found[:limit]
        sent = list(zip(page, feed.payloads(page, [name] if name else []), strict=True))
        results = [{"cursor": entry.position} | payload for entry, payload in sent]
        given = [
            (entry.document_id, entry.value_set_id if "fields" in payload["data"] else None)
            for entry, payload in sent
            if entry.document_id
        ]
        record_download(caller(request), given, is_whole=True)
        last = page[-1].position if page else cursor
        answer = {"results": results, "cursor": last, "more": len(found) > limit}
        # DRF's encoder would take longer than all the rest.
        return HttpResponse(msgspec.json.encode(answer), "application/json")
