"""Stock RapidOCR at its fastest: a process of one thread on each core.

It takes a file for the words and then the scans, and prints the seconds, loading included.
"""

import json
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.reading import stock_words


def main(output: Path, *scans: Path) -> None:
    start = time.perf_counter()
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        words = list(pool.map(stock_words, map(Path.read_bytes, scans)))
    seconds = time.perf_counter() - start
    output.write_text(json.dumps(dict(zip((scan.name for scan in scans), words, strict=True))))
    print(seconds)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
