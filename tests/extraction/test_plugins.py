import sys

import pytest

from documents.models import Document
from tests.extraction.papers import claim, review_orders

PLUGIN = """
from extraction.plugins import ExtractionFailed

def last_word(request):
    assert request.content.startswith(b"%PDF") and request.schema.name == "order"
    word = request.pages[0].words[-1]
    total = {"value": word.text, "page": 1, "box": word.box, "confidence": 0.9}
    return {"total": total, "ticket": request.name}

def refuses(request):
    raise ExtractionFailed("The quota is used up.")

def crashes(request):
    raise KeyError("secret-key")

def invents(request):
    return {"colour": "red"}
"""


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    (tmp_path / "own_extractor.py").write_text(PLUGIN)
    folder = tmp_path / "own_extractor-1.0.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text("Name: own-extractor\nVersion: 1.0\n")
    lines = [f"{n} = own_extractor:{n}" for n in ("last_word", "refuses", "crashes", "invents")]
    (folder / "entry_points.txt").write_text("\n".join(["[touchpoint.extractors]", *lines]))
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("own_extractor", None)


def test_a_plugged_in_extractor_gives_the_machine_values(manager, send, work):
    send([1, 2], extractor="last_word")
    review_orders(manager, 1)
    work()

    fields = claim(manager)["fields"]

    assert (fields["total"]["value"], fields["ticket"]["value"]) == ("102.50", "2.pdf")
    machine = Document.objects.get(name="2.pdf").machine
    assert (machine.source, machine.model_version) == ("last_word", None)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("refuses", "The extractor 'refuses' failed: The quota is used up."),
        ("crashes", "The extractor 'crashes' stopped with KeyError."),
        ("invents", "The extractor 'invents' gave a bad answer."),
    ],
)
def test_its_failure_fails_the_document_with_the_cause(send, caplog, name, reason):
    (problem,) = send([1], extractor=name)["problems"]

    assert problem["reason"].startswith(reason)
    assert problem["can_retry"]
    assert "secret-key" not in problem["reason"] + caplog.text
