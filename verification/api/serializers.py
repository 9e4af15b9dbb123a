"""What the review API takes and gives."""

from typing import Any

import msgspec
from rest_framework import serializers
from rest_framework.request import Request

from accounts.access import caller
from documents.api.strict import StrictSerializer
from scoring.record_input import MAX_TEXT
from scoring.records import Box
from verification.reviewing.concerns import ConcernKind
from verification.reviewing.drafts import Turn
from verification.reviewing.edits import Edit, Operation

MOST_EDITS = 2_000
MOST_SECONDS = 24 * 3600
MOST_NOTE = 2_000
LARGEST_ID = 2**63 - 1


class SecondsField(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, allow_null=True, **options)

    def to_internal_value(self, data: Any) -> float:
        seconds = super().to_internal_value(data)
        if not 0 <= seconds <= MOST_SECONDS:
            raise serializers.ValidationError(f"Give from 0 to {MOST_SECONDS:,} seconds.")
        return seconds


class BoxField(serializers.ListField):
    child = serializers.FloatField()

    def to_internal_value(self, data: Any) -> Box:  # type: ignore[override]
        match super().to_internal_value(data):
            case [left, top, right, bottom] if (
                -0.5 <= left <= right <= 1.5 and -0.5 <= top <= bottom <= 1.5
            ):
                return left, top, right, bottom
        raise serializers.ValidationError("Give left, top, right, bottom as fractions of the page.")


def text_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_null=True, allow_blank=True, max_length=MAX_TEXT, **options
    )


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, **options)


def _is_unicode(data: Any) -> None:
    try:
        msgspec.json.encode(data)
    except UnicodeEncodeError as error:
        raise serializers.ValidationError("Some text holds half of a surrogate pair.") from error


class QueueSerializer(StrictSerializer):
    batch = id_field(required=False, allow_null=True, help_text="Only this batch's documents.")
    order = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=64,
        help_text="A date field, to take the earliest first within priority. Left out: oldest.",
    )


class TurnSerializer(StrictSerializer):
    # A client may send back the whole form that it was given.
    passed_over = (
        *("id", "document", "batch", "file", "type", "schema", "shape", "pages", "first_image"),
        *("sender", "subject", "table_confidence", "concerns", "lease_seconds"),
        *(
            "reopened",
            "stopped",
            "comment",
            "suggestions",
            "cuts",
            "split_from",
            "enclosures",
            "matches",
        ),
    )

    version = serializers.IntegerField(help_text="As last given. A stale one gets 409.")
    seconds = SecondsField(help_text="Active time since your last request about this document.")
    request = serializers.CharField(
        default="",
        max_length=40,
        help_text="Your name for this request. Repeated with it, the request changes nothing.",
    )


class EditSerializer(StrictSerializer):
    # The screen keeps with each edit the value that it replaced.
    passed_over = ("was",)

    field = serializers.CharField(max_length=129, help_text="`total`, `items.amount` or `items`.")
    operation = serializers.ChoiceField([each.value for each in Operation], default="set")
    row = serializers.CharField(required=False, max_length=64, help_text="The row's `_id`.")
    position = serializers.IntegerField(required=False, min_value=0, max_value=1_000_000)
    value = text_field(help_text="Null empties the field.")
    typed = serializers.BooleanField(default=False, help_text="The type's locale settles doubts.")
    text = text_field(help_text="As printed on the page.")
    page = serializers.IntegerField(
        required=False, allow_null=True, min_value=0, max_value=1_000_000
    )
    box = BoxField(required=False, allow_null=True)
    seconds = SecondsField(help_text="Active time in this field.")


class EditsSerializer(TurnSerializer):
    edits = serializers.ListField(child=EditSerializer(), default=list, max_length=MOST_EDITS)
    brief = serializers.BooleanField(
        default=False, help_text="Answer with only those rows that these edits name."
    )


class SuggestionSerializer(StrictSerializer):
    edits = serializers.ListField(child=EditSerializer(), min_length=1, max_length=MOST_EDITS)
    request = serializers.CharField(
        default="", max_length=40, help_text="Repeated with the same name, it adds nothing."
    )


