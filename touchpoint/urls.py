from django.urls import include, path

from accounts import urls as accounts
from delivery import urls as delivery
from documents import urls as documents
from extraction import urls as extraction
from extraction.language_models import urls as language_models
from lists import urls as lists
from metrics import urls as metrics
from touchpoint import api_docs, people, sign_in_settings, views
from touchpoint.status import views as status
from verification import urls as verification
from verification.audits import urls as audits
from verification.auto_approval import urls as auto_approval
from workflow import urls as workflow

APPS = (
    accounts,
    documents,
    lists,
    language_models,
    delivery,
    extraction,
    verification,
    audits,
    auto_approval,
    workflow,
    metrics,
)

api = [
    path("schema/", api_docs.SchemaView.as_view(), name="api-schema"),
    path("docs/", api_docs.ReaderView.as_view(), name="api-docs"),
    *(route for app in APPS for route in app.api),
]

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health, name="health"),
    path("status/", status.status_page, name="status"),
    path("metrics", status.Metrics.as_view(), name="prometheus"),
    path("people/", people.people, name="people"),
    path("people/new/", people.add_person, name="add-person"),
    path("people/<int:pk>/", people.edit_person, name="edit-person"),
    path("people/sign-in/", sign_in_settings.sign_in_settings, name="sign-in-settings"),
    path("people/sign-in/new/", sign_in_settings.provider_page, name="new-provider"),
    path("people/sign-in/<int:pk>/", sign_in_settings.provider_page, name="provider"),
    path("api/v1/", include(api)),
    *(route for app in APPS for route in app.pages),
]
