from django.urls import path

from workflow.erasure import views
from workflow.erasure.api import ErasableDocument

api = [path("documents/<int:pk>/", ErasableDocument.as_view())]
pages = [
    path("documents/<int:pk>/delete/", views.erase_document, name="erase-document"),
    path("retention/", views.retention, name="retention"),
]
