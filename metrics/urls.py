from django.urls import URLPattern, path

from metrics import api as reports_api

api = [path("reports/summary/", reports_api.Summary.as_view(), name="api-report-summary")]
pages: list[URLPattern] = []
