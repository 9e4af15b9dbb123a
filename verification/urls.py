from django.urls import path

from verification.api import aids, reviews, touch_points
from verification.api import documents as documents_api
from verification.views import documents, screen

api = [
    path("reviews/next/", reviews.Next.as_view(), name="api-review-next"),
    path("reviews/queue/", reviews.Queue.as_view()),
    path("reviews/skips/", reviews.Skips.as_view()),
    path("reviews/<int:pk>/claim/", reviews.Claim.as_view()),
    path("reviews/<int:pk>/edits/", reviews.Edits.as_view()),
    path("reviews/<int:pk>/type/", reviews.ChangeType.as_view()),
    path("reviews/<int:pk>/submit/", reviews.Submit.as_view()),
    path("reviews/<int:pk>/release/", reviews.Release.as_view()),
    path("reviews/<int:pk>/skip/", reviews.Skip.as_view()),
    path("reviews/<int:pk>/pass/", reviews.Pass.as_view()),
    path("reviews/<int:pk>/reject/", reviews.Reject.as_view()),
    path("reviews/<int:pk>/split/", reviews.Split.as_view()),
    path("reviews/<int:pk>/reopen/", reviews.Reopen.as_view()),
    path("touch-points/", touch_points.TouchPointList.as_view()),
    path("documents/", documents_api.DocumentList.as_view()),
    path("documents/<int:pk>/history/", documents_api.DocumentHistory.as_view()),
    path("documents/<int:pk>/search/", aids.Search.as_view()),
    path("documents/<int:pk>/rows/", aids.ProposeRows.as_view()),
    path("documents/<int:pk>/pages/<int:number>/read/", aids.ReadRegion.as_view()),
    path("document-types/<str:name>/understand/", aids.Understand.as_view()),
]
pages = [
    path("review/", screen.review, name="review"),
    path("documents/", documents.document_list, name="documents"),
    path("documents/<int:pk>/", documents.document_page, name="document"),
    path("documents/<int:pk>/reopen/", documents.reopen_document, name="reopen-document"),
]
