from django.urls import path, register_converter
from django.urls.converters import StringConverter

from delivery import bookings_api, exports_api, feed_api, views, webhooks_api, webhooks_views
from delivery.exports import MEDIA_TYPES
from delivery.layouts import api as layouts_api


class Extension(StringConverter):
    regex = "|".join(MEDIA_TYPES)


register_converter(Extension, "export")

api = [
    path("batches/<int:pk>/export.<export:extension>", exports_api.BatchExport.as_view()),
    path("export.<export:extension>", exports_api.FilteredExport.as_view(), name="api-export"),
    path("exports/", exports_api.ExportList.as_view()),
    path("exports/<int:pk>/", exports_api.ExportDetail.as_view()),
    path("exports/<int:pk>.<export:extension>", exports_api.ExportFile.as_view(), name="api-new"),
    path(
        "document-types/<str:name>/blank.xlsx",
        exports_api.BlankSheet.as_view(),
        name="api-blank-sheet",
    ),
    path("export-layouts/", layouts_api.ExportLayoutList.as_view()),
    path("export-layouts/preview/", layouts_api.ExportLayoutPreview.as_view()),
    path("export-layouts/<int:pk>/", layouts_api.ExportLayoutDetail.as_view()),
    path("bookings/", bookings_api.BookingList.as_view()),
    path("documents/<int:pk>/booking/", bookings_api.DocumentBooking.as_view()),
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
    path("exports/<int:pk>/", views.export_page, name="export"),
    path("exports/bookings/", views.bookings_page, name="bookings"),
    path("exports/layouts/new/", views.layout_page, name="new-layout"),
    path("exports/layouts/<int:pk>/", views.layout_page, name="layout"),
    path("webhooks/", webhooks_views.webhook_list, name="webhooks"),
    path("webhooks/new/", webhooks_views.webhook_form, name="new-webhook"),
    path("webhooks/<int:pk>/", webhooks_views.webhook_log, name="webhook"),
    path("webhooks/<int:pk>/edit/", webhooks_views.webhook_form, name="edit-webhook"),
    path("webhooks/<int:pk>/delete/", webhooks_views.delete_webhook, name="delete-webhook"),
]
