"""A server's title holder, records and past nights."""

from bot.screens.core import words
from bot.screens.core.language import say
from bot.screens.core.screen import Screen, Section
from bot.services.core.transaction import moment
from bot.services.nights.titles import History, PastNight, Record
from engine.outside import stored_game


def history_screen(history: History, own_heading: str) -> Screen:
    """Without its buttons, which are the board's."""
    if not history.nights:
        return Screen(say("Nights"), [say("None yet. Host the first with `/night start`.")])
    lines = list(map(record_line, history.records))
    if history.holder:
        names = words.winners(list(history.holder.winners.values()))
        lines.insert(0, say("👑 Title holder: **{names}**", names=names))
    played, won = history.mine
    own = say("Won **{won:,}** of {nights}.", won=won, nights=words.nights(played))
    return Screen(
        title=say("Nights"),
        lines=lines,
        sections=[
            Section(say("Latest first"), list(map(_night, history.nights))),
            Section(own_heading, [own if played else say("Not on this board yet.")]),
        ],
        footer=words.page_of(history.page, history.pages),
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
    return words.dotted(moment(night.at, "d"), won, words.players(night.players))
