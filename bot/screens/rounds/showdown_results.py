"""A closed showdown: its public result, and what one entrant learns."""

from bot.screens.competitions import seasons, standings
from bot.screens.core import actions, words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Button, Screen, Section, Tone
from bot.screens.rounds.showdown import entry_line
from bot.services.rounds.showdown_results import OwnResult, Result
from engine.phrases import phrase
from engine.showdown import CARDS, FEWEST_ENTRANTS

_MOST_NAMED, _MOST_ENTRIES, _SEASON_LEADERS = 12, 2, 3
_TOO_FEW = phrase(
    "A day counts from {fewest_entrants} entrants, so this one scores nothing.",
    fewest_entrants=FEWEST_ENTRANTS,
)


def result_screen(result: Result) -> Screen:
    return Screen(
        title=say("The showdown: {day}", day=words.day(result.round.date)),
        sections=sections(result, words.entrants(result.entrants)),
        footer=say("Points are the share of other entries that yours beats."),
        buttons=[[Button(say("Enter today's"), actions.SHOWDOWN(), "success"), *buttons(result)]],
        tone=Tone.GOOD if result.top else Tone.OVER,
    )


def sections(result: Result, heading: str, most: int | None = None) -> list[Section]:
    if not result.top:
        return [Section(heading, [say(_TOO_FEW)])]
    ranking = [
        f"{words.rank(each.place)} {words.plain(each.name, 24)} · **{words.points(each.score)}**"
        for each in result.top[:most]
    ]
    best = list(dict.fromkeys(each.bets for each in result.top if each.bets))[:_MOST_ENTRIES]
    winning = Section(
        say_plural("The winning entry", "The winning entries", len(best)), [*map(entry_line, best)]
    )
    found = [Section(heading, ranking), winning]
    if (board := result.season) and board.entries:
        leaders = [standings.line(board.season, each) for each in board.entries[:_SEASON_LEADERS]]
        found.append(Section(standings.title(board.season), leaders))
    return found


def buttons(result: Result) -> list[Button]:
    found = result.round
    mine = Button(say("My result"), actions.MY_SHOWDOWN(found.guild_id, found.id))
    if result.season is None:
        return [mine]
    return [mine, seasons.table_button(say("Season"), found.guild_id, result.season.season.number)]


def own_screen(mine: OwnResult) -> Screen:
    groups = {
        say("You beat {count:,}", count=len(mine.beaten)): mine.beaten,
        say("You drew with {count:,}", count=len(mine.level)): mine.level,
        say("You lost to {count:,}", count=len(mine.lost_to)): mine.lost_to,
    }
    entrants = 1 + sum(map(len, groups.values()))
    line = say(_TOO_FEW)
    found = [
        Section(heading, [words.winners(names, _MOST_NAMED)])
        for heading, names in groups.items()
        if names
    ]
    if mine.score is not None:
        line = say(
            "**{points}** points: {place} of {entrants:,}.",
            points=words.points(mine.score),
            place=words.ordinal(mine.place),
            entrants=entrants,
        )
        found.append(Section(say("One change"), [_change(mine)]))
    return Screen(
        title=say("Your showdown: {day}", day=words.day(mine.round.date)),
        lines=[line, entry_line(mine.bets)],
        sections=found,
        tone=Tone.GOOD if mine.score and mine.place == 1 else Tone.CALM,
    )


def _change(mine: OwnResult) -> str:
    if mine.change is None:
        return say("No single change would have scored more.")
    card, bet, score = mine.change
    return say(
        "A bet of **{bet}** with the `{card}`, in place of {own}, would have scored **{points}**.",
        bet=bet,
        card=CARDS[card],
        own=mine.bets[card],
        points=words.points(score),
    )
