"""What notifies a player of their turn, since an edit does not."""

from math import inf

from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Screen
from bot.screens.play import buttons, labels
from bot.services.play import clock
from bot.services.views.table_views import TableView


def call_screen(table: TableView, in_channel: bool) -> Screen:
    return _ping(
        table, say("you have {length}", length=words.duration(table.terms.timer or 0)), in_channel
    )


def nudge_screen(table: TableView, in_channel: bool) -> Screen:
    left = min(clock.warning_seconds(table.terms.timer or 0), table.step_seconds or inf)
    return _ping(
        table, say("time runs out in about {length}", length=words.duration(left)), in_channel
    )


def _ping(table: TableView, how_long: str, in_channel: bool) -> Screen:
    """The words after a mention. A contest's name no table, so that one message can call all."""
    if table.contest and in_channel:
        button = Button(say("My hand"), actions.MATCH_SEAT(), "primary")
        return Screen(note=say("your move: {how_long}.", how_long=how_long), buttons=[[button]])
    return Screen(
        note=say("your move at {title}: {how_long}.", title=labels.title(table), how_long=how_long),
        buttons=[[buttons.my_hand(table)]] if in_channel else [],
    )
