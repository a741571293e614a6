"""A season's announcements, and what a moderator sees in setting one up or ending it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from bot.screens.competitions import standings
from bot.screens.core import actions, words
from bot.screens.core.language import SPOKEN, say
from bot.screens.core.screen import Button, Field, Form, Picture, Screen, Section, Tone
from bot.screens.pictures.podium import podium_picture
from bot.services.competitions.archive import SeasonPage
from bot.services.competitions.champions import Decided
from bot.services.competitions.finals import USUAL_FINALISTS
from bot.services.records.leaderboards import Tab
from bot.services.seasons.calendar import Length, Season, Terms


def opening_screen(found: SeasonPage | None) -> Screen:
    if found is None:
        return Screen(note=say("This season was called off before it began."))
    season = found.board.season
    enter = [say(standings.HOW_TO_SCORE)]
    return Screen(
        title=standings.title(season),
        lines=_terms(found),
        sections=[Section(say("How to play"), enter), standings.scoring(season)],
        buttons=[[Button(say("Today's puzzle"), actions.DAILY(), "success"), _to_table(season)]],
    )


def _terms(found: SeasonPage) -> list[str]:
    season = found.board.season
    recurs = {
        Length.weekly: [say("It is weekly: the next one starts by itself.")],
        Length.monthly: [say("It is monthly: the next one starts by itself.")],
    }.get(season.terms.length, [])
    decided = standings.state(found.title) or [say("Whoever tops the table is the champion.")]
    return [standings.dates(season), *decided, *standings.stakes(season), *recurs]


def closing_screen(found: SeasonPage) -> Screen:
    board, won, season = found.board, found.title, found.board.season
    stakes = standings.stakes(season) if board.entries else []
    screen = Screen(
        title=say("{title}: on to the final", title=standings.title(season))
        if won.decided == Decided.NOT_YET
        else say("{title} is over", title=standings.title(season)),
        lines=[
            *standings.state(won),
            *stakes,
            standings.dates(season),
            *words.corrected(season.corrected_at),
        ],
        tone=Tone.OVER,
    )
    if not board.entries:
        return screen
    lines = [standings.line(season, each) for each in board.entries]
    heading = words.dotted(standings.heading(season), words.players(board.ranked))
    screen = replace(
        screen,
        sections=[Section(heading, lines)],
        buttons=[[_to_table(season)]],
        tone=Tone.GOOD,
    )
    if won.decided in (Decided.NOT_YET, Decided.BY_THE_FINAL):  # The leader is no champion.
        return screen
    podium = [
        (each.place, each.name, standings.score(season, each), each.username)
        for each in board.entries
        if each.place and each.place <= 3
    ]
    first = board.entries[0]
    is_level = any(each.place != 1 and each.points == first.points for each in board.entries)
    return replace(
        screen,
        footer=say("Ties go to whoever played more.") if is_level else "",
        picture=Picture.of(podium_picture, standings.caption(season), podium),
    )


def started_screen(found: SeasonPage) -> Screen:
    season, terms = found.board.season, found.board.season.terms
    lines, buttons = _terms(found), []
    if found.board.ranked:
        lines.append(say("Points so far are kept. For a fresh table, give `starts` too."))
    if (terms.prize or terms.role_id) and found.title.final_at is None:
        advice = say(
            "💡 A script can play the daily for someone. For a prize or a role, a live final "
            "makes the leaders play in person."
        )
        lines += ["", advice]
        buttons = [[Button(say("Add a final"), actions.OPEN_FINAL_FORM(season.id), "primary")]]
    return Screen(
        title=standings.title(season),
        note=say("It is set, and I am announcing it here."),
        lines=lines,
        buttons=buttons,
        tone=Tone.GOOD,
    )


def set_up_form(season: Season, roles: Sequence[tuple[int, str]]) -> Form:
    """`roles` are those that the moderator may offer."""
    terms = season.terms
    lengths = [(Length.monthly.value, say("Monthly")), (Length.weekly.value, say("Weekly"))]
    fields = [
        Field("name", say("Name"), say("Such as Friday Cup"), terms.name or ""),
        Field(
            "prize",
            say("Prize"),
            say("Entry must be free"),
            terms.prize or "",
        ),
        _final_field(terms),
    ]
    if terms.length != Length.custom:
        fields.append(Field("length", say("Length"), "", terms.length, True, lengths))
    if roles:
        choices = [(str(role_id), words.bare(name)) for role_id, name in roles]
        fields.append(
            Field("role", say("The champion's role"), "", str(terms.role_id), False, choices)
        )
    return Form(say("Set up the season"), actions.SET_UP_SEASON(season.id), fields)


def final_form(season_id: int) -> Form:
    when = _final_field(Terms())._replace(value=say("sat 8pm"), required=True)
    finalists = Field("finalists", say("How many finalists"), "", str(USUAL_FINALISTS), True)
    return Form(say("Add a final"), actions.SET_UP_SEASON(season_id), [when, finalists])


def _final_field(terms: Terms) -> Field:
    from babel.dates import format_date

    usual = ""
    if terms.final_time:
        at = datetime.fromisoformat(terms.final_time)
        usual = f"{format_date(at, 'EEEE', SPOKEN.get().locale)} {at:%H:%M} {terms.final_zone}"
    return Field("final", say("A live final: its weekday and time"), say("sat 8pm"), usual)


def confirm_end_screen(unclosed: Sequence[Season]) -> Screen:
    running, *planned = unclosed
    lines = [
        say(
            "End {season} now? Its standings become final, and a plain monthly season follows it.",
            season=standings.name(running),
        )
    ]
    if running.terms.final_time or running.final_id:
        lines.append(say("Its final is still played."))
    buttons = [Button(say("End the season"), actions.END_SEASON(running.id), "danger")]
    for each in planned:
        lines.append(
            say("You can also call off {season}, which is planned.", season=standings.name(each))
        )
        buttons.append(Button(say("Call off the planned one"), actions.END_SEASON(each.id)))
    return Screen(note=words.spaced(*lines), buttons=[buttons])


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


def _to_table(season: Season) -> Button:
    return table_button(say("Standings"), season.guild_id, season.number)


def table_button(label: str, guild_id: int, number: int = 0) -> Button:
    return Button(label, actions.BOARD(guild_id, Tab.SEASON, "all", "all", number, 0, "link"))
