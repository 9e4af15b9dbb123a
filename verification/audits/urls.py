from django.urls import path

from verification.audits import api as endpoints
from verification.audits import views

api = [
    path("audits/next/", endpoints.Next.as_view()),
    path("audits/queue/", endpoints.Queue.as_view()),
    path("audits/skips/", endpoints.Skips.as_view()),
    path("audits/disputed/", endpoints.Disputed.as_view()),
    path("audits/<int:pk>/claim/", endpoints.Claim.as_view()),
    path("audits/<int:pk>/edits/", endpoints.Edits.as_view()),
    path("audits/<int:pk>/type/", endpoints.ChangeType.as_view()),
    path("audits/<int:pk>/skip/", endpoints.Skip.as_view()),
    path("audits/<int:pk>/submit/", endpoints.Submit.as_view()),
    path("audits/<int:pk>/settle/", endpoints.Settle.as_view()),
]
pages = [
    path("audits/", views.audits, name="audits"),
    path("audits/key/", views.key_audits, name="key-audits"),
    path("audits/<int:pk>/settle/", views.settle_audit, name="settle-audit"),
]
