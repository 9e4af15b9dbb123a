"""What the parts share: their inputs, their installations and the table that they print."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from playwright.sync_api import Page

from benchmarks.waits.label_studio import LabelStudio
from benchmarks.waits.meter import Figure, Meter, counting_queries
from tests.browser import LAPTOP, chromium, sign_in
from tests.servers import wait_for
from tests.service import Api, Service

TOUCHPOINT = Path(sys.executable).with_name("touchpoint")
HEADING = (
    "| Work | Through | Size | Time | Peak memory | Queries | Peer | Its time | Its memory "
    "| Times as fast |\n" + "|---" * 10 + "|"
)


class Installation(Service):
    """Touchpoint with its defaults, and a manager to use it."""

    api: Api

    def __init__(self, folder: Path) -> None:
        super().__init__(
            folder, is_new=True, MALLOC_ARENA_MAX="1", **counting_queries(folder / "counts")
        )
        self.meter = Meter(self.processes, folder / "counts")

    def add_manager(self) -> None:
        self.api = self.add_user("manager", "manager")

    def settle(self) -> None:
        """Wait until the workers have started and have nothing left to do."""
        wait_for(self.meter.is_idle, seconds=600)

    @contextmanager
    def browser(self) -> Iterator[Page]:
        with chromium() as browser:
            page = browser.new_page(viewport=LAPTOP)
            page.set_default_timeout(600_000)
            sign_in(page, self.url, "manager")
            yield page


@dataclass(frozen=True)
class Bench:
    corpora: Path
    scratch: Path
    scales: Sequence[float]
    label_studio_venv: Path | None
    stickler_venv: Path | None

    def sizes(self, usual: int) -> list[int]:
        return [max(1, round(usual * scale)) for scale in self.scales]

    def folder(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def schema(self, corpus: str) -> Any:
        return json.loads((self.corpora / corpus / "schema.json").read_bytes())

    def gold(self, corpus: str, count: int | None = None) -> list[dict[str, Any]]:
        """From the corpus's end backwards, since tuning uses its start."""
        lines = (self.corpora / corpus / "gold.jsonl").read_bytes().splitlines()
        return [json.loads(line) for line in reversed(lines)][:count]

    def paths(self, corpus: str, count: int | None = None) -> list[Path]:
        folder = self.corpora / corpus / "documents"
        return [folder / record["file"] for record in self.gold(corpus, count)]

    def files(self, corpus: str, count: int) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.paths(corpus, count)}

    def endless_pdfs(self, corpus: str, start: int, stop: int) -> dict[str, bytes]:
        """The corpus over and over. A comment at its end keeps a copy from being a duplicate."""
        numbered = islice(enumerate(cycle(self.paths(corpus))), start, stop)
        return {f"{n}-{path.name}": path.read_bytes() + b"\n%%%d\n" % n for n, path in numbered}

    @contextmanager
    def installation(self, *corpora: str) -> Iterator[Installation]:
        """A new one, running and idle, with the document types of these corpora."""
        installation = Installation(self.folder())
        installation.add_manager()
        with installation:
            for corpus in corpora:
                schema = self.schema(corpus)
                for each in schema if isinstance(schema, list) else [schema]:
                    installation.api.post("document-types/", json=each).raise_for_status()
            installation.settle()
            yield installation

    def label_studio(self) -> LabelStudio | None:
        """The same installation throughout a part, since its first start takes a minute."""
        venv = self.label_studio_venv
        return LabelStudio(venv, self.scratch / "label-studio") if venv else None


def show(
    work: str, through: str, size: str, ours: Figure, peer: str = "", theirs: Figure | None = None
) -> None:
    cells = [work, through, size, *_cells(ours), f"{ours.queries:,}" if ours.queries else ""]
    if theirs:
        cells += [peer, *_cells(theirs), f"{theirs.seconds / ours.seconds:.1f}"]
    print("|", " | ".join(cells), "|", flush=True)


def as_lines(records: Sequence[dict[str, Any]]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def load_page(page: Page, url: str) -> None:
    response = page.goto(url)
    assert response and response.ok, url


def download(api: Api, address: str) -> None:
    with api.get(address, stream=True, timeout=900) as response:
        response.raise_for_status()
        assert sum(map(len, response.iter_content(1 << 20)))


def _cells(figure: Figure) -> list[str]:
    seconds = figure.seconds
    time = f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
    return [time, f"{figure.megabytes:,.0f} MB"]
