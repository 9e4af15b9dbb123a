from django.urls import path

from extraction.language_models import views
from extraction.language_models.api import TypeLanguageModel

api = [path("document-types/<str:name>/language-model/", TypeLanguageModel.as_view())]
pages = [
    path("language-models/", views.overview, name="language-models"),
    path("language-models/new/", views.connection, name="new-language-model"),
    path("language-models/<int:pk>/", views.connection, name="language-model"),
    path("types/draft/", views.draft_type, name="draft-type"),
]
