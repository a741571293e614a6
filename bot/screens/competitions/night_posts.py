"""What a night posts after each round, and its podium."""

from dataclasses import replace
from functools import partial

from bot.screens.competitions import knockouts, standings
from bot.screens.competitions.nights import (
    TIE_BREAK,
    download_button,
    join_button,
    link_to,
    picture_of,
    title,
)
from bot.screens.core import actions, words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Button, Picture, Screen, Section, Tone, paging
from bot.screens.pictures.podium import podium_picture
from bot.services.competitions.scoreboards import Recap, RoundResult, Scoreboard
from bot.services.core.paging import nearest_page
from bot.services.nights.recaps import BestRound
from bot.services.party.progress import Standing
from engine.game import ONE_TABLE
from engine.outside import stored_game
from engine.phrases import phrase

PLACES_A_PAGE = 25
_SHARED = phrase(
    "They were level in every round, so they share the night. Level players split the points "
    "for their places."
)


def round_screen(result: RoundResult) -> Screen:
    board, number, progress, names = result
    if draw := board.draw:
        return Screen(
            title=say(
                "{title} · after the {stage}",
                title=title(board),
                stage=words.stage(number, draw.bracket.rounds),
            ),
            sections=[knockouts.matches(draw, each) for each in (number, number + 1)],
            buttons=[[link_to(board)]],
        )
    field, games = progress.in_the_round, board.night.games
    best = [each for each in field if each.net == field[0].net]
    lines = [say("Round {number} scores nothing.", number=number)]
    if best:
        winners, chips = (
            words.winners([names[each.member_id] for each in best]),
            words.signed(best[0].net or 0),
        )
        lines = [
            say(
                "🏆 Round {number} to **{winners}** on {chips}.",
                number=number,
                winners=winners,
                chips=chips,
            )
        ]
        if _has_climbed(best):
            moved = words.moved(best[0].place_before, best[0].place)
            lines = [
                say(
                    "🏆 Round {number} to **{winners}** on {chips}, {moved}.",
                    number=number,
                    winners=winners,
                    chips=chips,
                    moved=moved,
                )
            ]
        others = [each for each in progress.standings if each not in best and each.place_before]
        climber = max(others, key=lambda each: (each.place_before or 0) - each.place, default=None)
        if climber and _has_climbed([climber]):
            moved = words.moved(climber.place_before, climber.place)
            lines.append(
                say(
                    "📈 {name} is {moved}.", name=words.plain(names[climber.member_id]), moved=moved
                )
            )
        lines.append(_lead(result))
    if number + 1 == len(games):
        lines += _at_stake(result)
    up_next = (
        say("The final") if number + 1 == len(games) else say("Round {number}", number=number + 1)
    )
    return Screen(
        title=say(
            "{title} · after round {number} of {count}",
            title=title(board),
            number=number,
            count=len(games),
        ),
        lines=lines if best else [*lines, *words.corrected(board.night.corrected_at)],
        sections=[Section(f"{up_next}: {say(games[number].title)}", [say(games[number].pitch)])],
        buttons=[[join_button(board, say("Join")), link_to(board)]],
    )


def _has_climbed(who: list[Standing]) -> bool:
    return len(who) == 1 and who[0].place < (who[0].place_before or 0)


def _lead(result: RoundResult) -> str:
    field = result.progress.standings
    top = max(each.points for each in field)
    leaders = [result.names[each.member_id] for each in field if each.points == top]
    return say_plural(
        "👑 {names} leads on {points:,.0f} points.",
        "👑 {names} lead on {points:,.0f} points.",
        len(leaders),
        names=words.winners(leaders),
        points=top,
    )


def _at_stake(result: RoundResult) -> list[str]:
    weight = result.board.night.weight_of(result.number + 1)
    lines = [say("**The last round counts double.**")] if weight > 1 else []
    if able := [result.names[each] for each in result.progress.can_win(100 * weight)]:
        lines.append(say("Can still win: {names}.", names=words.winners(able, ONE_TABLE)))
    return lines


def _title_settled(board: Scoreboard, winners: list[str]) -> list[str]:
    if board.holder is None:
        return []
    holders = list(board.holder.winners.values())
    if set(holders) == set(winners):
        return [say("👑 The title is defended.")]
    return [say("👑 The title passes from {names}.", names=words.winners(holders))] * set(
        holders
    ).isdisjoint(winners)


