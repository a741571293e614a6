from dataclasses import dataclass
from itertools import count

import pytest

from bot.screens.coach.reviews import review_screen
from bot.screens.coach.strategy import strategy_screen
from bot.services.play.hands import Hand, HandStatus, Played, Player
from bot.services.records.reviews import Material, _judge
from engine.chance import Chance
from engine.families import two_thirds
from engine.game import Step
from engine.games import make_game
from engine.games.blinds import Blinds
from engine.games.two_thirds import TwoThirds
from tests.engine.coach.tables import always, solved


def stored(game, seed, styles, number):
    players = [Player(seat + 1) for seat in range(len(styles))]
    hand = Hand(number, 1, number, 1, seed, HandStatus.SETTLED, 0, 0, True, 0, 0, players=players)
    while isinstance(step := game.next_step(state := hand.state(game)), Step):
        for seat, ask in step.asks.items():
            (move,) = styles[seat](game.view(state, seat), ask)
            hand.moves[hand.step][seat] = Played(str(move))
        hand.step += 1
    return hand


def reviewed(game, seeds, styles):
    """The first seat's review."""
    hands = [stored(game, seed, styles, number) for number, seed in enumerate(seeds, 1)]
    policies = {len(styles): solved(game, len(styles))}
    return review_screen(_judge(Material(1, 1, game, hands, hands, 0), policies, None))


def twin_seeds(game, pairs):
    """Pairs of seeds that deal the first seat the same hand, and the second far different ones."""
    first = {}
    for number in count():
        mine, theirs = game.deal(2, Chance(seed := number.to_bytes(4))).hands
        twin, other = first.setdefault(mine, (seed, theirs))
        if abs(theirs - other) > 5_000:
            yield twin, seed
            if not (pairs := pairs - 1):
                return


@pytest.mark.parametrize(
    ("key", "mine", "one", "other"),
    [
        ("blinds", always("triple"), always("fold"), always("fold")),
        ("blinds", always("limp", "fold"), always("raise"), always("raise")),
        ("clock", always(100), always(20), always(20)),
        ("clock", always(30), always(50), always(100)),
    ],
)
def test_a_hand_or_a_drop_price_that_was_never_shown_changes_no_word(key, mine, one, other):
    game = make_game(key)
    these, those = zip(*twin_seeds(game, 12), strict=True)
    review = reviewed(game, these, [mine, one])
    assert review == reviewed(game, those, [mine, other])
    assert "Against these rivals: **0**" not in review.sections[1].lines[1]


@dataclass(frozen=True)
class PlainTurns(Blinds):
    family = "engine.families.turns:family"


def without_models(game):
    return two_thirds.family(game)._replace(coaching=None, earned=None)


@dataclass(frozen=True)
class PlainPicks(TwoThirds):
    family = f"{__name__}:without_models"


@pytest.mark.parametrize(
    ("game", "styles", "last"),
    [
        (PlainTurns(opens="limp"), [always("limp", "call"), always("raise")], "Luck: "),
        (PlainPicks(), [always(30), always(0), always(60)], "I cannot tell them apart"),
    ],
)
def test_a_part_that_a_family_lacks_is_one_line(game, styles, last):
    _, table, habits = reviewed(game, [bytes([n]) for n in range(12)], styles).sections
    assert last in table.lines[-1]
    assert habits.lines == ["I cannot look for habits in this game."]
    assert strategy_screen(game, len(styles), solved(game, len(styles)), None).sections
