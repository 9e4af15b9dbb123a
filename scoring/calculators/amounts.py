"""`amounts`: the size of the errors in each amount and number field."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from scoring.measures.amount_errors import AmountErrors, amount_errors_block, measure_errors
from scoring.measures.outcomes import WRONG
from scoring.plugins import Calculator, Document, Report
from scoring.schema import Schema
from scoring.values import NUMERIC

_Errors = dict[str, AmountErrors]


class Amounts(Calculator[_Errors]):
    def measure(self, document: Document) -> _Errors:
        return self.measure_all([document])

    def measure_all(self, documents: Sequence[Document]) -> _Errors:
        correct: Counter[str] = Counter()
        wrong = defaultdict(list)
        for document in documents:
            compared, numeric = document.compare(), _numeric_paths(document.schema)
            for path in numeric & compared.by_field.keys():
                correct[path] += compared.by_field[path].correct
            for cell in compared.cells:
                if cell.outcome == WRONG and cell.path in numeric:
                    wrong[cell.path].append(cell)
        return {path: measure_errors(count, wrong[path]) for path, count in correct.items()}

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


@lru_cache(maxsize=512)
def _numeric_paths(schema: Schema) -> frozenset[str]:
    return frozenset(path for path, field in schema.paths.items() if field.type in NUMERIC)
