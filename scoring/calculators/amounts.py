"""`amounts`: the size of the errors in each amount and number field."""

from scoring.amount_errors import AmountErrors, amount_errors_block, measure_errors
from scoring.outcomes import WRONG
from scoring.plugins import Calculator, Document, Report
from scoring.values import NUMERIC

_Errors = dict[str, AmountErrors]


class Amounts(Calculator[_Errors]):
    def measure(self, document: Document) -> _Errors:
        compared, fields = document.compare(), document.schema.paths
        wrong = [cell for cell in compared.cells if cell.outcome == WRONG]
        return {
            path: measure_errors(tally.correct, [cell for cell in wrong if cell.path == path])
            for path, tally in compared.by_field.items()
            if fields[path].type in NUMERIC
        }

    def merge(self, total: _Errors, part: _Errors) -> _Errors:
        for path, errors in part.items():
            total[path] = total[path].merge(errors) if path in total else errors
        return total

    def finish(self, total: _Errors) -> Report:
        blocks = {
            path: block
            for path in self.settings.fields
            if path in total and (block := amount_errors_block(total[path]))
        }
        return {"amounts": {"fields": blocks, "truth": self.settings.truth} if blocks else None}
