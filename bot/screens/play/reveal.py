"""A finished hand, and a table's running totals."""

from functools import lru_cache
from typing import NamedTuple

from bot.screens.core import words
from bot.screens.core.screen import Section
from bot.services.views.snapshots import HandView, TableView
from engine.game import AnyGame


class SeatLine(NamedTuple):
    won: bool
    name: str
    hand: str
    moves: str
    payoff: str
    is_mine: bool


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
                is_mine=seat == hand.view.seat,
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
    for won, name, held, moves, payoff, is_mine in seat_lines(game, hand):
        who = f"{'🏆' if won else '▫️'} {name}"
        line = words.dotted(who, held and f"`{held}`", moves, f"**{payoff}**")
        lines.append(words.own_row(line, is_mine))
    return Section(f"Hand {hand.number} revealed", tuple(lines))


def standings(table: TableView, reader: int = 0, most: int = 25) -> Section:
    # In a contest, the medals must agree with the points: whoever walked away places last.
    out = {
        each.member_id
        for each in table.sitters
        if table.contest and (each.forfeited or each.kicked)
    }
    ranked = sorted(table.totals.items(), key=lambda each: (each[0].member_id in out, -each[1]))
    placed = [net for player, net in ranked if player.member_id not in out]
    room, lines = words.name_room(len(ranked)), []
    for player, net in ranked[:most]:
        line = f"{words.player_name(player, room)} · **{words.signed(net)}**"
        if player.member_id in out:
            line = f"💤 {line} · last: did not finish"
        else:
            line = f"{words.rank(1 + sum(other > net for other in placed))} {line}"
        lines.append(words.own_row(line, player.member_id == reader))
    if len(ranked) > most:
        lines.append(f"…and {len(ranked) - most:,} more")
    return Section("Final totals", lines)
