import random
from itertools import product

import pytest

from engine import pairing
from engine.formats import open_round
from engine.game import Result
from engine.games import showdown
from engine.games.sealed_bets import Deal
from engine.games.sealed_poker import SealedPoker
from engine.reading import BadInput

TENS = tuple(range(10, 101, 10))
GAME = showdown.Showdown(TENS)
EXAMPLE = [
    (100,) * 8,
    (10,) * 4 + (100,) * 4,
    (20,) * 5 + (100,) * 3,
    (10, 20, 30, 40, 50, 60, 80, 100),
]


def entries(ladder, count, seed):
    choices = random.Random(seed)
    return [tuple(choices.choices(ladder, k=8)) for _ in range(count)]


def test_the_worked_example():
    assert showdown.Showdown(TENS).margins(EXAMPLE, EXAMPLE).tolist() == [
        [0, -1280, -700, 1620],
        [1280, 0, -220, 610],
        [700, 220, 0, 160],
        [-1620, -610, -160, 0],
    ]
    assert open_round.scores(GAME, EXAMPLE) == pytest.approx([100 / 3, 200 / 3, 100, 0])
    assert open_round.scores(GAME, EXAMPLE, slice(2, 4)) == [100, 0]


def test_a_meeting_is_64_hands_of_sealed_poker():
    game, ladder = SealedPoker(cards=8), showdown.ladder_for(1, 5)
    for ours, theirs in zip(entries(ladder, 20, 1), entries(ladder, 20, 2), strict=True):
        hands = [
            game.next_step(Deal((a, b), 0, (ours[a], theirs[b])))
            for a, b in product(range(8), repeat=2)
        ]
        assert all(isinstance(each, Result) for each in hands)
        assert showdown.Showdown(ladder).margins([ours], [theirs]) == sum(
            each.payoffs[0] for each in hands
        )


def test_equal_entries_draw():
    assert open_round.scores(GAME, [EXAMPLE[2], EXAMPLE[2], EXAMPLE[3]]) == [75, 75, 0]


def test_the_ladder_changes_every_day_and_takes_the_usual_example():
    for day in range(400):
        ladder = showdown.ladder_for(7, day)
        assert ladder[-1] != showdown.ladder_for(7, day + 1)[-1]
        assert list(ladder) == sorted(set(ladder)) and len(ladder) <= 10
        bets = showdown.read_bets("ante ante 20 20 40 all-in all-in all-in", ladder)
        assert bets == (10, 10, 20, 20, 40, *[ladder[-1]] * 3)


@pytest.mark.parametrize(
    "typed",
    [
        "10 10 20 20 40 100 100 100",
        "10,10,20,20,40,100,100,100",
        " Ante, ante; 20  20 40, All In, ALL-IN, allin.",
        "10-10-20-20-40-all-in-max-shove",
        "7:10 8=10 9: 20 10:20 J:40 Q:all-in K:100 A:100",
        "`１０ 10 20 20 40 100 100 100`",
        "10\n10\n20\n20\n40\n100\n100\n100",
    ],
)
def test_entries_as_people_type_them(typed):
    assert showdown.read_bets(typed, TENS) == (10, 10, 20, 20, 40, 100, 100, 100)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("10 20", "has 2 bets"),
        (" ", "has 0 bets"),
        ("10 " * 9, "has 9 bets"),
        ("10 10 10 15 10 10 10 10", "“15”, for the 10, is not"),
        ("10 10 10 10 -20 10 10 10", "for the J"),
        ("10 10 10 10 10 10 10 @everyone", "“everyone”, for the A"),
        ("A:10 K:10 10 10 10 10 10 10", "in order"),
        ("10 " * 5000, "Eight bets, like"),
    ],
)
def test_a_bad_entry_names_its_cause(typed, cause):
    with pytest.raises(BadInput, match=cause):
        GAME.entry.read(typed)


@pytest.mark.parametrize("seed", range(6))
def test_the_best_change_is_the_best_of_all_single_changes(seed):
    mine, *rivals = entries(TENS, 3 + 4 * seed, seed)

    def score(card, bet):
        return open_round.scores(GAME, [(*mine[:card], bet, *mine[card + 1 :]), *rivals])[0]

    best, change = (
        max(score(*each) for each in product(range(8), TENS)),
        open_round.best_change(GAME, mine, rivals),
    )
    if best == score(0, mine[0]):
        assert change is None
    else:
        assert change.score == best == open_round.scores(GAME, [change.entry, *rivals])[0]
        assert sum(a != b for a, b in zip(mine, change.entry, strict=True)) == 1


def test_a_bracket_gives_its_byes_to_the_top_seeds_and_keeps_them_apart():
    assert pairing.bracket(range(1, 7)) == [1, 0, 4, 5, 2, 0, 3, 6]
    for size in range(2, 70):
        slots = pairing.bracket(range(1, size + 1))
        assert sorted(filter(None, slots)) == list(range(1, size + 1))
        with_byes = [a for a, b in zip(slots[::2], slots[1::2], strict=True) if not b]
        assert sorted(with_byes) == list(range(1, len(slots) - size + 1))
        assert slots.index(2) == len(slots) // 2


@pytest.mark.parametrize("seed", range(20))
def test_a_recount_gives_exactly_the_scores_of_a_fresh_count(seed):
    moves, choices = dict(enumerate(entries(TENS[:3], 40, seed))), random.Random(seed)

    def fresh(field):
        return dict(zip(field, open_round.scores(GAME, [moves[who] for who in field]), strict=True))

    before = {}
    for _ in range(5):
        field = choices.sample(list(moves), choices.randint(2, 40))
        before = open_round.rescored(GAME, moves, before, field)
        assert before == fresh(field)
