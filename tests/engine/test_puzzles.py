import re
from collections import Counter
from itertools import count

import pytest

from engine import puzzles
from engine.formats import open_round
from engine.puzzles import PUZZLES, ROTATE
from engine.puzzles.base import HOUSE_ENTRIES


def puzzle(name, day=1, secret=b"secret"):
    return puzzles.puzzle_of(puzzles.game_for(name, 5, day), secret)


def test_the_puzzles_take_turns_with_other_numbers_each_time():
    games = [puzzles.game_for(ROTATE, 5, day) for day in range(30)]
    assert [each.key for each in games[:3]] == ["showdown", "castles", "smallest-number"]
    for game, later in zip(games, games[3:], strict=False):
        assert game.key == later.key
        assert game != later or game.key == "smallest-number"
        assert open_round.restored(open_round.terms_of(game)) == game


@pytest.mark.parametrize("name", PUZZLES)
def test_starts_and_the_house_field_are_legal_and_follow_from_the_secret_alone(name):
    for day in range(10):
        one, same, other = (puzzle(name, day, secret) for secret in (b"a", b"a", b"b"))
        starts = [*map(one.rough_start, range(20))]
        assert all(map(one.game.entry.allows, [*starts, *one.house_field]))
        assert len(one.house_field) == HOUSE_ENTRIES and len(set(starts)) > 10
        assert (one.house_field, starts) == (same.house_field, [*map(same.rough_start, range(20))])
        assert one.house_field != other.house_field
        assert starts != [*map(other.rough_start, range(20))]
    assert "secret" not in repr(puzzle(name))


def test_a_trial_is_the_share_of_the_house_that_an_entry_beats():
    castles = puzzle("castles")
    entry = castles.rough_start(1)
    margins = [castles.game.margin(entry, each) for each in castles.house_field]
    assert castles.trial(entry).score == sum((each > 0) + (each == 0) / 2 for each in margins)


@pytest.mark.parametrize("day", range(5))
def test_a_hint_points_to_a_better_entry(day):
    showdown, castles = puzzle("showdown", day), puzzle("castles", day)
    entry = showdown.rough_start(1)
    (card, rungs), ladder = showdown.weakest(entry), showdown.game.bets
    better = (*entry[:card], ladder[ladder.index(entry[card]) + rungs], *entry[card + 1 :])
    assert showdown.trial(better).score > showdown.trial(entry).score
    assert ("more" in showdown.hint(entry)) == (rungs > 0)
    plan = castles.rough_start(1)
    needy, spare = castles.weakest(plan)
    assert re.findall(r"\*\*(\w)\*\*", castles.hint(plan)) == ["ABCDEF"[needy], "ABCDEF"[spare]]
    marches = [
        each
        for each in castles.game.changes(plan)
        if each[needy] > plan[needy] and each[spare] < plan[spare]
    ]
    assert max(castles.trial(each).score for each in marches) > castles.trial(plan).score


@pytest.mark.parametrize("secret", [b"a", b"b", b"c"])
def test_the_numbers_hints_close_in_on_the_smallest_free_one(secret):
    number = puzzle("number", secret=secret)
    counts = Counter(number.house_field)
    best = next(pick for pick in count(1) if not counts[pick])
    low, high = map(int, re.findall(r"\d+", number.hint(999_999)))
    assert low <= best <= high == low + 4
    for pick in range(low, high + 1):
        way = "left free" if pick == best else "higher" if pick < best else "lower"
        assert way in number.hint(pick)
    assert number.trial(best).score == max(number.trial(pick).score for pick in range(1, 60))
