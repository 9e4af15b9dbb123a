import pytest

from scoring.comparison import Cell
from scoring.measures.causes import cause_of
from scoring.measures.confidence import lowest_confidence
from scoring.records import Record, Row, Value

HERE, NEAR, FAR = (0.1, 0.1, 0.3, 0.2), (0.2, 0.1, 0.5, 0.2), (0.1, 0.6, 0.3, 0.7)


@pytest.mark.parametrize(
    ("truth", "published", "cause"),
    [
        (Value("Acme", box=HERE), Value("Zz", box=NEAR), "misread"),
        (Value("2024-03-01", box=HERE), Value("2024-03-31", box=FAR), "misplaced"),
        (Value("10", box=HERE, page=1), Value("18", box=NEAR, page=2), "misplaced"),
        (Value("INV-1001"), Value("INV-1OO1", box=HERE), "misread"),
        # Typed over the machine's value, keeping its box and its text.
        (Value("Acme", "Bolt", box=HERE), Value("Bolt", "Bolt", box=HERE), "misplaced"),
    ],
)
def test_a_wrong_value_was_misread_or_misplaced(truth, published, cause):
    assert cause_of(Cell("x", "wrong", truth, published)) == cause


def test_a_document_is_as_sure_as_its_least_sure_part():
    record = Record(
        fields={"a": Value("1", confidence=0.9), "b": None},
        tables={"t": [Row({"c": Value("2", confidence=0.8)})]},
    )
    assert lowest_confidence(record) == 0.8
    record.empty_confidence["b"] = 0.7
    assert lowest_confidence(record) == 0.7
    record.fields["a"] = Value("1")
    assert lowest_confidence(record) is lowest_confidence(Record()) is None
