from django.urls import path

from verification.auto_approval import views
from verification.auto_approval.api import TypePolicyView

api = [path("document-types/<str:name>/policy/", TypePolicyView.as_view(), name="api-type-policy")]
pages = [
    path("auto-approval/", views.policies, name="auto-approval"),
    path("auto-approval/<str:name>/", views.type_policy, name="type-policy"),
]
