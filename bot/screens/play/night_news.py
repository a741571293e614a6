"""How the night stands, for a player whose own table has ended."""

from bot.screens.core import actions, words
from bot.screens.core.language import say, say_as
from bot.screens.core.screen import Button, Section, link
from bot.services.party.progress import Progress, Standing
from bot.services.play.tables import Sitter
from bot.services.views.rounds import LEADERS, Contest
from engine.formats.points import LAST_ROUND_WEIGHT


def sections(contest: Contest, sitter: Sitter) -> list[Section]:
    progress, member_id = contest.progress, sitter.member_id
    if contest.night_id is None or not (progress or contest.is_open):
        return []
    if contest.bracket_rounds:
        return [_in_a_knockout(contest, contest.bracket_rounds, member_id)]
    if progress is None:
        return [
            Section(
                say("Round {number} so far", number=contest.round),
                [say("The standings come in a moment.")],
            )
        ]
    if contest.is_open:
        lines = [_others(progress), *_leaders(contest, progress, member_id)]
        return [Section(say("Round {number} so far", number=contest.round), lines)]
    over = say("Round {number} is over", number=contest.round)
    lines = _result(contest, progress, member_id)
    if contest.next_is_double:
        can_win = member_id in progress.can_win(100 * LAST_ROUND_WEIGHT)
        lines.append(
            say("The last round counts double, and you can still win.")
            if can_win
            else say("The last round counts double. First place is out of reach, so play spoiler.")
        )
    elif progress.champions and not contest.has_next_round:
        names = [contest.names[each] for each in progress.champions]
        place = next((each.place for each in _own(progress, sitter)), None)
        night = Section(say("The night is over"), words.night_outcome(names, place))
        return [Section(over, lines[:1]), night] if lines else [night]
    if _must_check_in(contest, sitter):
        lines.append(say("Press **Check in** to play on."))
    elif contest.has_next_round and any(each.is_checked_in for each in _own(progress, sitter)):
        lines.append(say("You are in the next round."))
    return [Section(over, lines or [say("It scores nothing.")])]


def _in_a_knockout(contest: Contest, rounds: int, reader: int) -> Section:
    if contest.is_open:
        line = (
            _others(contest.progress) if contest.progress else say("The result comes in a moment.")
        )
    elif not contest.through:
        line = say("It is level, so a tie-break follows.")
    elif reader not in contest.through:
        line = say("You are out. Thanks for playing.")
    elif contest.has_next_round:
        line = say(
            "✅ You are through to the {stage}.", stage=words.stage(contest.round + 1, rounds)
        )
    else:
        line = say("🏆 You are the champion.")
    return Section(say("The {stage}", stage=words.stage(contest.round, rounds)), [line])


def check_in(contest: Contest | None, sitter: Sitter) -> list[Button]:
    """The ways from a closed table back to its night: to play on, and to watch."""
    if not (contest and contest.night_id):
        return []
    row = []
    if _must_check_in(contest, sitter):
        row.append(Button(say("Check in"), actions.JOIN_NIGHT(contest.night_id), "success"))
    is_waiting = contest.is_open or (contest.bracket_rounds and contest.has_next_round)
    if is_waiting and contest.scoreboard:
        row.append(link(say("Follow the play"), *contest.scoreboard))
    return row


def _must_check_in(contest: Contest, sitter: Sitter) -> bool:
    """Only someone who left or sat out has to check in again."""
    if contest.bracket_rounds or not contest.has_next_round:
        return False
    is_back = any(each.is_checked_in for each in _own(contest.progress, sitter))
    return (sitter.forfeited or sitter.kicked) and not is_back


def _own(progress: Progress | None, sitter: Sitter) -> list[Standing]:
    return (
        [each for each in progress.standings if each.member_id == sitter.member_id]
        if progress
        else []
    )


def _others(progress: Progress) -> str:
    others = min(progress.tables_playing, progress.tables - 1)  # It may be from before this ended.
    if not others:
        return say("Every table has finished.")
    tables, hands = progress.tables, words.hands(progress.hands_left)
    return say(
        "Still playing: {others} of {tables:,} tables, with up to {hands} to go.",
        others=others,
        tables=tables,
        hands=hands,
    )


def _leaders(contest: Contest, progress: Progress, reader: int) -> list[str]:
    field, lines = progress.in_the_round, []
    for nth, each in enumerate(field):
        if nth < LEADERS or each.member_id == reader:
            place = 1 + sum((other.net or 0) > (each.net or 0) for other in field)
            name = (
                say("You")
                if each.member_id == reader
                else words.plain(contest.names[each.member_id])
            )
            lines.append(f"{words.rank(place)} {name} · **{words.signed(each.net or 0)}**")
    return lines


def _result(contest: Contest, progress: Progress, reader: int) -> list[str]:
    field, lines = progress.in_the_round, []
    best = [each.member_id for each in field if each.net == field[0].net]
    if len(best) == 1:
        winner = (
            say_as("after to", "you") if best == [reader] else words.plain(contest.names[best[0]])
        )
        lines.append(
            say(
                "🏆 It goes to **{winner}**, on {chips}.",
                winner=winner,
                chips=words.signed(field[0].net or 0),
            )
        )
    elif best:
        lines.append(
            say(
                "🏆 {count} share it, on {chips}.",
                count=len(best),
                chips=words.signed(field[0].net or 0),
            )
        )
    for each in progress.standings if field else ():
        if each.member_id == reader:
            now = words.moved(each.place_before, each.place)
            lines.append(
                say("You are {now}, with **{points:,.0f}** points.", now=now, points=each.points)
            )
    return lines
