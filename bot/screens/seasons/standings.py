"""Seasons: their announcements, standings and archive, and a member's own matches."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.screens.core import actions, words
from bot.screens.core.language import figure, say, say_plural
from bot.screens.core.screen import Button, Picture, Screen, Section, Tone, paging
from bot.screens.pictures.podium import podium_picture
from bot.services.core.transaction import moment
from bot.services.seasons.boards import Archive, MatchList, PastMatch, Profile, SeasonBoard
from bot.services.seasons.calendar import Length, Season
from bot.services.seasons.ratings import Skill
from bot.services.seasons.standings import Standing
from engine.outside import stored_game
from engine.phrases import phrase

COLUMNS = "guild season starts ends final rank player name points counted played"
TIE_BREAK = phrase("Ties go to more counted matches, then to whoever got there first.")
HOW_TO_PLAY = phrase("Play with `/season queue`, or at a ranked game night.")
LEAGUE_TIE_BREAK = phrase("Ties go to more days played.")
HOW_TO_ENTER = phrase("Enter with `/showdown`: it takes a minute, at any time of the day.")


def opening_screen(board: SeasonBoard | None) -> Screen:
    if board is None:
        return Screen(note=say("This season was called off before it began."))
    season = board.season
    lines = [_dates(season), _how_to_play(season)]
    if season.role_id:
        lines.append(say("The champion gets <@&{role_id}>.", role_id=season.role_id))
    if season.rolls_on:
        lines.append(
            say("It is weekly: the next one starts by itself.")
            if season.length == Length.weekly
            else say("It is monthly: the next one starts by itself.")
        )
    return Screen(
        title=say("Season {number}", number=season.number),
        lines=lines,
        sections=[_scoring(season)],
        buttons=_to_standings(season),
    )


def closing_screen(board: SeasonBoard) -> Screen:
    season = board.season
    screen = Screen(
        title=say("{title} is over", title=title(season)), lines=[_dates(season)], tone=Tone.OVER
    )
    if season.is_league and not board.entries:
        return replace(
            screen, lines=[*screen.lines, say("No day counted, so there is no champion.")]
        )
    if not board.entries:
        needed = words.matches(season.rules.least_matches)
        return replace(
            screen,
            lines=[*screen.lines, say("Nobody had the {needed} to be ranked.", needed=needed)],
        )
    podium = [
        (each.place, each.name, _figure(season, each), each.username)
        for each in board.entries
        if each.place and each.place <= 3
    ]
    winners = [each for each in board.entries if each.place == 1]
    is_level = any(each.place != 1 and each.mean == winners[0].mean for each in board.entries)
    lines = [line(season, each) for each in board.entries]
    return replace(
        screen,
        lines=[_victory(season, winners, is_level), *screen.lines],
        sections=[Section(say("Final standings: {ranked:,} ranked", ranked=board.ranked), lines)],
        footer=say(LEAGUE_TIE_BREAK) if season.is_league else say(TIE_BREAK),
        buttons=_to_standings(season),
        tone=Tone.GOOD,
        picture=Picture.of(podium_picture, title(season), podium),
    )


def _victory(season: Season, winners: list[Standing], is_level: bool) -> str:
    count, names = len(winners), _names(winners)
    if is_level:
        return say_plural(
            "🏆 **{names}** won on the tie-break.",
            "🏆 **{names}** won on the tie-break.",
            count,
            names=names,
        )
    if season.is_league:
        return say_plural(
            "🏆 **{names}** won, with the most points.",
            "🏆 **{names}** won, with the most points.",
            count,
            names=names,
        )
    return say_plural(
        "🏆 **{names}** won, with the best average.",
        "🏆 **{names}** won, with the best average.",
        count,
        names=names,
    )


def started(season: Season) -> str:
    advice = (
        say("To settle a prize live, plan a final with `/night start finalists:4`.")
        if season.is_league
        else say(
            "It is a ladder, which suits friends. For a prize, use `format:league`: a ladder "
            "needs people online together, and spare accounts can rig it."
        )
    )
    return "\n".join(
        [
            say("{title} is set, and I am announcing it here.", title=title(season)),
            _dates(season),
            advice,
        ]
    )


def confirm_end_screen(season: Season) -> Screen:
    return Screen(
        note=say(
            "End season {number} now? Its standings become final, and no other season starts "
            "until a moderator starts one.",
            number=season.number,
        ),
        buttons=[[Button(say("End the season"), actions.END_SEASON(season.id), "danger")]],
    )


def ended_screen() -> Screen:
    return Screen(note=say("The season has ended."))


def role_refused_screen(role_id: int, *, deleted: bool) -> Screen:
    if deleted:
        return Screen(note=say("The champion's role has been deleted, so I could not give it."))
    return Screen(
        note=say(
            "I could not pass <@&{role_id}> to the champion. I need Manage Roles, and my own role "
            "must be above it. A moderator can give it by hand this time.",
            role_id=role_id,
        )
    )


def standings_screen(board: SeasonBoard) -> Screen:
    season = board.season
    heading = say("Standings") if season.closed_at is None else say("Final standings")
    reader = board.mine and board.mine.member_id
    rows = [words.own_row(line(season, each), each.member_id == reader) for each in board.entries]
    own = (
        say("A moderator has disqualified you.")
        if board.is_struck
        else own_line(season, board.mine)
    )
    lines, buttons = (
        [_dates(season)],
        paging(_pages(season), board.page, board.page + 1 < board.pages),
    )
    if board.before:
        last, winners = board.before
        lines += [
            say("👑 Champion of {season}: **{names}**", season=last.name, names=_names(winners))
        ] * bool(winners)
        buttons.append([Button(say("The league before"), _pages(last)(0))])
    return Screen(
        title=title(season),
        lines=lines,
        sections=[
            Section(heading, rows or [say("Nobody is ranked.")]),
            Section(say("Your rank"), [own]),
            _scoring(season),
        ],
        footer=words.page_of(board.page, board.pages),
        buttons=buttons,
    )


def profile_screen(profile: Profile) -> Screen:
    season, sections = profile.season, []
    if season:
        sections.append(
            Section(
                say("Season {number}", number=season.number), [own_line(season, profile.standing)]
            )
        )
    skills = [*map(_skill, profile.skills)] or [say("None until your first ranked match.")]
    return Screen(
        title=say("Your ranked play"),
        sections=[*sections, Section(say("Skill ratings"), skills)],
        footer=say(
            "Ratings start at 25, and ± is how unsure they are. They carry over from season to "
            "season, and do not decide one."
        ),
        buttons=[[Button(say("My matches"), actions.MATCHES_PAGE(0))]],
    )


def matches_screen(found: MatchList) -> Screen:
    return Screen(
        title=say("Your ranked matches"),
        lines=[*map(match_line, found.matches)]
        or [words.spaced(say("None yet."), say(HOW_TO_PLAY))],
        footer=say("A season counts only your first matches, and only so many against one person."),
        buttons=paging(actions.MATCHES_PAGE, found.page, found.more, by_date=True),
    )


def archive_screen(archive: Archive) -> Screen:
    lines = [
        words.dotted(
            f"**{title(season)}**",
            say("ended {time}", time=moment(season.ends_at, "d")),
            f"🏆 {_names(winners)}" if winners else say("no champion"),
        )
        for season, winners in archive.seasons
    ]
    return Screen(
        title=say("Past seasons"),
        lines=lines or [say("No season has ended yet.")],
        footer=say("Pick one in /season standings to see everyone's place."),
        buttons=paging(actions.ARCHIVE_PAGE, archive.page, archive.more, by_date=True),
    )


def title(season: Season) -> str:
    return words.opening(say(season.name))


def _how_to_play(season: Season) -> str:
    return say(HOW_TO_ENTER) if season.is_league else say(HOW_TO_PLAY)


def _dates(season: Season) -> str:
    return say(
        "From {start} to {end}.",
        start=moment(season.starts_at, "f"),
        end=moment(season.ends_at, "f"),
    )


def _scoring(season: Season) -> Section:
    most, least, meetings = season.rules
    if season.is_league:
        daily = say(
            "Each day's showdown gives 0 to 100 points: the share of entries that yours beats."
        )
        best = words.spaced(
            say("Your best {most:,} days are added up.", most=most), say(LEAGUE_TIE_BREAK)
        )
        return Section(say("Scoring"), [daily, best if most > 1 else say("Your best day counts.")])
    lines = [
        say("A match gives 0 points for last and 100 for first. The best average wins."),
        say_plural(
            "Your first {n:,} match counts, at most {meetings} against the same person. You need "
            "{least} to be ranked.",
            "Your first {n:,} matches count, at most {meetings} against the same person. You need "
            "{least} to be ranked.",
            most,
            meetings=meetings,
            least=least,
        ),
        say(TIE_BREAK),
    ]
    return Section(say("Scoring"), lines)


def _names(winners: list[Standing]) -> str:
    return words.winners([each.name for each in winners])


def _figure(season: Season, each: Standing) -> str:
    return words.points(each.mean) if season.is_league else f"{figure(each.mean, '.2f')}"


def line(season: Season, each: Standing) -> str:
    score, days, matches = (
        _figure(season, each),
        words.days(each.counted),
        words.matches(each.counted),
    )
    result = (
        say("**{score}** in {days}", score=score, days=days)
        if season.is_league
        else say("**{score}** over {matches}", score=score, matches=matches)
    )
    return words.dotted(f"{words.rank(each.place or 0)} {words.plain(each.name, 24)}", result)


def own_line(season: Season, mine: Standing | None) -> str:
    if mine and mine.place:
        extra = mine.played - mine.counted
        spare = say_plural("({n:,} more did not count)", "({n:,} more did not count)", extra)
        return words.spaced(line(season, mine), spare * bool(extra))
    played, needed = mine.counted if mine else 0, words.matches(season.rules.least_matches)
    unranked = (
        say("No day of yours has counted.")
        if season.is_league
        else say("Unranked, with {played} of the {needed} needed.", played=played, needed=needed)
    )
    return words.spaced(unranked, _how_to_play(season) * (season.closed_at is None))


def _skill(skill: Skill) -> str:
    rating = skill.rating
    figures = say(
        "**{mu:.1f}** ± {sigma:.1f} in {matches}",
        mu=rating.mu,
        sigma=rating.sigma,
        matches=words.matches(skill.played),
    )
    return words.dotted(
        say(stored_game(skill.game).title),
        words.spaced(figures, say("(provisional)") * rating.provisional),
    )


def match_line(match: PastMatch) -> str:
    if match.voided:
        standing = say("void")
    elif match.season_number is None:
        standing = say("outside a season")
    else:
        number = match.season_number
        standing = (
            say("season {number}", number=number)
            if match.counted
            else say("season {number}, not counted", number=number)
        )
    chips = say("left") if match.net is None else words.signed(match.net)
    game, result = (
        say(stored_game(match.game).title),
        say("**{points:.0f}** points ({chips})", points=match.points, chips=chips),
    )
    return words.dotted(
        say("Match `{number}`", number=match.id), game, result, standing, moment(match.ended_at)
    )


def _pages(season: Season) -> Callable[[int], str]:
    if season.is_league:
        return partial(actions.LEAGUE_PAGE, season.guild_id, season.id)
    return partial(actions.STANDINGS_PAGE, season.number)


def _to_standings(season: Season) -> list[list[Button]]:
    is_running = season.is_league and season.closed_at is None
    enter = [Button(say("Today's showdown"), actions.SHOWDOWN(), "success")] * is_running
    return [[*enter, Button(say("Standings"), _pages(season)(0))]]
