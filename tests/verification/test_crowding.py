from types import SimpleNamespace

from accounts.models import User
from verification.reviewing import crowding


def test_eight_people_within_two_seconds_are_a_crowd_and_one_fast_person_is_not(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 100.0)
    monkeypatch.setattr(crowding, "time", clock)
    crowding.recent_claims.clear()

    assert not any(crowding.joins_a_crowd(User(pk=1)) for _ in range(100))
    assert [crowding.joins_a_crowd(User(pk=pk)) for pk in range(2, 9)] == [False] * 6 + [True]
    clock.monotonic = lambda: 102.0
    assert not crowding.joins_a_crowd(User(pk=9))
