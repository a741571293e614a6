"""What a night says to those who signed up, or might."""

from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Screen, Tone
from bot.screens.events.nights import join_button, link_to, state_now, title
from bot.services.core.transaction import moment
from bot.services.events import series
from bot.services.events.nights import Night, Stage
from bot.services.events.scoreboards import Scoreboard


def _which(board: Scoreboard) -> str:
    return f"{title(board)} in {words.plain(board.guild_name)}"


def _when(night: Night) -> str:
    return f"{moment(night.starts_at, 'F')} ({moment(night.starts_at)})"


def reminder_screen(board: Scoreboard, now: float) -> Screen:
    at = board.night.starts_at
    starts = f"in {words.counted(max(1, round((at - now) / 60)), 'minute')}, at {moment(at, 't')}"
    return Screen(note=f"{_which(board)} starts {starts}.", buttons=_answers(board))


def check_in_screen(board: Scoreboard) -> Screen:
    return Screen(
        title=title(board),
        lines=[words.plain(board.guild_name)],
        sections=[state_now(board)],
        buttons=_answers(board),
        tone=Tone.ACT,
        note=f"Round {board.night.round} of {title(board).lower()} is about to start.",
    )


def role_screen(board: Scoreboard, is_soon: bool) -> Screen:
    night = board.night
    if night.phase != Stage.SIGN_UP:
        state = "is cancelled" if night.phase == Stage.CANCELLED else "has begun"
        return Screen(note=f"{title(board)} {state}.", buttons=[[link_to(board)]])
    role_id = night.role_id if is_soon else None
    return Screen(
        note=f"<@&{role_id}> " * bool(role_id) + f"{title(board)} starts {_when(night)}.",
        role_ping=role_id,
        buttons=[[join_button(board, "Join"), link_to(board)]],
    )


def finalist_screen(board: Scoreboard) -> Screen:
    league = board.league.name if board.league else "the league"
    note = (
        f"You have a place in the final of {league}! {_which(board)} starts {_when(board.night)}."
    )
    return Screen(note=note, buttons=[[_cannot_come(board), link_to(board)]])


def moved_screen(board: Scoreboard) -> Screen:
    note = f"{_which(board)} has moved to {_when(board.night)}."
    return Screen(note=note, buttons=[[_cannot_come(board), link_to(board)]])


def moved(night: Night, from_now_on: bool) -> str:
    later = "Later nights follow it." if from_now_on else "Later nights keep their usual time."
    told = f"Night {night.id} now starts {_when(night)}. I am telling those who signed up."
    return f"{told} {later}" if night.repeat_days else told


def cancelled_screen(board: Scoreboard) -> Screen:
    return Screen(note=f"{_which(board)} is cancelled.")


def series_cancelled_screen(night: Night) -> Screen:
    return Screen(
        note="The night is cancelled, and it will not repeat.",
        buttons=[[Button("Skip only this one", actions.KEEP_REPEATING(night.id), "primary")]],
    )


STOPPED = Screen(
    note=f"Nobody came to the last {series.MOST_EMPTY} nights, so I have planned no more. "
    "To begin again, use `/night start` with `repeat`."
)


def _cannot_come(board: Scoreboard) -> Button:
    return Button("I cannot come", actions.LEAVE_NIGHT(board.night.id))


def _answers(board: Scoreboard) -> list[list[Button]]:
    return [[Button("Check in", actions.CHECK_IN(board.night.id), "success"), link_to(board)]]
