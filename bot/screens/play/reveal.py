"""A finished hand, and a table's running totals."""

from functools import lru_cache
from typing import NamedTuple

from bot.screens.core import words
from bot.screens.core.characters import character
from bot.screens.core.language import SPOKEN, figure, say, say_as
from bot.screens.core.screen import Section
from bot.services.views.hand_views import HandView
from bot.services.views.table_views import TableView
from engine.drama import Story
from engine.game import AnyGame

SEATS_A_LINE = 6
BRIEF_VERDICT_WORDS = 12
REMARK_EVERY = 3
"""A bot speaks only on a hand with a story, and only on every so many hands."""


class SeatLine(NamedTuple):
    seat: int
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
        lines.append(
            SeatLine(
                seat=seat,
                won=seat in hand.result.winners,
                name=name,
                hand="" if held is None else say(game.hand_text(held)),
                moves=_moves(game, hand, seat),
                payoff=words.signed(payoffs[seat]),
            )
        )
    return lines


def situation(game: AnyGame, hand: HandView) -> list[str]:
    you = say_as("in place of a name", "you")
    who = [you if seat == hand.view.seat else name for seat, name in enumerate(names(hand))]
    return [*map(say, game.situation(hand.view, who))]


def verdict(game: AnyGame, hand: HandView) -> str:
    assert hand.result is not None
    return say(game.verdict(hand.view, hand.result, [f"**{name}**" for name in names(hand)]))


def reveal(
    game: AnyGame, hand: HandView, story: Story | None = None, is_pictured: bool = False
) -> Section:
    """Beside a picture, the seats share one line, for those who cannot see it."""
    own_seat = hand.view.seat
    shared = hand._replace(view=hand.view._replace(seat=None, point=None))
    heading, before, seats, after = _reveal(game, shared, story, is_pictured, SPOKEN.get().code)
    if is_pictured:
        return Section(heading, (*before, *run_on([*seats.values()]), *after))
    rows = [words.own_row(line, seat == own_seat) for seat, line in seats.items()]
    return Section(heading, (*before, *rows, *after))


class _Reveal(NamedTuple):
    heading: str
    before: list[str]
    seats: dict[int, str]
    after: list[str]


@lru_cache(maxsize=2_048)  # Every message of a table shows it again at each move of the next hand.
def _reveal(
    game: AnyGame, hand: HandView, story: Story | None, is_pictured: bool, _language: str
) -> _Reveal:
    seats = {}
    for seat, won, name, held, moves, payoff in seat_lines(game, hand):
        parts = name, held and f"`{held}`", moves, f"**{payoff}**"
        if is_pictured:
            seats[seat] = words.spaced("🏆" if won else "", *parts)
        else:
            seats[seat] = f"{'🏆' if won else '▫️'} {words.dotted(*parts)}"
    told = [*headline(story), verdict(game, hand)]
    return _Reveal(_heading(hand), told, seats, _remark(hand, story))


def reminder(game: AnyGame, hand: HandView, story: Story | None) -> Section:
    """The least of a reveal, to stand above the next turn: what happened, and every move."""
    assert hand.result is not None
    seats, looks = [], [game.move_look(hand.view, seat) for seat in range(len(hand.players))]
    for seat, (name, look) in enumerate(zip(names(hand), looks, strict=True)):
        moves = f"`{look.text}`" if look.kind == "list" else _moves(game, hand, seat)
        seats.append(words.spaced(f"🏆{name}" if seat in hand.result.winners else name, moves))
    told = [say("⭐ **{headline}!**", headline=story.headline)] if story else []
    why, has_lists = verdict(game, hand), looks[0].kind == "list"
    if len(why.split()) <= BRIEF_VERDICT_WORDS and not has_lists:
        told.append(why)
    return Section(_heading(hand), [*told, *run_on(seats)])


def run_on(seats: list[str]) -> list[str]:
    """Several seats to a line, but few enough that a line of long names fits an embed's field."""
    return ["; ".join(seats[at : at + SEATS_A_LINE]) for at in range(0, len(seats), SEATS_A_LINE)]


def _heading(hand: HandView) -> str:
    if hand.is_warm_up:
        return say("Warm-up: not scored")
    return say("Hand {number} revealed", number=hand.number)


def headline(story: Story | None) -> list[str]:
    return (
        [say("⭐ **{headline}!** {detail}.", headline=story.headline, detail=story.detail)]
        if story
        else []
    )


def drum_roll(game: AnyGame, hand: HandView) -> Section:
    """Every move, and the odds of the draw that will settle the hand."""
    odds, lines = game.odds(hand.view), []
    for seat, name in sorted(enumerate(names(hand)), key=lambda each: -odds.get(each[0], -1)):
        held, moves = hand.view.hands[seat], _moves(game, hand, seat)
        chance = f"**{figure(odds[seat], '.0%')}**" if seat in odds else ""
        who = f"{'🎯' if seat in odds else '▫️'} {name}"
        lines.append(
            words.dotted(
                who, "" if held is None else f"`{say(game.hand_text(held))}`", moves, chance
            )
        )
    return Section(say("Hand {number}: a shoot-out!", number=hand.number), [*lines, "🥁 …"])


def _moves(game: AnyGame, hand: HandView, seat: int) -> str:
    moves = say(game.seat_text(hand.view, seat))
    return say("{moves} by default", moves=moves).strip() if seat in hand.timed_out else moves


def _remark(hand: HandView, story: Story | None) -> list[str]:
    bots = [seat for seat, player in enumerate(hand.players) if player.bot]
    if not bots or story is None or story.hero is None or hand.number % REMARK_EVERY:
        return []
    seat = story.hero if story.hero in bots else bots[hand.number // REMARK_EVERY % len(bots)]
    speaker = hand.players[seat]
    who = character(speaker.bot or "", speaker.bot_number)
    said = who.on_a_feat if seat == story.hero else who.on_a_rivals
    return [f"{words.player_name(speaker)}: “{say(said)}”"] * bool(said)


def awards(table: TableView) -> list[Section]:
    lines = [
        f"🏅 **{say(title)}**: {words.player_name(who, 20)}. {say(why)}."
        for title, who, why in (table.summary.awards if table.summary else ())
    ]
    return [Section(say("Awards"), lines)] * bool(lines)


def rivalry(table: TableView, reader: int = 0) -> list[str]:
    """The score between two who have met before."""
    if not table.rivalry or sum(table.rivalry) < (1 if table.summary is None else 2):
        return []
    (first, second), (won, lost, _) = table.sitters, table.rivalry
    if reader == second.member_id or (not reader and lost > won):
        first, second, won, lost = second, first, lost, won
    own, rival, score = words.plain(first.name), words.plain(second.name), f"{won}–{lost}"
    if not reader:
        return [
            say("⚔️ {own} and {rival} are level at {score}.", own=own, rival=rival, score=score)
            if won == lost
            else say("⚔️ {own} leads {rival} {score}.", own=own, rival=rival, score=score)
        ]
    if won == lost:
        return [say("⚔️ You and {rival} are level at {score}.", rival=rival, score=score)]
    return [
        say("⚔️ You lead {rival} {score}.", rival=rival, score=score)
        if won > lost
        else say("⚔️ You trail {rival} {score}.", rival=rival, score=score)
    ]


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
            line = words.dotted(f"💤 {line}", say("last: did not finish"))
        else:
            line = f"{words.rank(1 + sum(other > net for other in placed))} {line}"
        lines.append(words.own_row(line, player.member_id == reader))
    return Section(say("Final totals"), lines + words.and_more(len(ranked) - most))