class SubmitSerializer(TurnSerializer):
    next = QueueSerializer(required=False, help_text="Also claim the next document, in this queue.")
    reason = serializers.CharField(
        default="",
        allow_blank=True,
        allow_null=True,
        max_length=MOST_NOTE,
        help_text="Why it is approved in spite of the concerns that need a reason.",
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        help_text = "As in a record. One left out keeps its value, and null empties it."
        given = serializers.JSONField(
            required=False, allow_null=True, validators=[_is_unicode], help_text=help_text
        )
        return super().get_fields() | {"fields": given}


class TypeChangeSerializer(TurnSerializer):
    type = serializers.CharField(max_length=64)


class RejectSerializer(TurnSerializer):
    reason = serializers.CharField(max_length=MOST_NOTE)


class PassSerializer(TurnSerializer):
    comment = serializers.CharField(max_length=MOST_NOTE)


class ConcernSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text=f"A notice's, or: {', '.join(ConcernKind)}.")
    needs_reason = serializers.BooleanField(help_text="Approving takes a `reason`.")
    blocks = serializers.BooleanField(help_text="It cannot be approved.")
    message = serializers.CharField()
    cells = serializers.ListField(help_text="Each is a table, a row's position and a column.")
    document = serializers.IntegerField(allow_null=True, help_text="The earlier document.")

    def get_fields(self) -> dict[str, serializers.Field]:
        names = serializers.ListField(child=serializers.CharField())
        return super().get_fields() | {"fields": names, "label": serializers.CharField()}


class DraftStateSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    version = serializers.IntegerField()
    shape = serializers.IntegerField(help_text="Changes when the type's fields are edited.")
    table_confidence = serializers.DictField(child=serializers.FloatField())
    concerns = ConcernSerializer(many=True)
    seconds = serializers.FloatField(allow_null=True, help_text="Active time so far.")
    lease_seconds = serializers.IntegerField(help_text="How long the claim lasts with no request.")

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"fields": serializers.DictField(help_text="As in a record.")}


class DraftFormSerializer(DraftStateSerializer):
    document = serializers.IntegerField()
    file = serializers.CharField()
    type = serializers.CharField(allow_null=True)
    schema = serializers.DictField(help_text="The type's title, locale and fields.")
    pages = serializers.ListField(help_text="Each page's width and height.")
    first_image = serializers.CharField()
    sender = serializers.CharField()
    subject = serializers.CharField()


class ReviewFormSerializer(DraftFormSerializer):
    batch = serializers.IntegerField()
    reopened = serializers.BooleanField()
    stopped = serializers.ListField(
        child=serializers.CharField(), help_text="Why auto-approval left it to a person."
    )
    comment = serializers.DictField(required=False, help_text="From the person who passed it on.")
    suggestions = serializers.ListField(
        child=serializers.DictField(), help_text="Late edits of others: `id`, `by`, `at`, `edits`."
    )
    matches = serializers.DictField(help_text="By field: its list entry's `label`, and `why`.")
    cuts = serializers.ListField(help_text="Pages on which another document may begin.")
    enclosures = serializers.ListField(help_text="Files that came with it: `id` and `name`.")
    split_from = serializers.IntegerField(allow_null=True)


class QueueStateSerializer(serializers.Serializer):
    waiting = serializers.IntegerField(help_text="Documents that you hold or could claim.")
    skipped = serializers.IntegerField()
    passed = serializers.IntegerField(required=False, help_text="For managers: passed to them.")
    upcoming = serializers.ListField(
        child=serializers.DictField(), help_text="The next few: `document` and `first_image`."
    )


class PointsSerializer(serializers.Serializer):
    spp = serializers.IntegerField()
    htp = serializers.IntegerField()
    state = serializers.CharField(
        required=False, help_text="`second_approval`, if a manager must still approve."
    )
    next = ReviewFormSerializer(required=False, help_text="If it was asked for, and there is one.")


def checked(serializer: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    form = serializer(data=data)
    form.is_valid(raise_exception=True)
    return form.validated_data


def read_turn(serializer: type[TurnSerializer], request: Request) -> tuple[Turn, dict[str, Any]]:
    given = checked(serializer, request.data)
    return Turn(caller(request), given["version"], given.get("seconds"), given["request"]), given


def read_edits(request: Request) -> tuple[Turn, list[Edit], bool]:
    """The last says whether the answer is to be brief."""
    turn, given = read_turn(EditsSerializer, request)
    return turn, [Edit(**edit) for edit in given["edits"]], given["brief"]
