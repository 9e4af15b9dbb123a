from django.urls import URLPattern, path

from verification.erasure import views

api: list[URLPattern] = []
pages = [
    path("documents/<int:pk>/delete/", views.erase_document, name="erase-document"),
    path("retention/", views.retention, name="retention"),
]
