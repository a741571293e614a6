"""A closed showdown: its public result, and what one entrant learns."""

from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Screen, Section, Tone
from bot.screens.rounds.showdown import entry_line
from bot.screens.seasons import standings
from bot.services.rounds.showdown_results import OwnResult, Result
from engine.showdown import CARDS, FEWEST_ENTRANTS

_MOST_NAMED, _MOST_ENTRIES, _LEAGUE_LEADERS = 12, 2, 3
_TOO_FEW = f"A day counts from {FEWEST_ENTRANTS} entrants"


def result_screen(result: Result) -> Screen:
    return Screen(
        title=f"The showdown: {words.day(result.round.date)}",
        sections=sections(result, words.counted(result.entrants, "entrant").capitalize()),
        footer="Points are the share of other entries that yours beats.",
        buttons=[[Button("Enter today's", actions.SHOWDOWN(), "success"), *buttons(result)]],
        tone=Tone.GOOD if result.top else Tone.OVER,
    )


def sections(result: Result, heading: str, most: int | None = None) -> list[Section]:
    if not result.top:
        return [Section(heading, [f"{_TOO_FEW}, so this one scores nothing."])]
    ranking = [
        f"{words.rank(each.place)} {words.plain(each.name, 24)} · **{words.points(each.score)}**"
        for each in result.top[:most]
    ]
    best = list(dict.fromkeys(each.bets for each in result.top if each.bets))[:_MOST_ENTRIES]
    winning = Section(f"The winning {'entries' if best[1:] else 'entry'}", [*map(entry_line, best)])
    found = [Section(heading, ranking), winning]
    if (league := result.league) and league.entries:
        leaders = [standings.line(league.season, each) for each in league.entries[:_LEAGUE_LEADERS]]
        found.append(Section(standings.title(league.season), leaders))
    return found


def buttons(result: Result) -> list[Button]:
    found = result.round
    league = [Button("League", actions.LEAGUE_PAGE(found.guild_id, found.season_id or 0, 0))]
    mine = Button("My result", actions.MY_SHOWDOWN(found.guild_id, found.id))
    return [mine, *league * bool(found.season_id)]


def own_screen(mine: OwnResult) -> Screen:
    groups = {"You beat": mine.beaten, "You drew with": mine.level, "You lost to": mine.lost_to}
    entrants = 1 + sum(map(len, groups.values()))
    line = f"{_TOO_FEW}, so this one scores nothing."
    found = [
        Section(f"{heading} {len(names):,}", [words.winners(names, _MOST_NAMED)])
        for heading, names in groups.items()
        if names
    ]
    if mine.score is not None:
        line = (
            f"**{words.points(mine.score)}** points: {words.ordinal(mine.place)} of {entrants:,}."
        )
        found.append(Section("One change", [_change(mine)]))
    return Screen(
        title=f"Your showdown: {words.day(mine.round.date)}",
        lines=[line, entry_line(mine.bets)],
        sections=found,
        tone=Tone.GOOD if mine.score and mine.place == 1 else Tone.CALM,
    )


def _change(mine: OwnResult) -> str:
    if mine.change is None:
        return "No single change would have scored more."
    card, bet, score = mine.change
    return (
        f"A bet of **{bet}** with the `{CARDS[card]}`, in place of {mine.bets[card]}, would have "
        f"scored **{words.points(score)}**."
    )
