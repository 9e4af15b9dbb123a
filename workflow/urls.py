from django.urls import path

from documents.api.pages import EnclosureFile
from workflow.erasure import views as erasure
from workflow.erasure.api import CopyList, ErasableDocument
from workflow.held_out import HeldOutList, held_out_files
from workflow.inboxes import views as inboxes
from workflow.intake import api as batches_api
from workflow.intake import reruns_api
from workflow.intake import views as batches
from workflow.splitting.api import JoinView, SplitView

_BATCH, _DOCUMENT = "batches/<int:pk>/", "documents/<int:pk>/"
_TEST_FILES = "models/<str:name>/versions/<int:number>/test-files/"

api = [
    path(_TEST_FILES, HeldOutList.as_view(), name="api-test-files"),
    path("batches/", batches_api.BatchList.as_view(), name="api-batches"),
    path(_BATCH, batches_api.BatchDetail.as_view(), name="api-batch"),
    path(_BATCH + "files/", batches_api.BatchFiles.as_view(), name="api-batch-files"),
    path(_BATCH + "gold/", batches_api.BatchGold.as_view(), name="api-batch-gold"),
    path(_BATCH + "dismiss/", batches_api.BatchDismissal.as_view(), name="api-dismiss"),
    path(_BATCH + "rerun/", reruns_api.Rerun.as_view(), name="api-rerun"),
    path(_DOCUMENT, ErasableDocument.as_view()),
    path(_DOCUMENT + "copies/", CopyList.as_view()),
    path(_DOCUMENT + "enclosures/<int:number>/", EnclosureFile.as_view(), name="api-enclosure"),
    path(_DOCUMENT + "join/", JoinView.as_view(), name="api-join"),
    path(_DOCUMENT + "retry/", batches_api.DocumentRetry.as_view(), name="api-retry"),
    path("reviews/<int:pk>/split/", SplitView.as_view()),
]
pages = [
    path(_TEST_FILES, held_out_files, name="model-test-files"),
    path("batches/", batches.batch_list, name="batches"),
    path("batches/new/", batches.upload, name="upload"),
    path(_BATCH, batches.batch_detail, name="batch"),
    path(_DOCUMENT + "delete/", erasure.erase_document, name="erase-document"),
    path("retention/", erasure.retention, name="retention"),
    path("mailboxes/", inboxes.inbox_list, name="inboxes"),
    path("mailboxes/new/", inboxes.mailbox_page, name="new-mailbox"),
    path("mailboxes/<int:pk>/", inboxes.mailbox_page, name="mailbox"),
    path("mailboxes/<int:pk>/sign-in/", inboxes.begin_sign_in, name="mailbox-sign-in"),
    path("mailboxes/signed-in/", inboxes.finish_sign_in, name="mailbox-signed-in"),
    path("mailboxes/folders/new/", inboxes.folder_page, name="new-watchedfolder"),
    path("mailboxes/folders/<int:pk>/", inboxes.folder_page, name="watchedfolder"),
]
