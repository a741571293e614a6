"""The games with a ladder of bets: sealed poker, the duel and the clock."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from engine.amounts import ALWAYS, RARE, percent
from engine.families import NO_LONE_GAIN, bettors, ladder_coaching
from engine.families.bettors import Laddered, Rungs
from engine.family import Bot, Chart, Family, Habits, MoveValues, Player, SealedModel, Valuer
from engine.game import Move, View
from engine.games.clock import Clock
from engine.games.duel import Duel
from engine.games.sealed_bets import SealedBets
from engine.games.sealed_poker import SealedPoker
from engine.opponents import MANIAC, PARTNER, RANDOM, ROCK, TEXTBOOK, house_bot
from engine.phrases import joined, listed, phrase
from engine.policy import Floats, Indexes, Node, Policy, Solver
from engine.solvers import FEW_HANDS, few_hands, water_filling
from engine.solvers.sealed_bets import lower_bets, measure, showdown

SHORT_LADDER, LONG_LADDER = 20, 200
ROWS_A_TOTAL = 100


class Words(NamedTuple):
    """For the bottom of the ladder, its middle and its top."""

    habits: tuple[str, Callable[[Move, Move], str], str]
    advice: tuple[str, str, str]


def sealed_bets(game: SealedBets) -> Family:
    words = Words(
        (phrase("bet only the ante"), ladder_coaching.bets_between, phrase("go all-in")),
        (
            phrase("bet the minimum ({ante:,})", ante=game.ante),
            phrase("bet in between"),
            phrase("go all-in"),
        ),
    )
    return _family(game, game, words)._replace(
        bots=_bots(game, house_bot(TEXTBOOK), house_bot(PARTNER)),
        coaching=ladder_coaching.sealed_bets(game),
        charts={"mix": Chart(phrase("Bet mix"), "mix")},
    )


def duel(game: Duel) -> Family:
    bullets = {"across": phrase("Your bullets"), "lowest": 0}
    return sealed_bets(game)._replace(charts={"mix": Chart(phrase("Bet mix"), "mix", bullets)})


def sealed_poker(game: SealedPoker) -> Family:
    family = sealed_bets(game)._replace(bots=_bots(game, _textbook(game), house_bot(PARTNER)))
    if game.cards:
        return family
    smooth = {"curve": Chart(phrase("Bet curve"), "curve")}
    exact = {
        "mix": Chart(phrase("Exact mix"), "mix"),
        "areas": Chart(phrase("Gain and loss"), "areas"),
    }
    # The curve is a poor guide to a ladder with few rungs.
    return family._replace(
        charts=smooth | exact if len(game.ladder) > SHORT_LADDER else exact | smooth
    )


def clock(game: Clock) -> Family:
    """Solved as sealed poker, since a drop price is a sealed bet by another name."""
    words = Words(
        (
            phrase("drop at the first price"),
            ladder_coaching.drops_between,
            phrase("stay in to the end"),
        ),
        (phrase("drop at once"), phrase("drop later"), phrase("stay in to the end")),
    )

    def drop_price(end: View, seat: int) -> tuple[Move, bool]:
        outlasted = bool(end.actions) and seat not in dict(end.actions)
        return game.ladder[end.stage if outlasted else end.stage - 1], outlasted

    sealed = SealedPoker(game.ante, game.stack, game.step)
    return _family(game, sealed, words)._replace(
        bots=_bots(game, _textbook(game)),
        move_values=partial(_rung_values, sealed),
        coaching=ladder_coaching.clock(sealed),
        stopping_point=drop_price,
        charts={
            "mix": Chart(
                phrase("Drop prices"),
                "mix",
                {"title": phrase("Each hand's mix of drop prices"), "up": phrase("Drop price")},
            ),
            "areas": Chart(
                phrase("Gain and loss"),
                "areas",
                {"doing": lambda price: phrase("Dropping at {price:,}", price=price)},
            ),
        },
    )


def _family(game: Laddered, same_payoffs: SealedBets, words: Words) -> Family:
    def worth(seats: int, plays: Floats) -> Floats:
        # A range counts as one card. A tie within it is an even chance, which is worth the same.
        return np.array([few_hands.worth(same_payoffs, seats, rows) for rows in plays])

    def advice(seats: int, policy: Policy) -> list[str]:
        safe = phrase(
            "Play this way and no rival can beat you in the long run, even knowing your plan."
        )
        last = safe if seats == 2 else NO_LONE_GAIN
        return [*_strong_and_weak(game, policy[""], *words.advice), last]

    return Family(
        solver=Solver(few_hands.equilibrium, few_hands.measure)
        if game.hand_values <= FEW_HANDS
        else Solver(water_filling.equilibrium, measure),
        move_values=partial(_move_values, same_payoffs),
        habits=Habits(
            partial(_move_names, *words.habits), sealed=SealedModel(partial(_coarse, game), worth)
        ),
        advice=advice,
    )


def _bots(game: Laddered, textbook: Bot, *others: Bot) -> list[Bot]:
    return [
        textbook,
        house_bot(MANIAC, partial(bettors.maniac, game)),
        _one_bet_a_hand(ROCK, game, bettors.rock),
        *others,
        house_bot(RANDOM, partial(bettors.uniform, game)),
    ]


def _textbook(game: Laddered) -> Bot:
    return _one_bet_a_hand(TEXTBOOK, game, bettors.textbook)


def _one_bet_a_hand(name: str, game: Laddered, style: Callable[[Laddered, int], Rungs]) -> Bot:
    def player(seats: int) -> Player:
        rungs = style(game, seats)  # Up to a thousand times smaller than the same as a policy.
        return lambda view, ask, _fraction, _past: ask.moves[rungs.item(view.hand or 0)]

    return house_bot(name, lambda seats: bettors.as_policy(game, style(game, seats)), player)


def _worth_by_hand(game: SealedBets, seats: int, node: Node) -> Callable[[int], Floats]:
    """Each bet's payoff to one hand, against rivals who play `node`."""
    rows, values, bets = node.rows, game.hand_values, np.array(game.ladder) / game.ante
    if values <= FEW_HANDS:
        table = few_hands.worth(game, seats, rows.repeat(values // len(rows), axis=0))
        return lambda hand: table[hand]
    beneath, weighted = lower_bets(rows, bets)
    totals = np.add.reduceat(rows, np.arange(0, len(rows), ROWS_A_TOTAL))

    @cache
    def worth(hand: int) -> Floats:
        row, within = divmod(hand, values // len(rows))
        whole, tied = row // ROWS_A_TOTAL, rows[row] / values
        below = totals[:whole].sum(axis=0) + rows[whole * ROWS_A_TOTAL : row].sum(axis=0)
        weaker = below / len(rows) + within * tied
        return showdown(beneath + weaker, tied, weighted + weaker * bets, bets, seats)

    return worth


def _move_values(game: SealedBets, seats: int, policy: Policy) -> Valuer:
    node = policy[""]
    worth = _worth_by_hand(game, seats, node)
    return lambda view, _made: MoveValues(
        node.actions, node.mix(view.hand, game.hand_values), worth(view.hand or 0)
    )


def _rung_values(game: SealedBets, seats: int, policy: Policy) -> Valuer:
    """The clock: to drop at the price shown, or stay and go on as well as can be.

    Both are weighed against only those of the rival's hands that are still in at that price.
    """
    node, prices = policy[""], np.array(game.ladder) / game.ante
    by_hand, drops = _worth_by_hand(game, seats, node), node.rows.mean(axis=0)

    def values(view: View, made: Move) -> MoveValues | None:
        if not view.stage:
            return None  # A price that is set in advance can be changed until it comes.
        rung, mix = view.stage - 1, node.mix(view.hand, game.hand_values)
        in_advance = by_hand(view.hand or 0) - drops[:rung] @ prices[:rung]
        worth = np.array([in_advance[rung], in_advance[rung + 1 :].max()]) / drops[rung:].sum()
        shares = np.array([mix[rung], mix[rung + 1 :].sum()])
        if not shares.any():  # The policy never brings this hand so far.
            shares[worth.argmax()] = 1
        return MoveValues((game.ladder[rung], game.stack), shares / shares.sum(), worth)

    return values


def _coarse(game: Laddered, seats: int, node: Node) -> Node:
    if game.hand_values <= FEW_HANDS:
        return node
    ranges = 50 if len(node.actions) <= LONG_LADDER else 20
    return Node(node.actions, node.rows.reshape(ranges, -1, len(node.actions)).mean(axis=1))


def _move_names(
    least: str,
    between: Callable[[Move, Move], str],
    most: str,
    moves: Sequence[Move],
    groups: Indexes,
) -> dict[str, slice]:
    last = int(groups[-1])
    names = {least: slice(0, 1), most: slice(last, None)}
    for half in (slice(1, (last + 1) // 2), slice((last + 1) // 2, last)):
        inside = (half.start <= groups) & (groups < half.stop)
        if bets := [moves[rung] for rung in np.flatnonzero(inside).tolist()]:
            names[between(bets[0], bets[-1])] = half
    return names


def _strong_and_weak(
    game: Laddered, node: Node, least: str, middle: str, most: str
) -> tuple[str, str]:
    """What the strong hands do, and what the others do."""
    rows = node.rows
    weak = int(np.flatnonzero(rows[:, -1] < ALWAYS).max(initial=-1)) + 1
    if not weak:
        return (
            phrase("Always {move}, whatever you hold.", move=most),
            phrase("The stack is so small that holding back saves too little to be worth it."),
        )
    if weak == len(rows):
        weak -= 1
        strong = phrase(
            "With the very best hand, {move} {share} of the time.",
            move=most,
            share=percent(rows[-1, -1]),
        )
    else:
        hand = game.hand_text(weak * game.hand_values // len(rows))
        if len(rows) - weak > 1 or len(rows) < game.hand_values:
            hand = phrase("{hand} or better", hand=hand)
        top = percent(1 - weak / len(rows))
        strong = phrase(
            "With {hand} (the top {top} of hands), always {move}.", hand=hand, top=top, move=most
        )
    mix = rows[: max(weak, 1)].mean(axis=0)
    shares = {least: mix[0], middle: mix[1:-1].sum(), most: mix[-1]}
    if len(used := [move for move, share in shares.items() if share >= RARE]) == 1:
        move = used[0]
        if shares[move] < ALWAYS:
            return strong, phrase("With anything weaker, nearly always {move}.", move=move)
        return strong, phrase("With anything weaker, always {move}.", move=move)
    first, *others = (joined(" ", [move, percent(shares[move])]) for move in used)
    parts = listed([phrase("{share} of the time", share=first), *others])
    return strong, phrase(
        "With weaker hands, vary your play so that nobody can count on it: {mix}.", mix=parts
    )
