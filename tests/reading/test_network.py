import os
import subprocess
import sys

from tests.reading import test_office
from tests.samples import invoice_pdf, scan

READ_ALL = """
import os, pathlib, sys

def watch(event, arguments):
    assert not event.startswith(("socket.", "urllib.")), event
    # ONNX Runtime's own calls are not made through Python, so its switch is checked instead.
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"

sys.addaudithook(watch)
from reading.limits import Limits
from reading.media import identify
from reading.read import read_pages

for content in map(pathlib.Path.read_bytes, pathlib.Path(sys.argv[1]).iterdir()):
    assert read_pages(content, identify(content, "a.txt"), Limits())[0].words
"""


def test_reading_calls_no_host_and_leaves_nothing_in_the_home_folder(tmp_path):
    home, files = tmp_path / "home", tmp_path / "files"
    linked = b'<link rel="stylesheet" href="http://localhost/a"><img src="http://localhost/b">'
    contents = [make() for make in test_office.FILES]
    contents += [scan(invoice_pdf(items=()), dpi=70), invoice_pdf(), test_office.html() + linked]
    home.mkdir()
    files.mkdir()
    for number, content in enumerate(contents):
        (files / str(number)).write_bytes(content)
    unset = ("ORT_", "XDG_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(unset)}

    subprocess.run(
        [sys.executable, "-c", READ_ALL, files], env=environment | {"HOME": str(home)}, check=True
    )

    assert list(home.iterdir()) == []
