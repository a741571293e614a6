"""A season's name, its table, and who has its title."""

from bot.screens.core import words
from bot.screens.core.language import figure, say, say_plural
from bot.screens.core.screen import Screen, Section
from bot.services.competitions.archive import Archive, SeasonPage
from bot.services.competitions.champions import Decided, Title
from bot.services.core.transaction import moment
from bot.services.seasons.calendar import Season
from bot.services.seasons.standings import Standing
from engine.phrases import phrase
from engine.scoring import NIGHT_IN_DAYS

COLUMNS = "guild season starts ends final rank player name points counted played champion"
HOW_TO_SCORE = phrase("Enter with `/daily`: it takes a minute, at any time of the day.")


def name(season: Season) -> str:
    """As it stands in a sentence."""
    return _named(season, words.plain(season.terms.name or "", 40))


def title(season: Season) -> str:
    return words.opening(name(season))


def caption(season: Season) -> str:
    """For a picture or a list of choices, where nothing is Markdown."""
    return words.opening(_named(season, words.bare(season.terms.name or "", 40)))


def _named(season: Season, given: str) -> str:
    return f"{given} ({say(season.label)})" if season.terms.name else say(season.label)


def dates(season: Season) -> str:
    start, end = moment(season.starts_at, "f"), moment(season.ends_at, "f")
    return say("From {start} to {end}.", start=start, end=end)


def stakes(season: Season) -> list[str]:
    terms, lines = season.terms, []
    if terms.prize:
        lines.append(say("🎁 Prize: {prize}", prize=words.plain(terms.prize, 200)))
    if terms.role_id:
        lines.append(say("The champion gets <@&{role_id}>.", role_id=terms.role_id))
    return lines


def state(won: Title) -> list[str]:
    """Who the champion is, or how that will be settled."""
    if won.decided != Decided.NOT_YET:
        return [verdict(won)]
    if won.final_at is None:
        return []
    at, finalists = moment(won.final_at, "F"), won.season.terms.finalists
    if finalists is None:
        return [say("⚔️ A live final decides the champion, on {time}.", time=at)]
    return [
        say(
            "⚔️ The top {finalists} play a live final on {time}. Its winner is the champion.",
            finalists=finalists,
            time=at,
        )
    ]


def verdict(won: Title) -> str:
    if not won.champions:
        return say("Nobody was ranked, so there is no champion.")
    names, count = champions(won), len(won.champions)
    if won.decided == Decided.BY_THE_FINAL:
        return say("🏆 **{names}** is the champion, from the final.", names=names)
    on_top = say_plural(
        "🏆 **{names}** won, at the top of the table.",
        "🏆 **{names}** won, at the top of the table.",
        count,
        names=names,
    )
    if won.decided == Decided.WITHOUT_THE_FINAL:
        return words.spaced(on_top, say("The final gave no result."))
    return on_top


def champions(won: Title) -> str:
    return words.winners([each.name for each in won.champions])


def scoring(season: Season) -> Section:
    if season.ladder_rules:
        line = say(
            "This was a ladder, ranked by average points over each member's first {most} matches.",
            most=season.best_days,
        )
        return Section(say("Scoring"), [line])
    days = say_plural(
        "Each day's puzzle gives up to 100 points, and your best day counts.",
        "Each day's puzzle gives up to 100 points, and your best {n:,} days count.",
        season.best_days,
    )
    nights = say(
        "Each ranked night gives up to {most}, and your best two thirds of them count.",
        most=100 * NIGHT_IN_DAYS,
    )
    return Section(say("Scoring"), [days, nights, say("Ties go to whoever played more.")])


def score(season: Season, each: Standing) -> str:
    return figure(each.points, ".2f") if season.ladder_rules else words.points(each.points)


def line(season: Season, each: Standing) -> str:
    days = each.played - each.nights
    played = [words.days(days) if days else "", words.nights(each.nights) if each.nights else ""]
    return words.dotted(
        f"{words.rank(each.place or 0)} {words.plain(each.name, 24)}",
        f"**{score(season, each)}**",
        words.matches(each.counted) if season.ladder_rules else ", ".join(filter(None, played)),
    )


def own_line(season: Season, mine: Standing | None) -> str:
    if mine and mine.place:
        return line(season, mine)
    if season.closed_at is not None:
        return say("You had no place in it.")
    return words.spaced(say("No points yet."), say(HOW_TO_SCORE))


def heading(season: Season) -> str:
    if season.closed_at is None:
        return say("Standings")
    return say("The table before the final") if season.final_id else say("Final standings")


def table_screen(found: SeasonPage, own_heading: str, is_shared: bool) -> Screen:
    """Without its buttons, which are the board's."""
    board, won, last, planned = found
    season, reader = board.season, None if is_shared else board.mine and board.mine.member_id
    rows = [words.own_row(line(season, each), each.member_id == reader) for each in board.entries]
    own = own_line(season, board.mine)
    if board.is_struck and not is_shared:
        own = say("A moderator has disqualified you.")
    lines = [dates(season), *stakes(season), *state(won)]
    if last and last.champions:
        holder = champions(last)
        lines.append(
            say("👑 Champion of {season}: **{names}**", season=name(last.season), names=holder)
        )
    if planned:
        at = moment(planned.starts_at, "D")
        lines.append(say("Next: {season}, from {time}.", season=name(planned), time=at))
    return Screen(
        title=title(season),
        lines=lines,
        sections=[
            Section(heading(season), rows or [say("Nobody is ranked.")]),
            Section(own_heading, [own]),
            scoring(season),
        ],
        footer=words.page_of(board.page, board.pages),
    )


def archive_screen(archive: Archive) -> Screen:
    def outcome(won: Title) -> str:
        if won.decided == Decided.NOT_YET:
            return say("final to come")
        return f"🏆 {champions(won)}" if won.champions else say("no champion")

    lines = [
        words.dotted(
            f"`{each.season.number}` **{title(each.season)}**",
            moment(each.season.ends_at, "d"),
            outcome(each),
        )
        for each in archive.titles
    ]
    return Screen(
        title=say("Past seasons"),
        lines=lines or [say("No season has ended yet.")],
        footer=say("Press a season's number for its whole table.") if lines else "",
    )
