from django.urls import path

from lists import api as endpoints
from lists import views

api = [
    path("lists/", endpoints.ReferenceLists.as_view()),
    path("lists/<str:name>/", endpoints.ReferenceListDetail.as_view()),
    path("lists/<str:name>/import/", endpoints.ImportList.as_view()),
    path("lists/<str:name>/entries/", endpoints.ListEntries.as_view()),
]
pages = [
    path("lists/", views.list_index, name="lists"),
    path("import-list/", views.import_list, name="import-list"),
    path("lists/<str:name>/", views.list_page, name="list"),
    path("lists/<str:name>/delete/", views.delete_list, name="delete-list"),
]
