"""The turn-based games: one band for each point where someone decides."""

from itertools import groupby

import numpy as np

from bot.screens.charts.plot import Axis, Plot, share_axis
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.pictures.lettering import size_to_fit
from bot.screens.pictures.sketch import BLUE, GRID, INK, NORMAL, ORANGE, PINK, SMALL
from engine.amounts import percent
from engine.games import turns
from engine.games.blinds import Blinds
from engine.games.clairvoyant import LOSER, WINNER, Clairvoyant
from engine.phrases import joined, opening
from engine.policy import Node, Policy

PITCH, THICKNESS = 42, 0.5
"""Points from band to band, and the share of that which is filled."""
LETTER, SLIVER = 0.021, 0.02
"""Shares of a band's length."""

# Colour and hatching. The moves that share a look never meet in one band.
LOOKS = {
    "fold": (GRID, "■"),
    "limp": (BLUE, "■"),
    "check": (BLUE, "■"),
    "call": (BLUE, "■"),
    "min-raise": (ORANGE, "▨"),
    "raise": (ORANGE, "▨"),
    "triple": (PINK, "▩"),
}
KEY = (("fold",), ("limp", "check", "call"), ("raise",), ("triple",))


def draw_ranges(game: Blinds, seats: int, policy: Policy) -> Image:
    used = {LOOKS[str(move)] for node in policy.values() for move in node.actions}
    key = [
        (LOOKS[moves[0]][1], LOOKS[moves[0]][0], say(joined(", ", map(turns.name, moves))))
        for moves in KEY
        if LOOKS[moves[0]] in used
    ]
    plot = Plot(
        say("What to do with each hand"),
        [say("Where moves are stacked, mix them at random.")],
        share_axis(say("Your hand (low is good)")),
        Axis(len(policy), 0.2),
        key,
        height=PITCH * (len(policy) - 0.2),
    )
    told = []
    for index, (line, node) in enumerate(policy.items()):
        heading = _decision(game, line)
        _heading(plot, index, heading)
        _range_band(plot, index, node)
        told.append(f"{heading}: {_ranges_text(node)}.")
    return plot.sheet.finish(
        " ".join([say("Bands of the usual move for each hand, from 0 (best) to 1."), *told])
    )


def draw_frequencies(game: Clairvoyant, seats: int, policy: Policy) -> Image:
    hers = [line for line, node in policy.items() if "bet" in node.actions]
    hers.sort(key=lambda line: len(_history(line)))
    plot = Plot(
        say("How often to bet and to call"),
        [say("Her card is a winner {share} of the time.", share=percent(float(game.chance)))],
        Axis(0, 2.92),
        Axis(len(hers), -0.6),
        height=PITCH * (len(hers) + 0.6),
    )
    names = say("She bets\na winner"), say("She bluffs\na loser"), say("He calls\nher bet")
    for left, name in enumerate(names):
        plot.stack((plot.x(left + 0.46), plot.top), name, NORMAL, INK)
    told = []
    for index, line in enumerate(hers):
        past = _history(line)
        heading = say(
            joined(", ", [say("Round {number}", number=len(past) + 1), turns.after(past)])
        )
        _heading(plot, index, heading)
        winner, loser = (_chance(policy[line], "bet", card) for card in (WINNER, LOSER))
        call = _chance(policy[f"{line} bet".strip()], "call", 0)
        columns = ((winner, BLUE), (loser, ORANGE), (call, PINK))
        for left, (chance, colour) in enumerate(columns):
            top, bottom = plot.y(index + 1 - THICKNESS), plot.y(index + 1)
            for share, fill in ((1, GRID), (chance, colour)):
                plot.sheet.box((plot.x(left), top), (plot.x(left + 0.92 * share), bottom), fill)
            plot.tag((plot.x(left + 0.46), (top + bottom) / 2), say(percent(chance)))
        told.append(
            say(
                "{heading}: she bets {winners} of winners and {losers} of losers, and he calls "
                "{calls}.",
                heading=heading,
                winners=percent(winner),
                losers=percent(loser),
                calls=percent(call),
            )
        )
    return plot.sheet.finish(
        " ".join([say("Bands of how often each player bets or calls."), *told])
    )


def _decision(game: Blinds, line: str) -> str:
    moves = line.split()
    role = opening(say(game.roles[len(moves) % 2]))
    return say(joined(", ", [role, turns.after(moves) or say("first to act")]))


def _range_band(plot: Plot, index: int, node: Node) -> None:
    floor = np.full(len(node.rows), index + 1.0)
    for move, chances in zip(node.actions, node.rows.T, strict=True):
        ceiling = floor - THICKNESS * chances
        plot.columns(floor, ceiling, *LOOKS[str(move)])
        floor = ceiling
    for move, first, last in _runs(node, least=0.99):
        if last - first > LETTER * (len(name := say(turns.name(move))) + 1):
            plot.tag((plot.x((first + last) / 2), plot.y(index + 1 - THICKNESS / 2)), name)


def _ranges_text(node: Node) -> str:
    wide = [(move, last) for move, first, last in _runs(node) if last - first >= SLIVER]
    whole = (list(runs)[-1] for _, runs in groupby(wide, key=lambda run: run[0]))
    return ", ".join(
        say("{move} up to {hand:.2f}", move=turns.name(move), hand=last) for move, last in whole
    )


def _runs(node: Node, least: float = 0) -> list[tuple[str, float, float]]:
    """Stretches of hands whose likeliest move is the same, and has at least that chance."""
    likeliest = np.where(node.rows.max(axis=1) >= least, node.rows.argmax(axis=1), -1)
    runs, first = [], 0
    for choice, rows in groupby(likeliest):
        last = first + len(list(rows))
        if choice >= 0:
            runs.append((str(node.actions[choice]), first / len(likeliest), last / len(likeliest)))
        first = last
    return runs


def _history(line: str) -> list[str]:
    """How each earlier street ended."""
    return [move for move in line.split() if move != "bet"]


def _chance(node: Node, move: str, card: int) -> float:
    return float(node.mix(card, 2)[node.actions.index(move)])


def _heading(plot: Plot, index: int, words: str) -> None:
    size = size_to_fit(words, plot.right - plot.left, SMALL, bold=False)
    plot.sheet.write((plot.left, plot.y(index + 0.9 - THICKNESS)), words, size, INK, "ls")
