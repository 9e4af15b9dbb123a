from django.urls import path

from verification.audits import api as endpoints
from verification.audits import views

api = [
    path("audits/next/", endpoints.NextAudit.as_view()),
    path("audits/queue/", endpoints.AuditQueue.as_view()),
    path("audits/skips/", endpoints.AuditSkips.as_view()),
    path("audits/disputed/", endpoints.DisputedAudits.as_view()),
    path("audits/<int:pk>/claim/", endpoints.ClaimAudit.as_view()),
    path("audits/<int:pk>/edits/", endpoints.EditAudit.as_view()),
    path("audits/<int:pk>/type/", endpoints.ChangeAuditType.as_view()),
    path("audits/<int:pk>/skip/", endpoints.SkipAudit.as_view()),
    path("audits/<int:pk>/submit/", endpoints.SubmitAudit.as_view()),
    path("audits/<int:pk>/settle/", endpoints.SettleAudit.as_view()),
]
pages = [
    path("audits/", views.audits, name="audits"),
    path("audits/key/", views.key_audits, name="key-audits"),
    path("audits/<int:pk>/settle/", views.settle_audit, name="settle-audit"),
]
