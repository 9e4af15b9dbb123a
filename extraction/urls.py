from django.urls import path

from extraction import views
from extraction.api import views as api_views
from extraction.company import company_page

_MODEL = "models/<str:name>/"
_VERSION = _MODEL + "versions/<int:number>/"

api = [
    path("models/", api_views.ModelList.as_view(), name="api-models"),
    path(_MODEL, api_views.ModelDetail.as_view(), name="api-model"),
    path(_MODEL + "roll-back/", api_views.RollBack.as_view(), name="api-roll-back"),
    path(_MODEL + "versions/", api_views.VersionList.as_view(), name="api-versions"),
    path(_VERSION, api_views.VersionDetail.as_view(), name="api-version"),
    path(_VERSION + "publish/", api_views.Publish.as_view(), name="api-publish"),
    path(_VERSION + "compare/<int:rival>/", api_views.Compare.as_view(), name="api-compare"),
]
pages = [
    path("company/", company_page, name="company"),
    path("models/", views.model_list, name="models"),
    path(_MODEL, views.model_detail, name="model"),
    path(_VERSION, views.version_detail, name="model-version"),
    path(_VERSION + "compare/<int:rival>/", views.comparison_detail, name="model-comparison"),
]
