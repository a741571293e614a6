"""An equilibrium in three sentences, for someone who has never met game theory."""

import numpy as np

from engine.amounts import outcome, percent
from engine.game import AnyGame
from engine.games.blinds import Blinds
from engine.games.clairvoyant import LOSER, WINNER, Clairvoyant
from engine.games.clock import Clock
from engine.games.pots import listed
from engine.games.sealed_bets import SealedBets
from engine.games.smallest_number import SmallestNumber
from engine.games.unique_bid import UniqueBid
from engine.policy import Node, Policy
from engine.solvers import measure
from engine.solvers.prize import LARGEST_EXACT

ALWAYS, RARE = 0.999, 0.005
MOST_NAMED = 3
NO_LONE_GAIN = "if everyone plays this way, no one player can gain by changing alone."


def strategy_sentences(game: AnyGame, seats: int, policy: Policy) -> tuple[str, str, str]:
    match game:
        case SealedBets() | Clock():
            safe = (
                "Play this way and no rival can beat you in the long run, even knowing your plan."
            )
            return *ladder_sentences(
                game, policy[""]
            ), safe if seats == 2 else NO_LONE_GAIN.capitalize()
        case SmallestNumber():
            model = "In an approximate model of a crowd this large, " * (seats > LARGEST_EXACT)
            return *pick_sentences(game, policy[""]), (model + NO_LONE_GAIN).capitalize()
        case Blinds():
            return *_blinds(policy), _uneven(game, policy)
        case Clairvoyant():
            return *_clairvoyant(policy), _uneven(game, policy)
    raise NotImplementedError(f"{game.key} has no description.")


def ladder_sentences(game: SealedBets | Clock, node: Node) -> tuple[str, str]:
    """What the strong hands do, and what the others do."""
    if isinstance(game, Clock):
        least, middle, most = "drop at once", "drop later", "stay in to the end"
    else:
        least, middle, most = f"bet the minimum ({game.ante:,})", "bet in between", "go all-in"
    rows = node.rows
    weak = int(np.flatnonzero(rows[:, -1] < ALWAYS).max(initial=-1)) + 1
    if not weak:
        return (
            f"Always {most}, whatever you hold.",
            "The stack is so small that holding back saves too little to be worth it.",
        )
    if weak == len(rows):
        weak -= 1
        strong = f"With the very best hand, {most} {percent(rows[-1, -1])} of the time."
    else:
        hand = game.hand_text(weak * game.hand_values // len(rows))
        better = " or better" * (len(rows) - weak > 1 or len(rows) < game.hand_values)
        top = percent(1 - weak / len(rows))
        strong = f"With {hand}{better} (the top {top} of hands), always {most}."
    mix = rows[: max(weak, 1)].mean(axis=0)
    shares = {least: mix[0], middle: mix[1:-1].sum(), most: mix[-1]}
    if len(used := [move for move, share in shares.items() if share >= RARE]) == 1:
        nearly = "nearly " * bool(shares[used[0]] < ALWAYS)
        return strong, f"With anything weaker, {nearly}always {used[0]}."
    parts = [f"{move} {percent(shares[move])}" for move in used]
    parts[0] += " of the time"
    return (
        strong,
        f"With weaker hands, vary your play so that nobody can count on it: {listed(parts)}.",
    )


def pick_sentences(game: SmallestNumber, node: Node) -> tuple[str, str]:
    """The favourite numbers, and how high the others go."""
    verb, chances = "bid" if isinstance(game, UniqueBid) else "pick", node.rows[0]
    if chances[0] >= ALWAYS:
        return f"Always {verb} 1.", "Nothing can undercut it, so a higher number never does better."
    named = [
        f"{number} about {percent(chance)}{' of the time' * (number == 1)}"
        for number, chance in enumerate(chances[:MOST_NAMED].tolist(), 1)
        if chance > 1e-6
    ]
    half, most = (int(index) + 1 for index in chances.cumsum().searchsorted([0.5, 0.99]))
    beyond = float(chances[most:].sum())
    limit = f"only {percent(beyond)} of the time" if beyond > 1e-6 else "never"
    if half > MOST_NAMED:
        first = (
            f"Choose at random, and spread out: even 1 gets only {percent(chances[0])} of your "
            f"{verb}s, and about half are above {half:,}."
        )
    else:
        first = f"Choose at random: {verb} {listed(named)}."
    go = f"go above {most:,} {limit}" if beyond > 1e-6 else f"{limit} go above {most:,}"
    return first, f"Low numbers are often shared, but high ones get undercut, so {go}."


def _blinds(policy: Policy) -> tuple[str, str]:
    opening = _shares(policy[""])
    words = {"limp": "just matches the big blind with", "fold": "folds"}
    parts = [
        f"{words.get(move, f'{move}s with')} {percent(share)}"
        for move, share in opening.items()
        if share >= RARE
    ]
    first = f"Low hands are best: the small blind {listed([f'{parts[0]} of hands', *parts[1:]])}."
    way = max((move for move in opening if move != "fold"), key=opening.__getitem__)
    if way not in policy:
        return first, "The big blind may not raise, so after a limp the hands are simply shown."
    node = policy[way]
    replies = {move: share for move, share in _shares(node).items() if share >= RARE}
    if len(replies) == 1:
        return first, f"After a {way}, the big blind always {next(iter(replies))}s."
    parts = [f"{move}s {percent(share)}" for move, share in replies.items()]
    bluffs = ""
    if "raise" in replies:
        raising = node.rows[:, node.actions.index("raise")]
        if raising[int(np.argmax(raising < 0.5)) :].mean() >= RARE:
            bluffs = ", raising with the best hands and with some weaker ones as bluffs"
    return first, f"After a {way}, the big blind {listed(parts)} of the time{bluffs}."


def _clairvoyant(policy: Policy) -> tuple[str, str]:
    bet = policy[""].actions.index("bet")
    winners, losers = (float(policy[""].mix(card, 2)[bet]) for card in (WINNER, LOSER))
    calls = _shares(policy["bet"])["call"]
    first = (
        f"At the start the clairvoyant bets {percent(winners)} of her winners and bluffs with "
        f"{percent(losers)} of her losers, so a bet does not give her card away."
    )
    if calls < 1e-6:
        return first, "The defender always folds to that bet: a call cannot pay for itself."
    return first, (
        f"The defender calls that bet at random, {percent(calls)} of the time: just often enough "
        "that more bluffing would not pay."
    )


def _uneven(game: AnyGame, policy: Policy) -> str:
    result = outcome(measure(game, 2, policy).value * game.unit)
    return (
        f"In an average hand the {game.roles[0]} {result}, but with the roles swapped each hand, "
        "nobody can beat this play in the long run."
    )


def _shares(node: Node) -> dict[str, float]:
    return dict(zip(map(str, node.actions), node.rows.mean(axis=0).tolist(), strict=True))
