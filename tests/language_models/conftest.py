import pytest

from extraction.language_models.models import LanguageModel
from tests.language_models.papers import PERMIT
from tests.language_models.stand_in import StandIn


@pytest.fixture
def server():
    with StandIn() as running:
        yield running


@pytest.fixture
def connect(server, manager):
    """Makes the type `permit` ask the stand-in, at 0.003 a call."""

    def make(when="always", **options):
        usual = {
            "model": "m",
            "url": server.url,
            "key": "sk-secret",
            "input_price": 2,
            "output_price": 10,
        }
        model = LanguageModel.objects.create(name="helper", **(usual | options))
        manager.post("/api/v1/document-types/", PERMIT)
        chosen = {"when": when, "language_model": "helper"}
        assert manager.put("/api/v1/document-types/permit/language-model/", chosen).json() == chosen
        return model

    return make
