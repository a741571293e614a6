"""How the equilibrium plays: its screen, and its thresholds and frequencies in words."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, pairwise

import numpy as np

from bot.screens import charts
from bot.screens.coach.guide import hand_sections, span, table_sections
from bot.screens.core import actions, words
from bot.screens.core.language import figure, say
from bot.screens.core.screen import Button, Picture, Screen
from engine import options
from engine.family import advice_on
from engine.game import AnyGame, Move
from engine.games.turns import name as move_name
from engine.moves import written
from engine.phrases import phrase
from engine.policy import Floats, Node, Policy

RARE = 0.0005
MOST_NAMED = 6
FEW_ROWS = 52
PERFECT_PLAY = phrase(
    "Perfect play is the equilibrium: nobody can do better while the rest use it."
)


def strategy_screen(game: AnyGame, seats: int, policy: Policy, chart: str | None) -> Screen:
    """How the equilibrium plays. Making the advice can be slow, so call it off the event loop."""
    names = charts.chart_names(game)
    chart = chart if chart in names else next(iter(names), None)
    draw = partial(charts.strategy_chart, game, seats, policy, chart or "")
    chosen = options.values(game).values()
    buttons = [
        Button(
            say(label),
            actions.CHART(game.key, seats, name, ",".join(map(str, chosen))),
            disabled=name == chart,
        )
        for name, label in names.items()
    ]
    return Screen(
        title=say("{game}: perfect play", game=game.title),
        lines=[*map(say, advice_on(game, seats, policy))],
        sections=table_sections(game, seats, policy),
        footer=_footer(game, seats),
        picture=Picture((game, seats, chart), draw) if chart else None,
        buttons=[buttons] if len(buttons) > 1 else [],
    )


def hand_screen(game: AnyGame, seats: int, policy: Policy, hand: int) -> Screen:
    """How the equilibrium plays a hand that someone has typed."""
    return Screen(
        title=say("{game}: perfect play", game=game.title),
        lines=[
            words.dotted(
                say("With **{hand}**", hand=game.hand_text(hand)), say(game.hand_hint(hand))
            )
        ],
        sections=hand_sections(game, policy, hand),
        footer=_footer(game, seats),
    )


def _footer(game: AnyGame, seats: int) -> str:
    terms = words.dotted(say("{seats} seats", seats=seats), say(game.options_text()))
    return words.spaced(say(PERFECT_PLAY), terms)


def policy_lines(game: AnyGame, policy: Policy) -> Iterator[str]:
    for line, node in policy.items():
        if len(policy) > 1:
            yield say("After {line}:", line=line) if line else say("At the start:")
        if (
            len(node.rows) == 1
            and len(node.actions) > FEW_ROWS
            and isinstance(node.actions[0], int)
        ):
            yield from _long_list(node)
        elif len(node.rows) == 1:
            yield from (
                f"  {written(move)}: {figure(chance, '.3%')}"
                for move, chance in _used(node.actions, node.rows[0])
            )
        else:
            yield from (
                f"  {hands}: {mix_text(node.actions, mix)}" for hands, mix in bands(game, node)
            )


def bands(game: AnyGame, node: Node) -> Iterator[tuple[str, Floats]]:
    for first, last in pairwise(_edges(node)):
        low, high = (edge * game.hand_values // len(node.rows) for edge in (first, last))
        yield span(game, range(low, high)), node.rows[first:last].mean(axis=0)


def _long_list(node: Node) -> Iterator[str]:
    for part in np.array_split(np.arange(len(node.actions)), 12):
        first, last, chances = node.actions[part[0]], node.actions[part[-1]], node.rows[0, part]
        yield say(
            "  {first:,} to {last:,}: {total:.2%} in all, {mean:.4%} each",
            first=first,
            last=last,
            total=chances.sum(),
            mean=chances.mean(),
        )


def _edges(node: Node) -> list[int]:
    """Where to cut the hands into bands that each play one way."""
    rows = node.rows
    if len(node.actions) > MOST_NAMED and len(rows) > FEW_ROWS:
        all_in_from = np.flatnonzero(rows[:, -1] < 0.999).max(initial=-1) + 1
        tenths = range(0, all_in_from, len(rows) // 10)
        return sorted({*tenths, int(all_in_from), len(rows)})
    changes = np.flatnonzero(np.abs(np.diff(rows, axis=0)).max(axis=1) > 0.005) + 1
    edges = [0, *changes.tolist(), len(rows)]
    if len(rows) <= FEW_ROWS:
        return edges
    # Slivers side by side are one mixed band.
    wide = [band for band in pairwise(edges) if band[1] - band[0] >= len(rows) // 50]
    return sorted({0, *chain(*wide), len(rows)})


def _used(moves: Sequence[Move], mix: Floats) -> list[tuple[Move, float]]:
    return [each for each in zip(moves, mix.tolist(), strict=True) if each[1] >= RARE]


def mix_text(moves: Sequence[Move], mix: Floats) -> str:
    used = _used(moves, mix)
    if len(used) == 1:
        return say("always {move}", move=move_name(used[0][0]))
    if len(used) <= MOST_NAMED:
        return ", ".join(
            f"{say(move_name(move))} ({figure(chance, '.1%')})" for move, chance in used
        )
    usual = sorted(sorted(used, key=lambda each: -each[1])[:3])
    named = [f"{move} ({figure(chance, '.0%')})" for move, chance in usual if chance >= 0.1]
    rest = [(move, chance) for move, chance in used if (move, chance) not in usual or chance < 0.1]
    share = sum(chance for _, chance in rest)
    spread = say("a spread from {first} to {last}", first=rest[0][0], last=rest[-1][0])
    return ", ".join([*named, f"{spread} ({figure(share, '.0%')})"]) if named else spread