def places_screen(recap: Recap, page: int) -> Screen:
    """For a night with more players than its recap has room for."""
    page, pages = nearest_page(page, len(recap.board.standings), PLACES_A_PAGE)
    to_page = partial(actions.NIGHT_PLACES, recap.board.night.id)
    return Screen(
        title=title(recap.board),
        lines=_places(recap, page),
        footer=words.page_of(page, pages),
        buttons=paging(to_page, page, page + 1 < pages),
    )


def _places(recap: Recap, page: int) -> list[str]:
    """Each player's deed has a line of its own, since a phone would break it anywhere."""
    board, entries = recap.board, []
    for each in board.standings[page * PLACES_A_PAGE :][:PLACES_A_PAGE]:
        place = words.dotted(
            f"{words.rank(each.place or 0)} **{words.plain(each.name, 20)}**",
            "" if board.draw else say("{points:,.0f} points", points=each.points),
        )
        deed = _deed(recap.best_rounds.get(each.member_id), in_a_bracket=bool(board.draw))
        entries.append(f"{place}\n↳ {deed}" if deed else place)
    return entries


def _deed(best: BestRound | None, in_a_bracket: bool) -> str:
    if best is None:
        return ""
    game = say(stored_game(best.game).title)
    if best.net is None:
        return say("sat down to {game}", game=game)
    if in_a_bracket:
        return say("made {chips} at {game}", chips=words.signed(best.net), game=game)
    if best.place == 1:
        return say("came top at {game}", game=game)
    return say("came {place} at {game}", place=words.ordinal(best.place), game=game)


def _everyone(recap: Recap) -> list[Section]:
    if not recap.board.standings:
        return []
    count = len(recap.board.standings)
    lines = _places(recap, 0) + words.and_more(max(0, count - PLACES_A_PAGE))
    sections = [Section(words.players(count), lines)]
    if best := recap.moment:
        where = f"**{words.plain(best.hero, 20)}**", say(stored_game(best.game).title)
        sections.append(Section(say("⭐ Best moment"), [say(best.headline), words.dotted(*where)]))
    return sections


def _what_next(board: Scoreboard) -> list[list[Button]]:
    night_id = board.night.id
    again = Button(say("Another night"), actions.NIGHT_AGAIN(night_id, 0), "success")
    next_week = Button(say("Same time next week"), actions.NIGHT_AGAIN(night_id, 1), "primary")
    rest = [link_to(board), download_button(board)]
    if len(board.standings) > PLACES_A_PAGE:
        rest.insert(0, Button(say("More places"), actions.NIGHT_PLACES(night_id, 1)))
    return [[again, next_week], rest]


def podium_screen(recap: Recap) -> Screen:
    board = recap.board
    top = [each for each in board.standings if each.place and each.place <= 3]
    corrected = words.corrected(board.night.corrected_at)
    rounds = words.rounds(board.rounds_scored)
    screen = Screen(
        title=say("{title} is over", title=title(board)),
        sections=_everyone(recap),
        buttons=_what_next(board),
        tone=Tone.OVER,
    )
    if draw := board.draw:
        lines = knockouts.outcome(draw)
        if board.season:
            lines.insert(0, say("The final of {season}", season=standings.name(board.season)))
        elif draw.champion:
            lines += _title_settled(board, [draw.names[draw.champion][0]])
        return replace(screen, lines=lines + corrected, picture=picture_of(board), tone=Tone.GOOD)
    if not top:
        nobody = say("Nobody scored in {rounds}, so there is no winner.", rounds=rounds)
        if not board.rounds_scored:
            nobody = say("Nobody scored, since no round counted.")
        return replace(screen, lines=[nobody, *corrected])
    first = [each.name for each in top if each.place == 1]
    values = {"names": words.winners(first), "rounds": rounds}
    is_level = any(each.place != 1 and each.points == top[0].points for each in top)
    places = [
        (each.place or 0, each.name, say("{points:,.0f} points", points=each.points), each.username)
        for each in top
    ]
    return replace(
        screen,
        lines=[
            say_plural(
                "🏆 **{names}** won on the tie-break, after {rounds}.",
                "🏆 **{names}** won on the tie-break, after {rounds}.",
                len(first),
                **values,
            )
            if is_level
            else say_plural(
                "🏆 **{names}** won on points, after {rounds}.",
                "🏆 **{names}** won on points, after {rounds}.",
                len(first),
                **values,
            ),
            *([say(_SHARED)] if len(first) > 1 else []),
            *_title_settled(board, first),
            *corrected,
        ],
        footer=say(TIE_BREAK) * is_level,
        illustration=Picture.of(podium_picture, title(board), places),
        tone=Tone.GOOD,
    )
