"""The turn-based games: one band for each point where someone decides."""

from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from bot.screens.charts import canvas
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.pictures import sketch
from engine.amounts import percent
from engine.games import turns
from engine.games.blinds import Blinds
from engine.games.clairvoyant import LOSER, WINNER, Clairvoyant
from engine.phrases import joined, opening
from engine.policy import Node, Policy

if TYPE_CHECKING:
    from matplotlib.axes import Axes

THICKNESS = 0.5
LETTER, SLIVER = 0.021, 0.02
"""Shares of a band's length."""

# Colour and hatching. The moves that share a look never meet in one band.
LOOKS = {
    "fold": (sketch.GRID, ""),
    "limp": (sketch.BLUE, ""),
    "check": (sketch.BLUE, ""),
    "call": (sketch.BLUE, ""),
    "min-raise": (sketch.ORANGE, "///"),
    "raise": (sketch.ORANGE, "///"),
    "triple": (sketch.PINK, "xxxx"),
}
KEY = (("fold",), ("limp", "check", "call"), ("raise",), ("triple",))


def draw_ranges(game: Blinds, seats: int, policy: Policy) -> Image:
    from matplotlib.patches import Patch

    axes = canvas.start(
        say("What to do with each hand"),
        [say("Where moves are stacked, mix them at random.")],
        say("Your hand (low is good)"),
        height=2 + 0.56 * len(policy),
        grid=False,
    )
    told = []
    for index, (line, node) in enumerate(policy.items()):
        heading = _decision(game, line)
        _heading(axes, index, heading)
        _range_band(axes, index, node)
        told.append(f"{heading}: {_ranges_text(node)}.")
    canvas.share_ticks(axes)
    axes.set(ylim=(len(policy), 0), yticks=[])
    used = {LOOKS[str(move)] for node in policy.values() for move in node.actions}
    axes.figure.legend(
        handles=[
            Patch(
                facecolor=LOOKS[move][0],
                hatch=LOOKS[move][1],
                edgecolor=sketch.PAPER,
                label=say(joined(", ", (turns.name(each) for each in (move, *alike)))),
            )
            for move, *alike in KEY
            if LOOKS[move] in used
        ],
        loc="outside lower center",
        ncols=2,
        frameon=False,
        labelcolor=sketch.INK,
        fontsize=sketch.SMALL,
        handlelength=1.2,
        handleheight=1.2,
        handletextpad=0.3,
        columnspacing=0.8,
        borderpad=0,
    )
    return canvas.finish(
        axes, " ".join([say("Bands of the usual move for each hand, from 0 (best) to 1."), *told])
    )


def draw_frequencies(game: Clairvoyant, seats: int, policy: Policy) -> Image:
    hers = [line for line, node in policy.items() if "bet" in node.actions]
    hers.sort(key=lambda line: len(_history(line)))
    axes = canvas.start(
        say("How often to bet and to call"),
        [say("Her card is a winner {share} of the time.", share=percent(float(game.chance)))],
        height=1.35 + 0.62 * len(hers),
        grid=False,
    )
    told = []
    for index, line in enumerate(hers):
        past = _history(line)
        heading = say(
            joined(", ", [say("Round {number}", number=len(past) + 1), turns.after(past)])
        )
        _heading(axes, index, heading)
        winner, loser = (_chance(policy[line], "bet", card) for card in (WINNER, LOSER))
        call = _chance(policy[f"{line} bet".strip()], "call", 0)
        columns = ((winner, sketch.BLUE), (loser, sketch.ORANGE), (call, sketch.PINK))
        for left, (chance, colour) in enumerate(columns):
            middle = index + 1 - THICKNESS / 2
            axes.barh(middle, [0.92, 0.92 * chance], THICKNESS, left, color=[sketch.GRID, colour])
            _label(axes, left + 0.46, middle, say(percent(chance)))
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
    axes.set(xlim=(0, 2.92), ylim=(len(hers), 0), yticks=[])
    axes.set_xticks(
        np.arange(3) + 0.46,
        [say("She bets\na winner"), say("She bluffs\na loser"), say("He calls\nher bet")],
    )
    axes.tick_params(labeltop=True, labelbottom=False, labelcolor=sketch.INK)
    return canvas.finish(
        axes, " ".join([say("Bands of how often each player bets or calls."), *told])
    )


def _decision(game: Blinds, line: str) -> str:
    moves = line.split()
    role = opening(say(game.roles[len(moves) % 2]))
    return say(joined(", ", [role, turns.after(moves) or say("first to act")]))


def _range_band(axes: "Axes", index: int, node: Node) -> None:
    floor = np.full(len(node.rows), index + 1.0)
    for move, chances in zip(node.actions, node.rows.T, strict=True):
        ceiling = floor - THICKNESS * chances
        canvas.fill_steps(axes, (0, 1), floor, ceiling, *LOOKS[str(move)])
        floor = ceiling
    for move, first, last in _runs(node, least=0.99):
        if last - first > LETTER * (len(name := say(turns.name(move))) + 1):
            _label(axes, (first + last) / 2, index + 1 - THICKNESS / 2, name)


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


def _heading(axes: "Axes", index: int, words: str) -> None:
    axes.text(0, index + 0.9 - THICKNESS, words, color=sketch.INK, size=sketch.SMALL)


def _label(axes: "Axes", across: float, down: float, words: str) -> None:
    plate = {"facecolor": sketch.PAPER, "linewidth": 0, "boxstyle": "round,pad=0.12"}
    axes.text(
        across,
        down,
        words,
        color=sketch.INK,
        size=sketch.SMALL,
        ha="center",
        va="center",
        bbox=plate,
    )
