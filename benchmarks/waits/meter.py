"""Measuring a piece of work: its wall time, and the memory and queries of those who do it."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

Work = Callable[[], object]
"""Timed from outside, unless it returns its own time in seconds, as a float."""


@dataclass(frozen=True)
class Figure:
    seconds: float
    megabytes: float
    queries: int | None = None


class Meter:
    """Watches `processes`, a list that may still be filled, and all their descendants."""

    def __init__(self, processes: Sequence[subprocess.Popen], counts: Path | None = None) -> None:
        self.processes, self.counts = processes, counts

    def measure(self, work: Work, times: int = 1, *, with_workers: bool = False) -> Figure:
        """Median time and queries, and peak memory. Workers' queries count only if asked for."""
        seconds, queries = [], []
        with self._watching_memory() as sizes:
            for _ in range(times):
                before, start = self._queries(with_workers), time.perf_counter()
                own = work()
                seconds.append(own if isinstance(own, float) else time.perf_counter() - start)
                queries.append(self._queries(with_workers) - before)
        return Figure(median(seconds), max(sizes), round(median(queries)) or None)

    def megabytes(self) -> float:
        """Resident memory, summed, so pages that processes share count once for each."""
        return self._total(lambda process: process.memory_info().rss) / 1e6

    def is_idle(self) -> bool:
        """Whether the next second passes with under a tenth of a core in use."""
        before = self._total(_cpu_seconds)
        time.sleep(1)
        return self._total(_cpu_seconds) - before < 0.1

    def _total(self, amount: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for process in list(self.processes):
            with suppress(psutil.NoSuchProcess):
                parent = psutil.Process(process.pid)
                for each in (parent, *parent.children(recursive=True)):
                    total += amount(each)
        return total

    @contextmanager
    def _watching_memory(self) -> Iterator[list[float]]:
        sizes, done, start = [self.megabytes()], threading.Event(), time.monotonic()

        def watch() -> None:
            # Often at first, to catch a short command, and then seldom, to leave the cores alone.
            while not done.wait(min(0.25, 0.01 + (time.monotonic() - start) / 20)):
                sizes.append(self.megabytes())

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield sizes
        finally:
            done.set()
            watcher.join()

    def _queries(self, with_workers: bool) -> int:
        if self.counts is None:
            return 0
        own = {str(process.pid) for process in self.processes}
        files = [file for file in self.counts.iterdir() if with_workers or file.name in own]
        return sum(int.from_bytes(file.read_bytes(), sys.byteorder) for file in files)


def counting_queries(counts: Path) -> dict[str, str]:
    """The environment in which a Django process leaves its count of queries in this folder."""
    counts.mkdir(parents=True, exist_ok=True)
    paths = [Path(__file__).parent / "counting", Path(__file__).parents[2]]
    return {"PYTHONPATH": os.pathsep.join(map(str, paths)), "QUERY_COUNTS": str(counts)}


def measure_command(
    command: Iterable[object],
    times: int = 1,
    environment: Mapping[str, str] | None = None,
    *,
    prints_seconds: bool = False,
) -> Figure:
    """With `prints_seconds`, the time is the last line of the command's own output."""
    processes: list[subprocess.Popen] = []
    arguments = list(map(str, command))

    def run() -> float | None:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        processes.append(subprocess.Popen(arguments, env=environment, text=True, **pipes))
        output, errors = processes[-1].communicate()
        assert processes[-1].returncode == 0, output + errors
        return float(output.splitlines()[-1]) if prints_seconds else None

    counts = (environment or {}).get("QUERY_COUNTS")
    return Meter(processes, Path(counts) if counts else None).measure(run, times)


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])
