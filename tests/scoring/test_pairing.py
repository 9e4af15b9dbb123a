import random
import subprocess
import sys
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.measures import assignment, pairing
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


@pytest.mark.parametrize("small", [pairing._SMALL, 0], ids=["python", "scipy"])
@settings(derandomize=True, max_examples=250, deadline=None)
@given(truth=rows, published=rows)
def test_pairing_is_as_good_as_brute_force(small, truth, published):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairing, "_SMALL", small)
        pairs = pair_rows(truth, published)

    assert len({i for i, _ in pairs}) == len({j for _, j in pairs}) == len(pairs)
    assert merit(truth, published, pairs) == brute_force(truth, published)


@pytest.mark.parametrize("seed", range(30))
def test_scipy_agrees_with_plain_python_and_takes_over_when_that_gives_up(seed, monkeypatch):
    chance = random.Random(seed)
    truth, published = (
        [
            tuple(chance.choice(["", *"abcdef"]) for _ in range(5))
            for _ in range(chance.randint(5, 60))
        ]
        for _ in range(2)
    )
    in_python = pair_rows(truth, published)
    monkeypatch.setattr(assignment, "MOST_STEPS", 0)

    assert merit(truth, published, in_python) == merit(
        truth, published, pair_rows(truth, published)
    )


def test_a_long_table_of_wrong_rows_is_paired_without_importing_scipy():
    script = """
import sys
from scoring.measures.pairing import pair_rows
pairs = pair_rows([(f"{n}", "a") for n in range(600)], [(f"{n}", "b") for n in range(600)])
print(sorted(pairs) == [(n, n) for n in range(600)], "scipy" in sys.modules)
"""

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True False\n"


def test_rows_with_no_filled_column_in_common_stay_apart():
    assert pair_rows([("a", "")], [("", "b")]) == []
