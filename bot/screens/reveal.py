"""A finished hand, and a table's running totals."""

from functools import lru_cache
from typing import NamedTuple

from bot.screens import words
from bot.screens.screen import Section
from bot.services.views import HandView, TableView
from engine.game import AnyGame


class SeatLine(NamedTuple):
    won: bool
    name: str
    hand: str
    moves: str
    payoff: str


def names(hand: HandView) -> list[str]:
    return [words.player_name(each, words.name_room(len(hand.players))) for each in hand.players]


def seat_lines(game: AnyGame, hand: HandView) -> list[SeatLine]:
    """Winners first."""
    assert hand.result is not None
    payoffs, lines = hand.result.payoffs, []
    for seat, name in sorted(enumerate(names(hand)), key=lambda each: -payoffs[each[0]]):
        held = hand.view.hands[seat]
        moves = ", ".join(game.move_text(move) for who, move in hand.view.actions if who == seat)
        lines.append(
            SeatLine(
                won=seat in hand.result.winners,
                name=name,
                hand="" if held is None else game.hand_text(held),
                moves=f"{moves} by default".strip() if seat in hand.timed_out else moves,
                payoff=words.signed(payoffs[seat]),
            )
        )
    return lines


def situation(game: AnyGame, hand: HandView) -> list[str]:
    return game.situation(
        hand.view,
        ["you" if seat == hand.view.seat else name for seat, name in enumerate(names(hand))],
    )


def verdict(game: AnyGame, hand: HandView) -> str:
    assert hand.result is not None
    return game.verdict(hand.view, hand.result, [f"**{name}**" for name in names(hand)])


@lru_cache(maxsize=4_096)  # Every message of a table shows it again at each move of the next hand.
def reveal(game: AnyGame, hand: HandView) -> Section:
    lines = [verdict(game, hand)]
    for won, name, held, moves, payoff in seat_lines(game, hand):
        parts = (f"{'🏆' if won else '▫️'} {name}", held and f"`{held}`", moves, f"**{payoff}**")
        lines.append(" · ".join(filter(None, parts)))
    return Section(f"Hand {hand.number} revealed", tuple(lines))


def standings(table: TableView, most: int = 25) -> Section:
    ranked = sorted(table.totals.items(), key=lambda each: -each[1])
    room, lines = words.name_room(len(ranked)), []
    for player, net in ranked[:most]:
        place = 1 + sum(other > net for _, other in ranked)
        mark = words.rank(place)
        lines.append(f"{mark} {words.player_name(player, room)} · **{words.signed(net)}**")
    if len(ranked) > most:
        lines.append(f"…and {len(ranked) - most:,} more")
    return Section("Final totals", lines)
