"""Which picture goes with a table now. Each is made from the public view alone."""

from collections.abc import Callable
from functools import cache, partial
from pkgutil import iter_modules, resolve_name

from bot.screens.core import words
from bot.screens.core.characters import character
from bot.screens.core.language import say
from bot.screens.core.screen import Image, Picture
from bot.screens.pictures import games
from bot.screens.pictures.lettering import Seat
from bot.screens.pictures.race import race_picture
from bot.screens.pictures.reveal import Row, reveal_picture
from bot.screens.pictures.scene import Heading, Scene
from bot.services.play.hands import Player
from bot.services.views.table_views import TableView
from engine.drama import HandLook
from engine.game import AnyGame


def illustration(table: TableView) -> Picture | None:
    """Its key has only a hash of what is drawn, since delivery remembers many keys."""
    if not table.has_pictures or table.last is None or table.is_drum_roll:
        return None
    if table.summary and table.summary.race and len(table.summary.race[0][1]) > 2:
        return Picture((table.commitment, hash(table.summary.race)), partial(_race, table))
    return Picture((table.commitment, hash((table.last, table.story))), partial(_reveal, table))


def _reveal(table: TableView) -> Image:
    game, hand, story = table.terms.game, table.last, table.story
    assert hand and hand.result
    view, result, rows = hand.view, hand.result, []
    for seat, (player, held) in enumerate(zip(hand.players, view.hands, strict=True)):
        move = game.move_look(view, seat)
        rows.append(
            Row(
                seat=_seat(table, player),
                hand=None if held is None else _in_words(game.hand_look(held)),
                hand_text="" if held is None else say(game.hand_text(held)),
                is_hidden=held is None and game.holds_a_hand(seat),
                move=move._replace(text=say(move.text), note=say(move.note)),
                payoff=result.payoffs[seat],
                won=seat in result.winners,
            )
        )
    rows.sort(key=lambda row: (not row.won, row.move.size * (1 if row.move.kind == "pick" else -1)))
    headline = say(story.headline) if story else _plain_headline(rows)
    detail = say(story.detail) if story else ""
    heading = Heading(headline, detail, bool(story), hand.number, table.terms.hands)
    if own := _own_picture(game.key):
        return own(game, Scene(heading, view, result, [_seat(table, p) for p in hand.players]))
    return reveal_picture(heading, rows)


@cache
def _own_picture(key: str) -> Callable[[AnyGame, Scene], Image] | None:
    """The `draw` of the file in `pictures/games/` that is named for the game, if there is one."""
    name = key.replace("-", "_")
    if name not in [each.name for each in iter_modules(games.__path__)]:
        return None
    draw: Callable[[AnyGame, Scene], Image] = resolve_name(f"{games.__name__}.{name}:draw")
    return draw


def _in_words(look: HandLook) -> HandLook:
    return look._replace(name=say(look.name))


def _plain_headline(rows: list[Row]) -> str:
    winners = [row for row in rows if row.won]
    if len(winners) == 1:
        name, chips = words.bare(winners[0].seat.label, 16), winners[0].payoff
        return (
            say("{name} wins {chips:,}", name=name, chips=chips)
            if chips > 0
            else say("{name} wins", name=name)
        )
    return say("A split pot") if any(row.payoff for row in rows) else say("No chips move")


def _race(table: TableView) -> Image:
    assert table.summary
    ranked = sorted(table.summary.race, key=lambda each: -each[1][-1])
    return race_picture([(_seat(table, player), totals) for player, totals in ranked])


def _seat(table: TableView, player: Player) -> Seat:
    if player.bot:
        name = character(player.bot, player.bot_number).name
        return Seat(name, None, -max(player.bot_number, 1), is_bot=True)
    order = next(each.position for each in table.sitters if each.member_id == player.member_id)
    return Seat(player.name or "", player.username, order)
