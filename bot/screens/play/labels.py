"""What a table and its times are called, on every one of its screens."""

from bot.screens.core import words
from bot.services.play import dealer
from bot.services.play.tables import Ending, Status
from bot.services.views.snapshots import TableView
from engine.coach.lessons import LESSONS

MOST_ONLOOKERS = 8
NEXT_HAND = "The next hand comes in a moment."
ENDINGS: dict[Ending | None, str] = {
    Ending.FINISHED: "All hands are played.",
    Ending.ENDED: "This table was ended early.",
    Ending.DESERTED: "Everyone has left.",
    Ending.EXPIRED: "This table closed, since nobody was playing.",
    Ending.REFUNDED: "A moderator ended this table. Any hand in play was refunded.",
    Ending.FORFEITED: "Too few players are left.",
    Ending.DECLINED: "The challenge was declined.",
    Ending.CALLED_OFF: "This round was called off, and scores nothing.",
    Ending.UNINSTALLED: "This game was uninstalled. Any hand in play was refunded.",
    Ending.FAULT: "This table closed after a fault. Any hand in play was refunded.",
}
SITTING_OUT = {
    Status.AWAY: "sitting out",
    Status.SHORT: "short of chips",
    Status.UNAGREED: "press **Join** to accept the new settings",
    Status.LEFT: "left",
}


def title(table: TableView) -> str:
    if contest := table.contest:
        event = f"Round {contest.round}" if contest.night_id else "Ranked match"
        if contest.bracket_rounds:
            event = words.opening(words.stage(contest.round, contest.bracket_rounds))
        return f"{event} · {table.terms.game.title} · Table {table.id}"
    if table.terms.lesson:
        return f"Lesson · {LESSONS[table.terms.lesson].title}"
    return (
        f"{table.terms.game.title} · {'Practice table' if table.practice else 'Table'} {table.id}"
    )


def is_title_of(table: TableView, words: str) -> bool:
    """Whether it is, or ever was, the title of a public table. Only the number never changes."""
    return words.lower().endswith(f" table {table.id}")


def hand_heading(table: TableView) -> str:
    unscored = ": a warm-up, not scored" if table.hand_number <= table.warm_up else ""
    return f"Hand {table.hand_number} of {table.terms.hands}{unscored}"


def deadline(table: TableView) -> str:
    seconds = table.step_seconds or table.terms.timer or 0
    return words.deadline(table.due_at or 0, seconds)


def closes(table: TableView) -> str:
    return words.deadline(table.due_at or 0, dealer.idle_seconds(table.terms.timer))


def onlookers(table: TableView, shown: set[int | None]) -> list[str]:
    others = [
        each for each in table.sitters if each.member_id not in shown and each.status != Status.LEFT
    ]
    room = words.name_room(len(table.sitters))
    lines = [
        f"💤 {words.plain(each.name, room)} · "
        + SITTING_OUT.get(each.status, "joins at the next deal")
        for each in others[:MOST_ONLOOKERS]
    ]
    return lines + [f"…and {len(others) - len(lines)} more"] * (len(others) > len(lines))
