from django.urls import path

from documents.api import batches as batches_api
from documents.api import pages as pages_api
from documents.api import types as types_api
from documents.views import batches, types

api = [
    path("document-types/", types_api.TypeList.as_view(), name="api-types"),
    path("document-types/<str:name>/", types_api.TypeDetail.as_view(), name="api-type"),
    path("batches/", batches_api.BatchList.as_view(), name="api-batches"),
    path("batches/<int:pk>/", batches_api.BatchDetail.as_view(), name="api-batch"),
    path("batches/<int:pk>/files/", batches_api.BatchFiles.as_view(), name="api-batch-files"),
    path("batches/<int:pk>/gold/", batches_api.BatchGold.as_view(), name="api-batch-gold"),
    path("documents/<int:pk>/retry/", batches_api.DocumentRetry.as_view(), name="api-retry"),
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
    path("batches/", batches.batch_list, name="batches"),
    path("batches/new/", batches.upload, name="upload"),
    path("batches/<int:pk>/", batches.batch_detail, name="batch"),
    path("types/", types.type_list, name="types"),
    path("types/new/", types.new_type, name="new-type"),
    path("types/<str:name>/edit/", types.edit_type, name="edit-type"),
]
