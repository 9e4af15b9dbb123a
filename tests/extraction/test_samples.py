from hypothesis import given
from hypothesis import strategies as st

from extraction.engine.examples import Example
from extraction.versioning.samples import TrainingCase, split
from scoring.records import Record

# How many copies each document has, and its type.
DOCUMENTS = st.lists(st.tuples(st.integers(1, 3), st.sampled_from("abc")), max_size=60)


def cases_of(documents):
    return [
        TrainingCase(None, Example(0, [], Record(type=label)), frozenset(), f"{at}")
        for at, (copies, label) in enumerate(documents)
        for _ in range(copies)
    ]


def families(cases):
    return {case.family for case in cases}


@given(DOCUMENTS, st.integers(0, 1000))
def test_a_split_loses_nothing_parts_no_copies_and_keeps_every_type(documents, seed):
    cases = cases_of(documents)

    training, test = split(cases, seed)

    assert len(training) + len(test) == len(cases)
    assert not families(training) & families(test)
    assert {case.label for case in training} == {case.label for case in cases}
    assert bool(test) == (len(documents) >= 10)
    assert families(split(cases[::-1], seed)[1]) == families(test)


@given(DOCUMENTS.filter(lambda documents: len(documents) > 10), st.integers(0, 1000))
def test_one_more_document_moves_at_most_one_other_across_the_split(documents, seed):
    before = families(split(cases_of(documents[:-1]), seed)[1])

    after = families(split(cases_of(documents), seed)[1])

    assert len((before ^ after) - {str(len(documents) - 1)}) <= 1
