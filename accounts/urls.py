from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, path

from accounts import views
from accounts.access import public

api: list[URLPattern] = []
pages = [
    path("sign-in/", public(views.SignIn.as_view()), name="sign-in"),
    path("sign-out/", public(LogoutView.as_view()), name="sign-out"),
    path("setup/<str:code>/", views.setup, name="setup"),
    path("account/", views.account, name="account"),
    path("people/<int:pk>/tokens/", views.new_token, name="new-token"),
    path("tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
    path("changes/", views.changes, name="changes"),
]
