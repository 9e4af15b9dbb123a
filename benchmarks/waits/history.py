"""An installation with a year of work in it: its pages, reports, backups and restarts."""

from functools import partial

from benchmarks.waits.bench import TOUCHPOINT, Bench, Installation, download, load_page, show
from benchmarks.waits.meter import measure_command
from benchmarks.waits.starting import measure_start

PAGES = (
    *(f"reports/{name}" for name in ("", "accuracy/", "learning/", "thresholds/", "reviewers/")),
    *("reports/roi/", "documents/", "documents/?q=9999", "documents/1/", "batches/", "batches/3/"),
    *("models/", "audits/", "auto-approval/invoice/", "exports/", "status/"),
)
REQUESTS = (
    *("reports/summary/", "reports/roi/", "reports/accuracy.xlsx", "batches/", "batches/3/"),
    *("documents/", "touch-points/"),
)
DOWNLOADS = ("export.csv", "reports/summary.zip")


def run(bench: Bench) -> None:
    for count in bench.sizes(10_000):
        size, service = f"{count:,} stored", Installation(bench.folder())
        service.add_manager()
        fill = f"from benchmarks.report_history import fill; fill({count}, 365)"
        service.manage("shell", "-c", fill)
        show("Restart", "Command", size, measure_start(service))
        with service:
            service.settle()
            _browse(service, size)
        backup, empty = bench.folder() / "backup.zip", Installation(bench.folder())
        for command, installation in (("backup", service), ("restore", empty)):
            figure = measure_command([TOUCHPOINT, command, backup], 1, installation.environment)
            show(f"`{command}`", "Command", size, figure)


def _browse(service: Installation, size: str) -> None:
    measure = service.meter.measure
    with service.browser() as page:
        for address in PAGES:
            figure = measure(partial(load_page, page, f"{service.url}/{address}"), 3)
            show(f"`/{address}`", "Browser", size, figure)
    for address in REQUESTS + DOWNLOADS:
        figure = measure(partial(download, service.api, address), 1 if address in DOWNLOADS else 3)
        show(f"`{address}`", "API", size, figure)
