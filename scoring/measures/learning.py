"""Reading a learning curve: how wide its steps are, and whether it has dropped."""

from itertools import count
from math import hypot

from scoring.measures.blocks import Block

MAX_STEPS = 40
SMALLEST_STEP = 5
# A smaller drop may be certain and still not worth a manager's time.
NOTABLE_DROP = 0.02


def step_size(documents: int) -> int:
    """A round number of documents for each point of the curve."""
    sizes = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(size for size in sizes if size >= SMALLEST_STEP and size * MAX_STEPS >= documents)


def has_dropped(before: Block | None, recent: Block | None) -> bool:
    """For two efficiency blocks: is the drop beyond chance? This is Newcombe's interval."""
    if not before or not recent:
        return False
    drop = before["value"] - recent["value"]
    chance = hypot(before["value"] - before["interval"][0], recent["interval"][1] - recent["value"])
    return drop > chance and drop >= NOTABLE_DROP
