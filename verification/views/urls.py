"""The review screen, the document list and page, and the API routes that serve them."""

from django.urls import path

from verification.api import aids
from verification.api import documents as documents_api
from verification.views import documents, screen

api = [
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
