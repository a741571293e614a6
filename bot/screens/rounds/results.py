"""A closed round: its reveal, what one entrant learns, and the host's file."""

from collections.abc import Mapping, Sequence

from bot.screens import charts
from bot.screens.charts.parts import parts_chart
from bot.screens.competitions import seasons, standings
from bot.screens.core import actions, spreadsheets, words
from bot.screens.core.language import figure, say, say_plural
from bot.screens.core.screen import Button, Picture, Screen, Section, Tone
from bot.services.core import when
from bot.services.rounds.open_rounds import Kind, OpenRound
from bot.services.rounds.results import Line, OwnResult, Result
from engine.field import Ranked, RoundRobin
from engine.formats.open_round import Shift
from engine.moves import Lists, as_list, as_number, written
from engine.phrases import listed, phrase

_MOST_NAMED, _MOST_ENTRIES, _MOST_PICKED, _SEASON_LEADERS = 12, 2, 3, 3
_COLUMNS = "round game name pick won score player entered_at closed_at options repeats"
_POINTS = phrase("Points are the share of other entries that yours beats.")
_TAKES_TWO = phrase("It takes two to play, so nobody won.")
_CORRECTED = phrase("Corrected: someone who may no longer win is left out.")


def title(found: OpenRound) -> str:
    if found.day:
        return say("{name}: {day}", name=found.game.title, day=words.day(found.date))
    return say("{title}, for everyone", title=found.game.title)


def result_screen(result: Result) -> Screen:
    found, picture = result.round, _picture(result)
    if found.day:
        next_one = Button(say("Today's puzzle"), actions.DAILY(), "success")
    else:
        next_one = Button(say("Again"), actions.ROUND_AGAIN(found.id), "success")
    data = Button(say("Download data"), actions.ROUND_DATA(found.guild_id, found.id))
    game, footer = found.game, _POINTS if result.top else ""
    if isinstance(game, Ranked):
        footer = words.EQUILIBRIUM if picture and game.target(found.picks) is None else ""
    return Screen(
        title=title(found),
        lines=[
            *_setting(found),
            *verdict(result),
            *_most_picked(found.picks),
            *server_streak(result),
        ],
        sections=[*_ranking(result), *_house(result), *_season(result), *_shift(result.shift)],
        footer=say(footer),
        buttons=[[next_one, *looks(result), *([] if found.day else [data])]],
        picture=picture,
        tone=Tone.GOOD if result.top or result.against_house else Tone.OVER,
    )


def server_streak(result: Result) -> list[str]:
    days = result.round.streak or 0
    if days < 2 or not result.entrants:
        return []
    return [say("🔥 This server has played {days} in a row.", days=words.days(days))]


def looks(result: Result) -> list[Button]:
    found = result.round
    label = say("How close was I?") if isinstance(found.game, Ranked) else say("My result")
    mine = Button(label, actions.MY_ROUND(found.guild_id, found.id))
    if result.season is None:
        return [mine]
    return [mine, seasons.table_button(say("Season"), found.guild_id, result.season.season.number)]


def verdict(result: Result) -> list[str]:
    """Who won a number game and why, or why any round has no result."""
    found, game = result.round, result.round.game
    if found.is_void:
        return [say("A moderator voided this round, so it counts for nothing.")]
    corrected = [say(_CORRECTED)] if result.is_corrected else []
    if result.entrants == 1 and (result.against_house or found.kind == Kind.DAILY):
        return corrected
    if result.meeting_winner:
        return [say("🏆 **{name}** won their meeting.", name=words.plain(result.meeting_winner))]
    if not isinstance(game, Ranked):
        if len(result.against_house) == 2:
            return [say("Their meeting was a draw.")]
        return corrected if result.top else [_too_few(found), *corrected]
    if result.entrants < 2:
        return [say(_TAKES_TWO), *corrected]
    picks = say(listed([f"**{figure(pick)}**" for pick in game.winning(found.picks)]))
    names = [words.plain(each.name) for each in result.top]
    if result.winners > len(names):
        names.append(words.others(result.winners - len(names)))
    if not names:
        won = say("The best pick was {picks}", picks=picks)
    elif found.prize:
        won = say(
            "**{winner}** won {prize:,} chips with {picks}",
            winner=names[0],
            prize=found.prize,
            picks=picks,
        )
    else:
        won = say_plural(
            "🏆 **{names}** won with {picks}",
            "🏆 **{names}** won with {picks}",
            len(names),
            names=listed(names),
            picks=picks,
        )
    return [*map(say, game.field_verdict(found.picks, won)), *corrected]


def _setting(found: OpenRound) -> list[str]:
    return [say(line)] if (line := found.game.setting_text()) else []


def _too_few(found: OpenRound) -> str:
    if found.occasion.fewest == 2:
        return say(_TAKES_TWO)
    return say(
        "A day counts for the season once {fewest_entrants} play.",
        fewest_entrants=found.occasion.fewest,
    )


def _most_picked(counts: Mapping[int, int]) -> list[str]:
    busiest = sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:_MOST_PICKED]
    shared = [
        say("{number:,} (by {times:,})", number=number, times=times)
        for number, times in busiest
        if times > 1
    ]
    return [say("Most picked: {picks}.", picks=", ".join(shared))] if shared else []


def _picture(result: Result) -> Picture | None:
    game, counts = result.round.game, result.round.picks
    if isinstance(game.entry.space, Lists) and result.top and (best := result.top[0].move):
        heading = say_plural("The winning entry", "The winning entries", 1)
        return Picture.of(parts_chart, as_list(best), heading)
    if not isinstance(game, Ranked) or result.entrants < 2:
        return None
    winning, target = game.winning(counts), game.target(counts)
    if target is None:
        return Picture.of(charts.histogram_chart, counts, next(iter(winning), None))
    return Picture.of(charts.guesses_chart, counts, target, winning)


