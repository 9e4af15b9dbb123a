from django.urls import path

from workflow.erasure import views
from workflow.erasure.api import CopyList, ErasableDocument

api = [
    path("documents/<int:pk>/", ErasableDocument.as_view()),
    path("documents/<int:pk>/copies/", CopyList.as_view()),
]
pages = [
    path("documents/<int:pk>/delete/", views.erase_document, name="erase-document"),
    path("retention/", views.retention, name="retention"),
]
