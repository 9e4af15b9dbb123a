"""The type's rules as evidence."""

import pytest
from msgspec.structs import replace

from extraction.engine.ranking.rules import obey_rules
from scoring.records import Record, Value
from tests.extraction.engine.desk import Desk, schema_of

SUMS = replace(schema_of(net="amount", gross="amount"), rules=("net < gross",))


def revised(net, gross):
    record = Record(fields={"net": net, "gross": gross})
    obey_rules(SUMS, record)
    return [(value.value, value.confidence) for value in record.fields.values()]


def test_a_rule_chooses_between_values_that_are_equally_well_labelled():
    schema = schema_of(reference="code")
    text = "Reference: TAG-8812\n\nReference: JOB-4471"

    for prefix, code in (("TAG", "TAG-8812"), ("JOB", "JOB-4471")):
        ruled = replace(schema, rules=(f"matches(reference, '{prefix}-[0-9]+')",))
        assert Desk(ruled).values(text) == {"reference": code}


def test_a_rule_that_holds_changes_nothing():
    assert revised(Value("1", confidence=0.6), Value("2", confidence=0.7)) == [
        ("1", 0.6),
        ("2", 0.7),
    ]


def test_the_doubtful_value_takes_the_blame():
    # Odds of 0.5 that the net is wrong, against 0.03 that the document breaks the rule.
    net, gross = revised(Value("5", confidence=0.5), Value("2", confidence=1.0))

    assert net == ("5", pytest.approx(0.03 / 0.53, abs=1e-4))
    assert gross == ("2", 1.0)


def test_a_sure_value_is_not_given_up_for_a_far_fetched_one():
    net = Value("5", confidence=0.999, alternatives=(Value("1", confidence=0.001),))

    assert revised(net, Value("2", confidence=1.0))[0] == ("5", pytest.approx(0.968, abs=1e-3))
