"""A server's title holder, records and past nights."""

from functools import partial

from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Screen, Section, paging
from bot.services.core.transaction import moment
from bot.services.events.titles import History, PastNight, Record
from engine.outside import stored_game


def history_screen(history: History) -> Screen:
    if not history.nights:
        return Screen(
            title=say("Past nights"), lines=[say("None yet. Host the first with `/night start`.")]
        )
    holder, records = history.holder, list(map(record_line, history.records))
    to_page = partial(actions.NIGHTS_PAGE, history.guild_id)
    return Screen(
        title=say("Past nights"),
        lines=[
            say("👑 Title holder: **{names}**", names=words.winners(list(holder.winners.values())))
        ]
        if holder
        else [],
        sections=[Section(say("Records"), records)] * bool(records)
        + [Section(say("Latest first"), list(map(_night, history.nights)))],
        footer=words.page_of(history.page, history.pages),
        buttons=paging(to_page, history.page, history.page + 1 < history.pages, by_date=True),
    )


def record_line(record: Record) -> str:
    who = words.winners(record.names)
    if record.kind == "round":
        game = say(stored_game(record.about).title).lower()
        return say(
            "Biggest round: {who}, **{chips}** at {game}",
            who=who,
            chips=words.signed(record.figure),
            game=game,
        )
    what = say("Most nights won") if record.kind == "titles" else say("Most won in a row")
    return f"{what}: {who}, **{record.figure}**"


def _night(night: PastNight) -> str:
    winners = list(night.winners.values())
    won = f"🏆 {words.winners(winners, 2)}" if winners else say("no winner")
    return words.dotted(f"`{night.id}` {moment(night.at, 'd')}", won, words.players(night.players))