def _ranking(result: Result) -> list[Section]:
    game = result.round.game
    if isinstance(game, Ranked) or not result.top:
        return []
    ranking = [
        f"{words.rank(each.place)} {words.plain(each.name, 24)} · **{words.points(each.score)}**"
        for each in result.top
    ]
    best = [*dict.fromkeys(each.move for each in result.top if each.move is not None)]
    shown = [say(game.entry_text(move)) for move in best[:_MOST_ENTRIES]]
    winning = Section(say_plural("The winning entry", "The winning entries", len(shown)), shown)
    return [Section(words.entrants(result.entrants), ranking), winning]


def _house(result: Result) -> list[Section]:
    lines = [
        say(
            "**{name}** beat **{points}%** of the house.",
            name=words.plain(name, 24),
            points=words.points(score),
        )
        for name, score in result.against_house
    ]
    return [Section(say("Against the house"), [*lines, _too_few(result.round)])] if lines else []


def _season(result: Result) -> list[Section]:
    if not (board := result.season) or not board.entries:
        return []
    leaders = [standings.line(board.season, each) for each in board.entries[:_SEASON_LEADERS]]
    return [Section(standings.title(board.season), leaders)]


def _shift(shift: Shift | None) -> list[Section]:
    if shift is None:
        return []
    returned, changed, lower, averages, medians = shift
    lines = []
    if averages and medians:
        for name, pair in ((say("Average"), averages), (say("Median"), medians)):
            lines.append(f"{name}: {words.points(pair[0])} → **{words.points(pair[1])}**")
    elif averages:
        before, after = (" ".join(figure(part, ".0f") for part in each) for each in averages)
        lines += [say("Average before: `{entry}`", entry=before)]
        lines += [say("Average now: `{entry}`", entry=after)]
    if returned and medians:
        lines.append(
            say(
                "Entered both: {returned:,}. Lower: {lower:,} · higher: {higher:,} · the same: "
                "{same:,}.",
                returned=returned,
                lower=lower,
                higher=changed - lower,
                same=returned - changed,
            )
        )
    elif returned:
        lines.append(
            say("Entered both: {both:,}. Changed: {changed:,}.", both=returned, changed=changed)
        )
    return [Section(say("How the crowd moved"), lines)] if lines else []


def own_screen(mine: OwnResult) -> Screen:
    found, game = mine.result.round, mine.result.round.game
    lines = verdict(mine.result) if isinstance(game, Ranked) else _setting(found)
    if mine.move is None:
        lines.append(say("You did not enter that round."))
    elif mine.is_out:
        lines += [say(game.entry_text(mine.move)), say("That entry does not count.")]
    elif not isinstance(game, Ranked):
        lines.append(say(game.entry_text(mine.move)))
        if mine.place is None:
            lines.append(_too_few(found))
    elif mine.has_won:
        lines.append(say("You picked **{pick:,}**, and won.", pick=mine.move))
    elif mine.result.entrants < 2 or mine.move in game.winning(found.picks):
        lines.append(say("You picked **{pick:,}**.", pick=mine.move))
    else:
        lines += map(say, game.how_close(found.picks, as_number(mine.move)))
    if mine.against_house is not None and not mine.is_out:
        points = words.points(mine.against_house)
        lines.append(say("It beat **{points}%** of the house.", points=points))
    if mine.score is not None and mine.place:
        lines.append(
            say(
                "**{points}** points: {place} of {entrants:,}.",
                points=words.points(mine.score),
                place=words.ordinal(mine.place),
                entrants=mine.result.entrants,
            )
        )
    if mine.is_sample:
        met = sum(map(len, mine.meetings))
        lines.append(say("What follows is an estimate, from {met:,} of your rivals.", met=met))
    return Screen(
        title=title(found),
        lines=lines,
        sections=_meetings(mine, game) if isinstance(game, RoundRobin) else [],
        footer=say(_POINTS) if mine.place else "",
        tone=Tone.GOOD if mine.has_won else Tone.CALM,
    )


def _meetings(mine: OwnResult, game: RoundRobin) -> list[Section]:
    beaten, level, lost_to = mine.meetings
    groups = {
        say("You beat {count:,}", count=len(beaten)): beaten,
        say("You drew with {count:,}", count=len(level)): level,
        say("You lost to {count:,}", count=len(lost_to)): lost_to,
    }
    found = [
        Section(heading, [words.winners(names, _MOST_NAMED)])
        for heading, names in groups.items()
        if names
    ]
    if mine.score is None or not any(True for _ in game.changes(mine.move)):
        return found
    advice = say("No single change would have scored more.")
    if mine.change:
        advice = say(
            "{change} would have scored **{points}**.",
            change=game.change_text(mine.move, mine.change.entry),
            points=words.points(mine.change.score),
        )
    return [*found, Section(say("One change"), [advice])]


def data_screen(found: OpenRound, lines: Sequence[Line]) -> Screen:
    key, _, options = found.terms.partition(" ")
    about = {"round": found.id, "game": key, "options": options, "repeats": found.repeats}
    rows = (
        about
        | {"name": name, "pick": written(move), "won": has_won, "player": player}
        | {"score": score and round(score, 3), "closed_at": when.iso(found.closes_at)}
        | {"entered_at": sent_at and when.iso(sent_at)}
        for player, name, move, score, has_won, sent_at in lines
    )
    return Screen(
        note=say("Here is a row for each entrant."),
        document=spreadsheets.attached(f"round-{found.id}", spreadsheets.sheet(_COLUMNS, rows)),
    )
