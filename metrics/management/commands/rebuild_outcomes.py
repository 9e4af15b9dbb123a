from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from metrics.outcomes import rebuild, stale_documents
from metrics.outcomes.sums import sums_are_right
from scoring.printers.display import counted


class Command(BaseCommand):
    help = "Work out the outcomes behind the reports afresh, from the stored values and the log."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--check", action="store_true", help="change nothing, and fail if any would change"
        )

    def handle(self, *arguments: Any, check: bool, **options: Any) -> None:
        if not check:
            self.stdout.write(f"Rebuilt the outcomes of {counted(rebuild(), 'document')}.")
        elif stale := stale_documents():
            first = ", ".join(map(str, stale[:10]))
            raise CommandError(f"A rebuild would change {counted(len(stale), 'document')}: {first}")
        elif not sums_are_right():
            raise CommandError("A rebuild would change the stored sums.")
        else:
            self.stdout.write("The stored outcomes equal a rebuild.")
