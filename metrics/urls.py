from django.urls import path

from metrics import api as reports_api
from metrics import views
from metrics.catalogue import PAGES
from metrics.model_comparison import comparison_page

api = [
    path("reports/summary/", reports_api.SummaryData.as_view(), name="api-report-summary"),
    path("reports/roi/", reports_api.Roi.as_view(), name="api-report-roi"),
    path("reports/<slug:name>/", reports_api.PageData.as_view(), name="api-report"),
    path(
        "reports/summary.<slug:extension>",
        reports_api.SummaryFile.as_view(),
        name="api-report-summary-file",
    ),
    path(
        "reports/<slug:name>.<slug:extension>",
        reports_api.PageFile.as_view(),
        name="api-report-file",
    ),
]
pages = [
    *(
        path(
            "reports/" if name == "overview" else f"reports/{name}/",
            views.report_page,
            {"name": name},
            name=entry.url_name,
        )
        for name, entry in PAGES.items()
    ),
    path("reports/documents/", views.documents_behind, name="report-documents"),
    path("reports/email/", views.change_subscription, name="report-email"),
    path("reports/assumptions/", views.change_assumptions, name="report-assumptions"),
    path(
        "language-models/comparisons/<int:pk>/", comparison_page, name="language-model-comparison"
    ),
]
