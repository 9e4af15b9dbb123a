import pytest
from django.core.files.uploadedfile import SimpleUploadedFile


@pytest.fixture
def load(manager):
    """`load(text)` imports a file into a list, and returns the response."""

    def send(content, name="suppliers", client=manager, **options):
        data = content.encode() if isinstance(content, str) else content
        form = {"file": SimpleUploadedFile("list.csv", data), **options}
        return client.post(f"/api/v1/lists/{name}/import/", form, format="multipart")

    return send
