from django.urls import URLPattern, path

from accounts import views
from accounts.sign_in import urls as sign_in

api: list[URLPattern] = []
pages = [
    *sign_in.pages,
    path("setup/<str:code>/", views.setup, name="setup"),
    path("account/", views.account, name="account"),
    path("people/<int:pk>/tokens/", views.new_token, name="new-token"),
    path("tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
    path("changes/", views.changes, name="changes"),
]
