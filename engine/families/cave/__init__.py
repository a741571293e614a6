"""The cave: its equilibrium, one bot who leaves too soon and one who stays too long."""

from functools import partial

import numpy as np

from engine.families.cave import pages
from engine.families.cave.reading import LEARNER
from engine.families.cave.styles import RECKLESS, TIMID, Solution, Style
from engine.family import Bot, Chart, Family, MoveValues, Pages, Player, Valuer
from engine.game import Move, View
from engine.games.cave import Cave
from engine.games.cave_trail import DEEPER, HOME, MOVES, Point
from engine.opponents import TEXTBOOK, house_bot
from engine.phrases import phrase
from engine.policy import Policy, Solver
from engine.solvers.cave.layers import cavern_of
from engine.solvers.cave.policies import Chances, measure

_HOMEWARD = {
    "title": phrase("How often the equilibrium goes home"),
    "notes": [phrase("Out of every 100 choices.")],
    "across": phrase("Dangers seen"),
    "bars": pages.homeward,
}


def family(game: Cave) -> Family:
    return Family(
        solver=Solver(Solution, measure),
        bots=[
            house_bot(TEXTBOOK),
            _bot("timid", phrase("is quick to take fright"), TIMID),
            _bot("reckless", phrase("always goes too deep"), RECKLESS),
        ],
        move_values=_move_values,
        learner=LEARNER,
        pages=Pages(pages.strategy, partial(pages.review, game)),
        advice=_advice,
        charts={"home": Chart(phrase("Going home"), "bars", _HOMEWARD)},
    )


def _bot(name: str, about: str, style: Style) -> Bot:
    """Its player needs no list of points, which would be slow to make at a table."""

    def policy(seats: int) -> Policy:
        cavern = cavern_of(seats)
        return Chances(cavern, style.chances(cavern))

    def player(seats: int) -> Player:
        return lambda view, *_: HOME if style.goes_home(Point.of(view.line)) else DEEPER

    return Bot(name, about, policy, player)


def _move_values(seats: int, policy: Policy) -> Valuer:
    assert isinstance(policy, Solution)

    def values(view: View, made: Move) -> MoveValues:
        row = policy.row(Point.of(view.line))
        home = policy.home[row]
        return MoveValues(MOVES, np.array([1 - home, home]), policy.worth[row])

    return values


def _advice(seats: int, policy: Policy) -> tuple[str, str, str]:
    assert isinstance(policy, Solution)
    return (
        phrase("Leave when the others stay, and stay when they leave: whoever is alone takes all."),
        phrase("So where it is close, leave by chance, and nobody can read you."),
        phrase("It brings home {gems:.1f} gems a hand, on average.", gems=policy.gems),
    )
