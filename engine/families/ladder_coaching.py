"""The coach's words and plans for the games with a ladder of bets."""

from collections.abc import Callable, Container, Sequence
from functools import partial

import numpy as np

from engine.families.replies import against_one, favourite, filled
from engine.family import Coaching, Replies, Seen
from engine.game import Move
from engine.games.sealed_bets import SealedBets
from engine.moves import as_number
from engine.phrases import phrase, phrase_as
from engine.policy import Floats, Policy
from engine.solvers import few_hands

HANDS = (phrase("with weak hands"), phrase("with middling hands"), phrase("with strong hands"))
RANGES = 100
# Of the pairs of hands that were played differently, the share in which the better risked more.
IN_ORDER = 0.95
FEWEST_SIZES = 4


def bets_between(least: Move, most: Move) -> str:
    return (
        phrase("bet {bet:,}", bet=least)
        if least == most
        else phrase("bet {least:,} to {most:,}", least=least, most=most)
    )


def drops_between(least: Move, most: Move) -> str:
    return (
        phrase("drop at {price:,}", price=least)
        if least == most
        else phrase("drop at {least:,} to {most:,}", least=least, most=most)
    )


def sealed_bets(game: SealedBets) -> Coaching:
    def name(bet: Move) -> str:
        return {game.ante: phrase("bet the ante"), game.stack: phrase("go all-in")}.get(
            as_number(bet)
        ) or bets_between(bet, bet)

    def deeds(made: Sequence[Move]) -> dict[str, Container[Move]]:
        between = game.ladder[1:-1]
        runs = (between[: len(between) // 3], between[len(between) // 3 :], between)
        return {
            **{name(bet): {bet} for bet in (favourite(made), game.ante, game.stack)},
            **{bets_between(run[0], run[-1]): set(run) for run in runs if len(run) > 1},
        }

    def replies(seats: int, equilibrium: Policy, role: int, seen: Seen) -> Replies:
        usual = _in_ranges(game, equilibrium)
        rows, unknown = filled(seen.get(("", 0)), game.ladder, usual)
        return _replies(game, name, seats, rows, usual, np.full(len(game.ladder), unknown.mean()))

    tell = partial(_rising, phrase("you bet by your hand: the better it is, the more you bet."))
    return Coaching(name, deeds, replies, HANDS, tell=tell)


def clock(game: SealedBets) -> Coaching:
    """From the sealed game with the same payoffs."""

    def name(price: Move) -> str:
        ends = {game.ante: phrase("drop at once"), game.stack: phrase("stay in to the end")}
        return ends.get(as_number(price), drops_between(price, price))

    def deeds(made: Sequence[Move]) -> dict[str, Container[Move]]:
        usual = favourite([price for price in made if price != game.stack] or [game.ante])
        return {
            name(game.ante): {game.ante},
            name(usual): {usual},
            phrase_as("move", "drop"): game.ladder[:-1],
        }

    def replies(seats: int, equilibrium: Policy, role: int, seen: Seen) -> Replies:
        usual = _in_ranges(game, equilibrium)
        rows, guessed = np.zeros_like(usual), np.zeros(len(game.ladder))
        still_in, known = np.ones(len(usual)), np.ones(len(usual))
        for rung, price in enumerate(game.ladder[:-1]):
            left = usual[:, rung:].sum(axis=1)
            drops = np.divide(usual[:, rung], left, out=np.ones_like(left), where=left > 0)
            choice = np.column_stack([drops, 1 - drops])
            mixes, unknown = filled(seen.get(("", rung + 1)), (price, game.stack), choice)
            guessed[rung:] += (still_in * known * unknown).mean()
            rows[:, rung], still_in = still_in * mixes.T
            known *= 1 - unknown
        rows[:, -1] = still_in
        return _replies(game, name, seats, rows, usual, guessed)

    def tell(played: Sequence[tuple[int, Move]]) -> str | None:
        drops = [(hand, price) for hand, price in played if price != game.stack]
        return _rising(
            phrase("you drop by your hand: the better it is, the longer you stay."), drops
        )

    return Coaching(name, deeds, replies, HANDS, tell=tell)


def _in_ranges(game: SealedBets, policy: Policy) -> Floats:
    rows = policy[""].rows
    ranges: Floats = rows.reshape(min(RANGES, len(rows)), -1, len(game.ladder)).mean(axis=1)
    return ranges


def _replies(
    game: SealedBets,
    name: Callable[[Move], str],
    seats: int,
    rows: Floats,
    usual: Floats,
    guessed: Floats,
) -> Replies:
    worth = against_one(partial(few_hands.worth, game, seats), seats, rows, usual)
    return Replies(
        [*map(name, game.ladder)], worth, np.append(guessed, guessed @ usual.mean(axis=0))
    )


def _rising(sentence: str, played: Sequence[tuple[int, Move]]) -> str | None:
    if len({bet for _, bet in played}) < FEWEST_SIZES:
        return None
    hands, bets = np.array(played).T
    order = np.sign(hands[:, None] - hands) * np.sign(bets[:, None] - bets)
    return sentence if (order > 0).sum() > IN_ORDER * np.count_nonzero(order) else None
