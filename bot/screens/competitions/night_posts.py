"""What a night posts after each round, and its podium."""

from dataclasses import replace

from bot.screens.competitions import knockouts, standings
from bot.screens.competitions.nights import (
    TIE_BREAK,
    download_button,
    entrant_line,
    join_button,
    link_to,
    picture_of,
    title,
)
from bot.screens.core import words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Picture, Screen, Section, Tone
from bot.screens.pictures.podium import podium_picture
from bot.services.competitions.scoreboards import RoundResult, Scoreboard
from bot.services.party.progress import Standing

MOST_ON_THE_PODIUM = 6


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
        lines.append(_lead(result, is_before_the_final=number + 1 == len(games)))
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


def _lead(result: RoundResult, is_before_the_final: bool) -> str:
    field = result.progress.standings
    top = max(each.points for each in field)
    leaders = [result.names[each.member_id] for each in field if each.points == top]
    lead = say_plural(
        "👑 {names} leads on {points:,.0f} points.",
        "👑 {names} lead on {points:,.0f} points.",
        len(leaders),
        names=words.winners(leaders),
        points=top,
    )
    able = sum(each.is_present and each.points + 100 > top for each in field)
    return words.spaced(
        lead, say("{able} players can still win.", able=able) * (is_before_the_final and able > 1)
    )


def _title_settled(board: Scoreboard, winners: list[str]) -> list[str]:
    if board.holder is None:
        return []
    holders = list(board.holder.winners.values())
    if set(holders) == set(winners):
        return [say("👑 The title is defended.")]
    return [say("👑 The title passes from {names}.", names=words.winners(holders))] * set(
        holders
    ).isdisjoint(winners)


def podium_screen(board: Scoreboard) -> Screen:
    top = [each for each in board.standings if each.place and each.place <= 3]
    corrected = words.corrected(board.night.corrected_at)
    rounds = words.rounds(board.rounds_scored)
    buttons = [[link_to(board), download_button(board)]]
    screen = Screen(
        title=say("{title} is over", title=title(board)), buttons=buttons, tone=Tone.OVER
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
            *_title_settled(board, first),
            *(entrant_line(board, each) for each in top[:MOST_ON_THE_PODIUM]),
            *corrected,
        ],
        footer=say(TIE_BREAK) * is_level,
        illustration=Picture.of(podium_picture, title(board), places),
        tone=Tone.GOOD,
    )
