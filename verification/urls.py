from django.urls import path

from verification.api import moves, reviews, touch_points
from verification.approvals.api import SecondApprovalList
from verification.approvals.views import approvals
from verification.moves import OFFERS
from verification.views import urls as screens
from verification.views.moves import move_documents

api = [
    path("reviews/next/", reviews.NextReview.as_view(), name="api-review-next"),
    path("reviews/queue/", reviews.ReviewQueue.as_view()),
    path("reviews/skips/", reviews.ReviewSkips.as_view()),
    path("reviews/<int:pk>/claim/", reviews.ClaimReview.as_view()),
    path("reviews/<int:pk>/edits/", reviews.EditReview.as_view()),
    path("reviews/<int:pk>/type/", reviews.ChangeReviewType.as_view()),
    path("reviews/<int:pk>/submit/", reviews.SubmitReview.as_view()),
    path("reviews/<int:pk>/release/", reviews.ReleaseReview.as_view()),
    path("reviews/<int:pk>/skip/", reviews.SkipReview.as_view()),
    path("reviews/<int:pk>/pass/", reviews.PassReview.as_view()),
    path("reviews/<int:pk>/reject/", reviews.RejectReview.as_view()),
    path("reviews/<int:pk>/reopen/", reviews.ReopenReview.as_view()),
    path("reviews/<int:pk>/suggestions/", reviews.SuggestEdits.as_view()),
    path("reviews/<int:pk>/suggestions/<int:suggestion>/", reviews.DismissSuggestion.as_view()),
    path("documents/moves/", moves.MoveDocuments.as_view()),
    *(path(f"documents/<int:pk>/{it}/", moves.MoveDocument.as_view(move=it)) for it in OFFERS),
    path("touch-points/", touch_points.TouchPointList.as_view()),
    path("approvals/", SecondApprovalList.as_view()),
    *screens.api,
]
pages = [
    path("documents/moves/", move_documents, name="move-documents"),
    path("approvals/", approvals, name="approvals"),
    *screens.pages,
]
