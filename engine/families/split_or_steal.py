"""Split or steal: three characters whose promises can be read, and the coach's words."""

from collections.abc import Mapping, Sequence
from functools import partial

from engine import amounts
from engine.families import promises as reading
from engine.family import Chart, Family, Learner, MoveValues, Pages, Valuer
from engine.game import Move, View
from engine.games.split_or_steal import (
    CHOICE,
    MOVES,
    PROMISE,
    SPLIT,
    STEAL,
    SplitOrSteal,
    conduct,
    promises,
)
from engine.opponents import TEXTBOOK, house_bot
from engine.opponents.scripted import Turn, scripted
from engine.phrases import phrase, plural
from engine.policy import Policy, Solver
from engine.solvers import lone_thief
from engine.solvers.lone_thief import steal_chance


def honest(turn: Turn) -> dict[Move, float]:
    if turn.view.line == PROMISE:
        return {SPLIT: turn.seats - 1, STEAL: 1}
    return {_own_promise(turn): 1}


def fibber(turn: Turn) -> dict[Move, float]:
    if turn.view.line == PROMISE:
        return {SPLIT: 1, STEAL: 2}
    return {STEAL if _own_promise(turn) == SPLIT else SPLIT: 1}


def wary(turn: Turn) -> dict[Move, float]:
    view = turn.view
    is_calm = view.line == CHOICE and not reading.is_threatened(promises(view), view.seat or 0)
    return {SPLIT: 1, STEAL: 3} if is_calm else {SPLIT: 1}


CHARACTERS = {
    "honest": (honest, phrase("always keeps a promise")),
    "fibber": (fibber, phrase("never keeps a promise")),
    "wary": (wary, phrase("likes to steal, but a threat scares it off")),
}


def family(game: SplitOrSteal) -> Family:
    return Family(
        solver=Solver(lone_thief.equilibrium, lone_thief.measure),
        bots=[
            house_bot(TEXTBOOK),
            *(
                scripted(name, about, game, choose, memory=0)
                for name, (choose, about) in CHARACTERS.items()
            ),
        ],
        move_values=_move_values,
        learner=Learner(reading.observe, reading.move, reading.noticed),
        pages=Pages(partial(_strategy, game), partial(_review, game)),
        advice=_advice,
        charts={"seats": _chart(game)},
    )


def _own_promise(turn: Turn) -> Move:
    return turn.view.actions[turn.view.seat or 0][1]


def _move_values(seats: int, policy: Policy) -> Valuer:
    worth = lone_thief.worth([steal_chance(policy)] * (seats - 1))
    values = MoveValues(MOVES, policy[CHOICE].rows[0], worth)
    return lambda view, made: values if view.line == CHOICE else None


def _chart(game: SplitOrSteal) -> Chart:
    bars = {
        str(seats): round(100 * steal_chance(lone_thief.equilibrium(game, seats)))
        for seats in game.seat_range
    }
    given = {
        "title": phrase("Steals in 100 hands"),
        "notes": [phrase("The more who play, the less often a thief is alone.")],
        "across": phrase("Players"),
        "bars": bars,
    }
    return Chart(phrase("How often to steal"), "bars", given)


def _advice(seats: int, policy: Policy) -> Sequence[str]:
    return (
        phrase(
            "Steal {chance} of the time, whatever anyone has promised.",
            chance=amounts.percent(steal_chance(policy)),
        ),
        phrase("Let your own promise say nothing of your choice."),
        phrase("That breaks even. To win, learn whose promises mean something."),
    )


def _strategy(game: SplitOrSteal, seats: int, policy: Policy) -> Mapping[str, Sequence[str]]:
    last = round(60 * steal_chance(policy))
    return {
        phrase("If you can read them"): [
            phrase(
                "Nobody else will steal: **steal**, and win {prize:,}.",
                prize=game.stake * (seats - 1),
            ),
            phrase("Two or more will steal: **split**, and share their stakes."),
            phrase("Just one will: you lose either way. Talk them out of it, or another into it."),
        ],
        phrase("If you cannot"): [
            phrase(
                "Look at the seconds on a clock. Under {seconds}, steal. Otherwise split.",
                seconds=last,
            )
        ],
    }


def _review(
    game: SplitOrSteal, decisions: Sequence[tuple[View, Move, MoveValues]], end: View
) -> Sequence[str]:
    (_, made, values), own = decisions[-1], end.seat or 0
    rivals = [each for seat, each in enumerate(conduct(end)) if seat != own]
    thieves = sum(each.choice == STEAL for each in rivals)
    other = STEAL if made == SPLIT else SPLIT
    instead = game.stake * lone_thief.payoffs(len(rivals) + 1)[thieves, MOVES.index(other)]
    return [
        phrase("**You {move}.**", move=game.move_text(made)),
        plural(
            "{n} of the other {rivals} stole. Lies among them: {lies}.",
            "{n} of the other {rivals} stole. Lies among them: {lies}.",
            thieves,
            rivals=len(rivals),
            lies=sum(each.has_lied for each in rivals),
        ),
        phrase("Against that, the other choice {outcome}.", outcome=amounts.outcome(instead)),
        phrase(
            "Perfect play steals {chance} of the time, and against it both choices are equal.",
            chance=amounts.percent(values.mix[MOVES.index(STEAL)]),
        ),
    ]
