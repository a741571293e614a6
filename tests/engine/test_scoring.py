from hypothesis import given
from hypothesis import strategies as st

from engine import scoring


def test_equals_share_a_place_and_the_next_is_skipped():
    found = scoring.places({"a": (1, 0), "b": (5, 1), "c": (5, 1), "d": (5, 0)})
    assert list(found.items()) == [("b", 1), ("c", 1), ("d", 3), ("a", 4)]


@given(st.lists(st.integers(0, 5), min_size=2))
def test_a_share_counts_each_meeting(merits):
    shares = scoring.shares_beaten(dict(enumerate(merits)))
    for who, own in enumerate(merits):
        halves = sum((own > each) + (own >= each) for each in merits) - 1
        assert shares[who] == 50 * halves / (len(merits) - 1)


def test_a_night_is_worth_three_days():
    days = scoring.best_of([10, 80, 50, 100], scoring.two_thirds(4))
    assert scoring.season_total(days, [50]) == 230 + 150
