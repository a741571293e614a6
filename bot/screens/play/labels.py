"""What a table and its times are called, on every one of its screens."""

import re

from bot.screens.core import words
from bot.screens.core.characters import rival_text
from bot.screens.core.language import say
from bot.services.core.transaction import moment
from bot.services.play.tables import Ending, Status
from bot.services.views.table_views import TableView
from engine.circuit.stages import STAGES
from engine.phrases import phrase

MOST_ONLOOKERS = 8
NEXT_HAND = phrase("The next hand comes in a moment.")
ENDINGS: dict[Ending | None, str] = {
    Ending.FINISHED: phrase("All hands are played."),
    Ending.ENDED: phrase("This table was ended early."),
    Ending.DESERTED: phrase("Everyone has left."),
    Ending.EXPIRED: phrase("This table closed, since nobody was playing."),
    Ending.REFUNDED: phrase("A moderator ended this table. Any hand in play was refunded."),
    Ending.FORFEITED: phrase("Too few players are left."),
    Ending.DECLINED: phrase("The challenge was declined."),
    Ending.CALLED_OFF: phrase("This round was called off, and scores nothing."),
    Ending.UNINSTALLED: phrase("This game was uninstalled. Any hand in play was refunded."),
    Ending.BOT_REMOVED: phrase("I was removed from the server. Any hand in play was refunded."),
    Ending.FAULT: phrase("This table closed after a fault. Any hand in play was refunded."),
}
SITTING_OUT = {
    Status.AWAY: phrase("sitting out"),
    Status.SHORT: phrase("short of chips"),
    Status.UNAGREED: phrase("press **Join** to accept the new settings"),
    Status.LEFT: phrase("left"),
}


def title(table: TableView) -> str:
    if contest := table.contest:
        event = (
            say("Round {number}", number=contest.round) if contest.night_id else say("Ranked match")
        )
        if contest.bracket_rounds:
            event = words.opening(words.stage(contest.round, contest.bracket_rounds))
        return words.dotted(
            event, say(table.terms.game.title), say("Table {number}", number=table.id)
        )
    if table.terms.lesson:
        number = list(STAGES).index(table.terms.lesson) + 1
        return words.dotted(
            say("Rival {number}: {name}", number=number, name=rival_text(table.terms.lesson)),
            say(table.terms.game.title),
        )
    name = (
        say("Practice table {number}", number=table.id)
        if table.practice
        else say("Table {number}", number=table.id)
    )
    return words.dotted(say(table.terms.game.title), name)


def is_title_of(table: TableView, words: str) -> bool:
    """Whether it is, or ever was, the title of a public table. Only the number never changes."""
    return str(table.id) in re.findall(r"\d+", words.rpartition("·")[2]) and "·" in words


def hand_heading(table: TableView, number: int | None = None) -> str:
    number, total = number or table.hand_number, table.terms.hands
    if number <= table.warm_up:
        return say("Hand {number} of {total}: a warm-up, not scored", number=number, total=total)
    return say("Hand {number} of {total}", number=number, total=total)


def deadline(table: TableView) -> str:
    return moment(table.due_at or 0)


def onlookers(table: TableView, shown: set[int | None]) -> list[str]:
    others = [
        each for each in table.sitters if each.member_id not in shown and each.status != Status.LEFT
    ]
    room = words.name_room(len(table.sitters))
    lines = [
        f"💤 {words.plain(each.name, room)} · "
        + say(SITTING_OUT.get(each.status) or say("joins at the next deal"))
        for each in others[:MOST_ONLOOKERS]
    ]
    return lines + words.and_more(len(others) - len(lines))
