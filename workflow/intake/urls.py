from django.urls import path

from documents.api.pages import EnclosureFile
from workflow.intake import api as batches_api
from workflow.intake import reruns_api, views
from workflow.splitting.api import JoinView, SplitView

api = [
    path("batches/", batches_api.BatchList.as_view(), name="api-batches"),
    path("batches/<int:pk>/", batches_api.BatchDetail.as_view(), name="api-batch"),
    path("batches/<int:pk>/files/", batches_api.BatchFiles.as_view(), name="api-batch-files"),
    path("batches/<int:pk>/gold/", batches_api.BatchGold.as_view(), name="api-batch-gold"),
    path("documents/<int:pk>/retry/", batches_api.DocumentRetry.as_view(), name="api-retry"),
    path("batches/<int:pk>/dismiss/", batches_api.BatchDismissal.as_view(), name="api-dismiss"),
    path(
        "documents/<int:pk>/enclosures/<int:number>/", EnclosureFile.as_view(), name="api-enclosure"
    ),
    path("reviews/<int:pk>/split/", SplitView.as_view()),
    path("documents/<int:pk>/join/", JoinView.as_view(), name="api-join"),
    path("batches/<int:pk>/rerun/", reruns_api.Rerun.as_view(), name="api-rerun"),
]
pages = [
    path("batches/", views.batch_list, name="batches"),
    path("batches/new/", views.upload, name="upload"),
    path("batches/<int:pk>/", views.batch_detail, name="batch"),
]
