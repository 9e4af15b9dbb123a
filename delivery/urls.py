from django.urls import path, register_converter
from django.urls.converters import StringConverter

from delivery import exports_api, feed_api, views, webhooks_api
from delivery.exports import MEDIA_TYPES


class Extension(StringConverter):
    regex = "|".join(MEDIA_TYPES)


register_converter(Extension, "export")

api = [
    path("batches/<int:pk>/export.<export:extension>", exports_api.BatchExport.as_view()),
    path("export.<export:extension>", exports_api.FilteredExport.as_view(), name="api-export"),
    path("exports/", exports_api.ExportList.as_view()),
    path("exports/<int:pk>.<export:extension>", exports_api.ExportFile.as_view(), name="api-new"),
    path(
        "document-types/<str:name>/blank.xlsx",
        exports_api.BlankSheet.as_view(),
        name="api-blank-sheet",
    ),
    path("feed/", feed_api.Feed.as_view()),
    path("webhooks/", webhooks_api.WebhookList.as_view()),
    path("webhooks/<int:pk>/", webhooks_api.WebhookDetail.as_view(), name="api-webhook"),
    path("webhooks/<int:pk>/secret/", webhooks_api.WebhookSecret.as_view()),
    path("webhooks/<int:pk>/test/", webhooks_api.WebhookTest.as_view()),
    path("webhooks/<int:pk>/resend/", webhooks_api.WebhookResend.as_view()),
    path("webhooks/<int:pk>/messages/", webhooks_api.MessageList.as_view()),
    path("webhooks/<int:pk>/messages/<int:message>/resend/", webhooks_api.MessageResend.as_view()),
]

pages = [
    path("exports/", views.exports_page, name="exports"),
    path("webhooks/", views.webhook_list, name="webhooks"),
    path("webhooks/new/", views.webhook_form, name="new-webhook"),
    path("webhooks/<int:pk>/", views.webhook_log, name="webhook"),
    path("webhooks/<int:pk>/edit/", views.webhook_form, name="edit-webhook"),
    path("webhooks/<int:pk>/delete/", views.delete_webhook, name="delete-webhook"),
]
