"""Seasons: their announcements, standings and archive, and a member's own matches."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Picture, Screen, Section, Tone, paging
from bot.screens.pictures.podium import podium_picture
from bot.services.core.transaction import moment
from bot.services.seasons.boards import Archive, MatchList, PastMatch, Profile, SeasonBoard
from bot.services.seasons.calendar import Season
from bot.services.seasons.ratings import Skill
from bot.services.seasons.standings import Standing
from engine.outside import stored_game

COLUMNS = "guild season starts ends final rank player name points counted played"
TIE_BREAK = "Ties go to more counted matches, then to whoever got there first."
HOW_TO_PLAY = "Play with `/season queue`, or at a ranked game night."
LEAGUE_TIE_BREAK = "Ties go to more days played."
HOW_TO_ENTER = "Enter with `/showdown`: it takes a minute, at any time of the day."


def opening_screen(board: SeasonBoard | None) -> Screen:
    if board is None:
        return Screen(note="This season was called off before it began.")
    season = board.season
    lines = [_dates(season), _how_to_play(season)]
    if season.role_id:
        lines.append(f"The champion gets <@&{season.role_id}>.")
    if season.rolls_on:
        lines.append(f"It is {season.length}: the next one starts by itself.")
    return Screen(
        title=f"Season {season.number}",
        lines=lines,
        sections=[_scoring(season)],
        buttons=_to_standings(season),
    )


def closing_screen(board: SeasonBoard) -> Screen:
    season = board.season
    screen = Screen(title=f"{title(season)} is over", lines=[_dates(season)], tone=Tone.OVER)
    if season.is_league and not board.entries:
        return replace(screen, lines=[*screen.lines, "No day counted, so there is no champion."])
    if not board.entries:
        needed = _matches(season.rules.least_matches)
        return replace(screen, lines=[*screen.lines, f"Nobody had the {needed} to be ranked."])
    podium = [
        (each.place, each.name, _figure(season, each), each.username)
        for each in board.entries
        if each.place and each.place <= 3
    ]
    winners = [each for each in board.entries if each.place == 1]
    is_level = any(each.place != 1 and each.mean == winners[0].mean for each in board.entries)
    best = "the most points" if season.is_league else "the best average"
    how = " on the tie-break" if is_level else f", with {best}"
    lines = [line(season, each) for each in board.entries]
    return replace(
        screen,
        lines=[f"🏆 **{_names(winners)}** won{how}.", *screen.lines],
        sections=[Section(f"Final standings: {board.ranked:,} ranked", lines)],
        footer=LEAGUE_TIE_BREAK if season.is_league else TIE_BREAK,
        buttons=_to_standings(season),
        tone=Tone.GOOD,
        picture=Picture.of(podium_picture, title(season), podium),
    )


def started(season: Season) -> str:
    advice = (
        "To settle a prize live, plan a final with `/night start finalists:4`."
        if season.is_league
        else "It is a ladder, which suits friends. For a prize, use `format:league`: a ladder "
        "needs people online together, and spare accounts can rig it."
    )
    return f"{title(season)} is set, and I am announcing it here.\n{_dates(season)}\n{advice}"


def confirm_end_screen(season: Season) -> Screen:
    return Screen(
        note=f"End season {season.number} now? Its standings become final, and no other season "
        "starts until a moderator starts one.",
        buttons=[[Button("End the season", actions.END_SEASON(season.id), "danger")]],
    )


ENDED = Screen(note="The season has ended.")


def role_refused_screen(role_id: int, *, deleted: bool) -> Screen:
    if deleted:
        return Screen(note="The champion's role has been deleted, so I could not give it.")
    return Screen(
        note=f"I could not pass <@&{role_id}> to the champion. I need Manage Roles, and my own "
        "role must be above it. A moderator can give it by hand this time."
    )


def standings_screen(board: SeasonBoard) -> Screen:
    season = board.season
    heading = "Standings" if season.closed_at is None else "Final standings"
    reader = board.mine and board.mine.member_id
    rows = [words.own_row(line(season, each), each.member_id == reader) for each in board.entries]
    own = "A moderator has disqualified you." if board.is_struck else own_line(season, board.mine)
    lines, buttons = (
        [_dates(season)],
        paging(_pages(season), board.page, board.page + 1 < board.pages),
    )
    if board.before:
        last, winners = board.before
        lines += [f"👑 Champion of {last.name}: **{_names(winners)}**"] * bool(winners)
        buttons.append([Button("The league before", _pages(last)(0))])
    return Screen(
        title=title(season),
        lines=lines,
        sections=[
            Section(heading, rows or ["Nobody is ranked."]),
            Section("Your rank", [own]),
            _scoring(season),
        ],
        footer=words.page_of(board.page, board.pages),
        buttons=buttons,
    )


def profile_screen(profile: Profile) -> Screen:
    season, sections = profile.season, []
    if season:
        sections.append(Section(f"Season {season.number}", [own_line(season, profile.standing)]))
    skills = [*map(_skill, profile.skills)] or ["None until your first ranked match."]
    return Screen(
        title="Your ranked play",
        sections=[*sections, Section("Skill ratings", skills)],
        footer="Ratings start at 25, and ± is how unsure they are. They carry over from season to "
        "season, and do not decide one.",
        buttons=[[Button("My matches", actions.MATCHES_PAGE(0))]],
    )


def matches_screen(found: MatchList) -> Screen:
    return Screen(
        title="Your ranked matches",
        lines=[*map(match_line, found.matches)] or [f"None yet. {HOW_TO_PLAY}"],
        footer="A season counts only your first matches, and only so many against one person.",
        buttons=paging(actions.MATCHES_PAGE, found.page, found.more, by_date=True),
    )


def archive_screen(archive: Archive) -> Screen:
    lines = [
        f"**{title(season)}** · ended {moment(season.ends_at, 'd')} · "
        + (f"🏆 {_names(winners)}" if winners else "no champion")
        for season, winners in archive.seasons
    ]
    return Screen(
        title="Past seasons",
        lines=lines or ["No season has ended yet."],
        footer="Pick one in /season standings to see everyone's place.",
        buttons=paging(actions.ARCHIVE_PAGE, archive.page, archive.more, by_date=True),
    )


def title(season: Season) -> str:
    return words.opening(season.name)


def _how_to_play(season: Season) -> str:
    return HOW_TO_ENTER if season.is_league else HOW_TO_PLAY


def _dates(season: Season) -> str:
    return f"From {moment(season.starts_at, 'f')} to {moment(season.ends_at, 'f')}."


def _scoring(season: Season) -> Section:
    most, least, meetings = season.rules
    if season.is_league:
        daily = "Each day's showdown gives 0 to 100 points: the share of entries that yours beats."
        best = f"Your best {words.counted(most, 'day')} are added up. {LEAGUE_TIE_BREAK}"
        return Section("Scoring", [daily, best if most > 1 else "Your best day counts."])
    lines = [
        "A match gives 0 points for last and 100 for first. The best average wins.",
        f"Your first {_matches(most)} count, at most {meetings} against the same person. "
        f"You need {least} to be ranked.",
        TIE_BREAK,
    ]
    return Section("Scoring", lines)


def _matches(number: int) -> str:
    return words.counted(number, "match")


def _names(winners: list[Standing]) -> str:
    return words.winners([each.name for each in winners])


def _figure(season: Season, each: Standing) -> str:
    return words.points(each.mean) if season.is_league else f"{each.mean:.2f}"


def line(season: Season, each: Standing) -> str:
    span = (
        f"in {words.counted(each.counted, 'day')}"
        if season.is_league
        else f"over {_matches(each.counted)}"
    )
    name = words.plain(each.name, 24)
    return f"{words.rank(each.place or 0)} {name} · **{_figure(season, each)}** {span}"


def own_line(season: Season, mine: Standing | None) -> str:
    if mine and mine.place:
        extra = mine.played - mine.counted
        return line(season, mine) + (f" ({extra:,} more did not count)" if extra else "")
    so_far = f"{mine.counted if mine else 0} of the {_matches(season.rules.least_matches)} needed"
    unranked = "No day of yours has counted." if season.is_league else f"Unranked, with {so_far}."
    return unranked + f" {_how_to_play(season)}" * (season.closed_at is None)


def _skill(skill: Skill) -> str:
    rating = skill.rating
    return (
        f"{stored_game(skill.game).title} · **{rating.mu:.1f}** ± {rating.sigma:.1f} in "
        f"{_matches(skill.played)}" + " (provisional)" * rating.provisional
    )


def match_line(match: PastMatch) -> str:
    if match.voided:
        standing = "void"
    elif match.season_number is None:
        standing = "outside a season"
    else:
        standing = f"season {match.season_number}" + ", not counted" * (not match.counted)
    chips = "left" if match.net is None else words.signed(match.net)
    return (
        f"Match `{match.id}` · {stored_game(match.game).title} · **{match.points:.0f}** points "
        f"({chips}) · {standing} · {moment(match.ended_at)}"
    )


def _pages(season: Season) -> Callable[[int], str]:
    if season.is_league:
        return partial(actions.LEAGUE_PAGE, season.guild_id, season.id)
    return partial(actions.STANDINGS_PAGE, season.number)


def _to_standings(season: Season) -> list[list[Button]]:
    is_running = season.is_league and season.closed_at is None
    enter = [Button("Today's showdown", actions.SHOWDOWN(), "success")] * is_running
    return [[*enter, Button("Standings", _pages(season)(0))]]
