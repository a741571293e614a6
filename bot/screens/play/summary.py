"""A table that has closed: how it went, and what to play next."""

from bot.screens.core.language import say
from bot.screens.core.screen import Screen, Tone
from bot.screens.play import buttons, labels, reveal
from bot.screens.play.illustrations import illustration
from bot.services.views.snapshots import TableView


def summary_screen(table: TableView) -> Screen:
    last = [reveal.reveal(table.terms.game, table.last, table.story)] if table.last else []
    results = [*last, reveal.standings(table), *reveal.awards(table)]
    fair_deal = [buttons.fair_deal(table)] * bool(table.hand_number)
    return Screen(
        title=labels.title(table),
        lines=[say(labels.ENDINGS[table.ending]), *reveal.rivalry(table)],
        sections=results if table.totals else [],
        buttons=[[*buttons.play_again(table), *buttons.review(table, table.last), *fair_deal]],
        tone=Tone.OVER,
        illustration=illustration(table),
    )
