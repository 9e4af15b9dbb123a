from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import REVIEWERS, caller
from documents.errors import Refused
from documents.models import DocumentType, State
from scoring.schema import Schema
from verification.access import readable_documents
from verification.api import serializers as shapes
from verification.api.serializers import checked, read_edits, read_turn
from verification.models import Review, SecondApproval
from verification.reviewing import handoffs, queue, reopening, retyping, reviews, suggestions
from verification.reviewing.forms import preview, review_form, review_state

UPCOMING = 3
FORM_OR_NOTHING = {200: shapes.ReviewFormSerializer, 204: None}


class ReviewView(APIView):
    roles = REVIEWERS

    def review(self, pk: int) -> Review:
        return queue.load(caller(self.request), pk)

    def handle_exception(self, error: Exception) -> Response:
        missing = isinstance(error, Review.DoesNotExist)
        return super().handle_exception(Http404("There is no such review.") if missing else error)


class NextReview(ReviewView):
    parameters = {"POST": [shapes.QueueSerializer]}

    @extend_schema(
        summary="Claim the next document",
        request=shapes.QueueSerializer,
        responses=FORM_OR_NOTHING,
    )
    def post(self, request: Request) -> Response:
        given = checked(shapes.QueueSerializer, request.query_params or request.data)
        review = queue.claim_next(caller(request), **given)
        return Response(review_form(review)) if review else Response(status=204)


class ReviewQueue(ReviewView):
    parameters = {"GET": [shapes.QueueSerializer]}

    @extend_schema(
        summary="See what is waiting for you",
        responses=shapes.QueueStateSerializer,
    )
    def get(self, request: Request) -> Response:
        given, person = checked(shapes.QueueSerializer, request.query_params), caller(request)
        batch = given.get("batch")
        upcoming = [
            preview(review.document) for review in queue.upcoming(person, UPCOMING, **given)
        ]
        counts = {
            "waiting": queue.waiting(person, batch=batch).count(),
            "skipped": queue.skipped(person, batch=batch).count(),
        }
        if person.manages:
            counts["passed"] = queue.passed(person, batch=batch).count()
        return Response({**counts, "upcoming": upcoming})


class ReviewSkips(ReviewView):
    @extend_schema(summary="Bring back the documents that you skipped", responses={204: None})
    def delete(self, request: Request) -> Response:
        queue.forget_skips(caller(request))
        return Response(status=204)


class ClaimReview(ReviewView):
    @extend_schema(
        summary="Claim one document, or renew your claim",
        request=None,
        responses=shapes.ReviewFormSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        return Response(review_form(queue.claim(self.review(pk), caller(request))))


class EditReview(ReviewView):
    @extend_schema(
        summary="Save edits and active time",
        request=shapes.EditsSerializer,
        responses=shapes.DraftStateSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        review = queue.load(caller(request), pk, with_values=False)
        turn, edits, is_brief = read_edits(request)
        record = reviews.save_edits(review, turn, edits)
        return Response(review_state(review, record, edits if is_brief else None))


class SuggestEdits(ReviewView):
    @extend_schema(
        summary="Hand over edits that you made before you lost the claim",
        request=shapes.SuggestionSerializer,
        responses={204: None},
    )
    def post(self, request: Request, pk: int) -> Response:
        review, given = self.review(pk), checked(shapes.SuggestionSerializer, request.data)
        suggestions.suggest(review, caller(request), given["edits"], given["request"])
        return Response(status=204)


class DismissSuggestion(ReviewView):
    @extend_schema(summary="Dismiss a suggestion", responses={204: None})
    def delete(self, request: Request, pk: int, suggestion: int) -> Response:
        suggestions.dismiss(self.review(pk), caller(request), suggestion)
        return Response(status=204)


class ChangeReviewType(ReviewView):
    @extend_schema(
        summary="Change the document's type",
        description="204 if you may not see the new type, and so no longer hold the document.",
        request=shapes.TypeChangeSerializer,
        responses=FORM_OR_NOTHING,
    )
    def post(self, request: Request, pk: int) -> Response:
        review = self.review(pk)
        turn, given = read_turn(shapes.TypeChangeSerializer, request)
        keeps = retyping.change_type(review, turn, any_type(given["type"]))
        return Response(review_form(review)) if keeps else Response(status=204)


class SubmitReview(ReviewView):
    @extend_schema(
        summary="Approve the document",
        request=shapes.SubmitSerializer,
        responses=shapes.PointsSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        review = self.review(pk)
        turn, given = read_turn(shapes.SubmitSerializer, request)
        refuse_other_type(request, reviews.draft_schema(review))
        points = reviews.approve(review, turn, given.get("fields"), reason=given["reason"] or "")
        answer: dict[str, Any] = points._asdict()
        if SecondApproval.objects.filter(pk=pk).exists():
            answer["state"] = State.SECOND_APPROVAL
        if "next" in given and (following := queue.claim_next(turn.person, **given["next"])):
            answer["next"] = review_form(following)
        return Response(answer)


class ReleaseReview(ReviewView):
    @extend_schema(
        summary="Give up your claim", request=shapes.TurnSerializer, responses={204: None}
    )
    def post(self, request: Request, pk: int) -> Response:
        handoffs.release(self.review(pk), read_turn(shapes.TurnSerializer, request)[0])
        return Response(status=204)


class SkipReview(ReviewView):
    @extend_schema(
        summary="Leave the document to others", request=shapes.TurnSerializer, responses={204: None}
    )
    def post(self, request: Request, pk: int) -> Response:
        handoffs.skip(self.review(pk), read_turn(shapes.TurnSerializer, request)[0])
        return Response(status=204)


class PassReview(ReviewView):
    @extend_schema(
        summary="Pass the document to a manager",
        request=shapes.PassSerializer,
        responses={204: None},
    )
    def post(self, request: Request, pk: int) -> Response:
        review = self.review(pk)
        turn, given = read_turn(shapes.PassSerializer, request)
        handoffs.pass_to_manager(review, turn, given["comment"])
        return Response(status=204)


class RejectReview(ReviewView):
    @extend_schema(
        summary="Reject the document", request=shapes.RejectSerializer, responses={204: None}
    )
    def post(self, request: Request, pk: int) -> Response:
        review = self.review(pk)
        turn, given = read_turn(shapes.RejectSerializer, request)
        handoffs.reject(review, turn, given["reason"])
        return Response(status=204)


class ReopenReview(ReviewView):
    @extend_schema(
        summary="Claim a delivered document, to change it",
        request=None,
        responses=shapes.ReviewFormSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        document = get_object_or_404(readable_documents(caller(request)), pk=pk)
        return Response(review_form(reopening.reopen(document, caller(request))))


def refuse_other_type(request: Request, schema: Schema) -> None:
    """A form that is sent back with its `type` changed would be approved as the old type."""
    named = request.data.get("type")
    if named and str(named).casefold() != schema.name.casefold():
        raise Refused("Submitting cannot change the type. Send it to `type/` first.")


def any_type(name: str) -> DocumentType:
    """Any type, seen or not: a reviewer must be able to say that a document is not theirs."""
    types = DocumentType.objects.select_related("current")
    if found := types.filter(name__iexact=name).first():
        return found
    known = ", ".join(types.order_by("name").values_list("name", flat=True))
    raise Refused(f"There is no document type {name!r}. There are: {known}.")
