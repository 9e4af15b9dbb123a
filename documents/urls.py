from django.urls import path

from documents.api import pages as pages_api
from documents.api import types as types_api
from documents.views import types

api = [
    path("document-types/", types_api.TypeList.as_view(), name="api-types"),
    path("document-types/<str:name>/", types_api.TypeDetail.as_view(), name="api-type"),
    path(
        "document-types/<str:name>/json-schema/",
        types_api.TypeAsJsonSchema.as_view(),
        name="api-type-json-schema",
    ),
    path("document-types/<str:name>/new-fields/", types_api.NewFields.as_view()),
    path("documents/<int:pk>/original/", pages_api.Original.as_view(), name="api-original"),
    path(
        "documents/<int:pk>/pages/<int:number>/image/",
        pages_api.PageImage.as_view(),
        name="api-page-image",
    ),
    path(
        "documents/<int:pk>/pages/<int:number>/words/",
        pages_api.PageWords.as_view(),
        name="api-page-words",
    ),
]
pages = [
    path("types/", types.type_list, name="types"),
    path("types/new/", types.new_type, name="new-type"),
    path("types/<str:name>/edit/", types.edit_type, name="edit-type"),
]
