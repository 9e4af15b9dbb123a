from django.urls import URLPattern, path

from verification.api import reviews, touch_points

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
]
pages: list[URLPattern] = []
