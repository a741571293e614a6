"""What a night says to those who signed up, or might."""

from collections.abc import Sequence

from bot.screens.competitions import standings
from bot.screens.competitions.nights import join_button, link_to, state_now, title
from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Screen, Tone
from bot.services.competitions.scoreboards import Scoreboard
from bot.services.core.transaction import moment
from bot.services.nights import series
from bot.services.nights.nights import Night, Stage


def _which(board: Scoreboard) -> str:
    return say("{night} in {server}", night=title(board), server=words.plain(board.guild_name))


def _when(night: Night) -> str:
    return f"{moment(night.starts_at, 'F')} ({moment(night.starts_at)})"


def reminder_screen(board: Scoreboard, now: float) -> Screen:
    at = board.night.starts_at
    wait = words.duration(60 * max(1, round((at - now) / 60)))
    return Screen(
        note=say(
            "{night} starts in {wait}, at {time}.",
            night=_which(board),
            wait=wait,
            time=moment(at, "t"),
        ),
        buttons=_answers(board),
    )


def check_in_screen(board: Scoreboard) -> Screen:
    return Screen(
        title=title(board),
        lines=[words.plain(board.guild_name)],
        sections=[state_now(board)],
        buttons=_answers(board),
        tone=Tone.ACT,
        note=say(
            "Round {number} of {title} is about to start.",
            number=board.night.round,
            title=title(board).lower(),
        ),
    )


def role_screen(board: Scoreboard, role_ids: Sequence[int]) -> Screen:
    night = board.night
    if night.phase != Stage.SIGN_UP:
        state = (
            say("{night} is cancelled.", night=title(board))
            if night.phase == Stage.CANCELLED
            else say("{night} has begun.", night=title(board))
        )
        return Screen(note=state, buttons=[[link_to(board)]])
    mentions = (f"<@&{each}>" for each in role_ids)
    starts = say("{night} starts {time}.", night=title(board), time=_when(night))
    return Screen(
        note=" ".join([*mentions, starts]),
        role_pings=role_ids,
        buttons=[[join_button(board, say("Join")), link_to(board)]],
    )


def finalist_screen(board: Scoreboard) -> Screen:
    season = standings.name(board.season) if board.season else ""
    note = say(
        "You have a place in the final of {season}! It starts {time}, in {server}. Check in "
        "then, or you lose your place.",
        season=season,
        server=words.plain(board.guild_name),
        time=_when(board.night),
    )
    return Screen(
        note=note,
        buttons=[[join_button(board, say("I will play")), _cannot_come(board), link_to(board)]],
    )


def moved_screen(board: Scoreboard) -> Screen:
    note = say("{night} has moved to {time}.", night=_which(board), time=_when(board.night))
    return Screen(note=note, buttons=[[_cannot_come(board), link_to(board)]])


def moved(night: Night, from_now_on: bool) -> str:
    later = (
        say("Later nights follow it.")
        if from_now_on
        else say("Later nights keep their usual time.")
    )
    told = say(
        "Night {number} now starts {time}. I am telling those who signed up.",
        number=night.id,
        time=_when(night),
    )
    return f"{told} {later}" if night.repeat_days else told


def result_screen(board: Scoreboard, member_id: int) -> Screen | None:
    """None for someone who has no place."""
    places = {each.member_id: each.place for each in board.standings}
    champions = [each.name for each in board.standings if each.place == 1]
    if not (champions and member_id in places):
        return None
    over = say("{night} is over.", night=_which(board))
    note = words.spaced(over, *words.night_outcome(champions, places[member_id]))
    return Screen(note=note, buttons=[[link_to(board)]])


def cancelled_screen(board: Scoreboard) -> Screen:
    return Screen(note=say("{night} is cancelled.", night=_which(board)))


def lost_channel_screen(board: Scoreboard) -> Screen:
    return Screen(
        note=say(
            "{night} is cancelled, because its channel was deleted. To plan it again, use "
            "`/night start` in another.",
            night=_which(board),
        )
    )


def series_cancelled_screen(night: Night) -> Screen:
    return Screen(
        note=say("The night is cancelled, and it will not repeat."),
        buttons=[[Button(say("Skip only this one"), actions.KEEP_REPEATING(night.id), "primary")]],
    )


def leave_question_screen(question: str, night_id: int) -> Screen:
    leave = Button(say("Leave for good"), actions.LEAVE_KNOCKOUT(night_id), "danger")
    return Screen(note=say(question), buttons=[[leave]])


def stopped_screen() -> Screen:
    return Screen(
        note=say(
            "Nobody came to the last {most_empty} nights, so I have planned no more. To begin "
            "again, use `/night start` with `repeat`.",
            most_empty=series.MOST_EMPTY,
        )
    )


def _cannot_come(board: Scoreboard) -> Button:
    return Button(say("I cannot come"), actions.LEAVE_NIGHT(board.night.id))


def _answers(board: Scoreboard) -> list[list[Button]]:
    return [[Button(say("Check in"), actions.CHECK_IN(board.night.id), "success"), link_to(board)]]
