"""How the equilibrium plays: its screen, and its thresholds and frequencies in words."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, pairwise

import numpy as np

from bot.screens import charts
from bot.screens.coach.guide import hand_sections, table_sections
from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Picture, Screen
from engine import options
from engine.family import advice_on
from engine.game import AnyGame, Move
from engine.policy import Floats, Node, Policy

RARE = 0.0005
MOST_NAMED = 6
FEW_ROWS = 52


def strategy_screen(game: AnyGame, seats: int, policy: Policy, chart: str | None) -> Screen:
    """How the equilibrium plays. Making the advice can be slow, so call it off the event loop."""
    names = charts.chart_names(game)
    chart = chart if chart in names else next(iter(names), None)
    draw = partial(charts.strategy_chart, game, seats, policy, chart or "")
    chosen = options.values(game).values()
    buttons = [
        Button(
            label,
            actions.CHART(game.key, seats, name, ",".join(map(str, chosen))),
            disabled=name == chart,
        )
        for name, label in names.items()
    ]
    return Screen(
        title=f"{game.title}: how the equilibrium plays",
        lines=advice_on(game, seats, policy),
        sections=table_sections(game, policy),
        footer=f"{seats} seats · {game.options_text()}",
        picture=Picture((game, seats, chart), draw) if chart else None,
        buttons=[buttons] if len(buttons) > 1 else [],
    )


def hand_screen(game: AnyGame, seats: int, policy: Policy, hand: int) -> Screen:
    """How the equilibrium plays a hand that someone has typed."""
    return Screen(
        title=f"{game.title}: how the equilibrium plays",
        lines=[words.dotted(f"With **{game.hand_text(hand)}**", game.hand_hint(hand))],
        sections=hand_sections(game, policy, hand),
        footer=f"{seats} seats · {game.options_text()}",
    )


def policy_lines(game: AnyGame, policy: Policy) -> Iterator[str]:
    for line, node in policy.items():
        if len(policy) > 1:
            yield f"After {line}:" if line else "At the start:"
        if len(node.rows) == 1 and len(node.actions) > FEW_ROWS:
            yield from _long_list(node)
        elif len(node.rows) == 1:
            yield from (
                f"  {move}: {chance:.3%}" for move, chance in _used(node.actions, node.rows[0])
            )
        else:
            yield from (
                f"  {hands}: {mix_text(node.actions, mix)}" for hands, mix in bands(game, node)
            )


def bands(game: AnyGame, node: Node) -> Iterator[tuple[str, Floats]]:
    for first, last in pairwise(_edges(node)):
        low, high = (edge * game.hand_values // len(node.rows) for edge in (first, last))
        ends = dict.fromkeys(map(game.hand_text, (low, high - 1)))
        yield (" or " if high - low == 2 else " to ").join(ends), node.rows[first:last].mean(axis=0)


def _long_list(node: Node) -> Iterator[str]:
    for part in np.array_split(np.arange(len(node.actions)), 12):
        first, last, chances = node.actions[part[0]], node.actions[part[-1]], node.rows[0, part]
        yield f"  {first:,} to {last:,}: {chances.sum():.2%} in all, {chances.mean():.4%} each"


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
        return f"always {used[0][0]}"
    if len(used) <= MOST_NAMED:
        return ", ".join(f"{move} ({chance:.1%})" for move, chance in used)
    usual = sorted(sorted(used, key=lambda each: -each[1])[:3])
    named = [f"{move} ({chance:.0%})" for move, chance in usual if chance >= 0.1]
    rest = [(move, chance) for move, chance in used if (move, chance) not in usual or chance < 0.1]
    share = sum(chance for _, chance in rest)
    spread = f"a spread from {rest[0][0]} to {rest[-1][0]}"
    return ", ".join([*named, f"{spread} ({share:.0%})"]) if named else spread
