from itertools import permutations

from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.measures.pairing import pair_rows

rows = st.lists(st.tuples(*[st.sampled_from(["", "a", "b", "c"])] * 3).filter(any), max_size=4)


def merit(truth, published, pairs):
    """Fewest edits, then most correct cells, then most wholly correct rows: greater is better."""
    edits = sum(bool(key) for row in (*truth, *published) for key in row)
    correct = whole = 0
    for i, j in pairs:
        cells = list(zip(truth[i], published[j], strict=True))
        edits += sum((a != b) - bool(a) - bool(b) for a, b in cells)
        correct += sum(a == b != "" for a, b in cells)
        whole += truth[i] == published[j]
    return -edits, correct, whole


def brute_force(truth, published):
    partners = [*range(len(published)), *[None] * len(truth)]
    return max(
        merit(truth, published, [(i, j) for i, j in enumerate(choice) if j is not None])
        for choice in set(permutations(partners, len(truth)))
    )


@settings(derandomize=True, max_examples=250, deadline=None)
@given(truth=rows, published=rows)
def test_pairing_is_as_good_as_brute_force(truth, published):
    pairs = pair_rows(truth, published)

    assert len({i for i, _ in pairs}) == len({j for _, j in pairs}) == len(pairs)
    assert merit(truth, published, pairs) == brute_force(truth, published)


def test_rows_with_no_filled_column_in_common_stay_apart():
    assert pair_rows([("a", "")], [("", "b")]) == []
