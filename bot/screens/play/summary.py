"""A table that has closed: how it went, and what to play next."""

from collections.abc import Sequence

from bot.screens.core import actions, words
from bot.screens.core.language import figure, say, say_plural
from bot.screens.core.screen import Button, Screen, Section, Tone
from bot.screens.play import buttons, labels, reveal
from bot.screens.play.illustrations import illustration
from bot.services.play.terms import Terms
from bot.services.views.table_views import TableView

_MOST_SCORES = 12


def summary_screen(table: TableView) -> Screen:
    last = [reveal.reveal(table.terms.game, table.last, table.story)] if table.last else []
    results = [*last, reveal.standings(table), *reveal.awards(table), *sitting(table)]
    fair_deal = [buttons.fair_deal(table)] * bool(table.hand_number)
    return Screen(
        title=labels.title(table),
        lines=[say(labels.ENDINGS[table.ending]), *reveal.rivalry(table)],
        sections=results if table.totals else [],
        buttons=[buttons.play_again(table), [*buttons.review(table, table.last), *fair_deal]],
        tone=Tone.OVER,
        illustration=illustration(table),
    )


def sitting(table: TableView) -> list[Section]:
    if table.sitting is None:
        return []
    games, points = table.sitting
    room = words.name_room(len(points))
    lines = [
        f"{words.rank(1 + sum(other > own for _, other in points))} "
        f"{words.plain(name, room)} · **{figure(own)}**"
        for name, own in points[:_MOST_SCORES]
    ]
    lines += words.and_more(len(points) - len(lines))
    heading = say_plural("Score after {n} game", "Score after {n} games", games)
    return [Section(heading, [*lines, say("Each game gives a point for every player you beat.")])]


def next_game_screen(table_id: int, offers: Sequence[Terms]) -> Screen:
    if not offers:
        return Screen(note=say("No other game fits this table. Press **Play again**."))
    return Screen(
        title=say("Next game"),
        sections=[
            Section(
                words.dotted(say(each.game.title), words.hands(each.hands)), [say(each.game.pitch)]
            )
            for each in offers
        ],
        footer=say("Pick one, and I call the others in the channel. The score carries on."),
        buttons=[
            [
                Button(say(each.game.title), actions.MOVE_ON(table_id, each.game.key), "primary")
                for each in offers
            ]
        ],
    )
