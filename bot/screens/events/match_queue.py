"""A place in the season's queue, and the result of its match."""

from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Screen, Tone
from bot.services.events import queue_calls
from bot.services.events.match_queue import HANDS, WAIT_SECONDS, Ticket
from bot.services.events.scoreboards import MatchResult
from engine.outside import stored_game


def ticket_screen(ticket: Ticket) -> Screen:
    return Screen(
        title=f"In the queue for {stored_game(ticket.game).title}",
        lines=[
            _who_waits(ticket.others),
            f"A match is {HANDS} hands on equal chips, not your own. If you leave, you come last.",
            "It starts by itself, and takes you from any other table. Your hand comes by DM; "
            "without DMs, press **My hand**.",
            f"If nobody comes, the wait ends {words.deadline(ticket.expires_at, WAIT_SECONDS)}.",
        ],
        buttons=[
            [
                Button("My hand", actions.MATCH_SEAT(), "primary"),
                Button("Leave the queue", actions.LEAVE_QUEUE(ticket.guild_id)),
            ],
            [Button("Call me when others wait", actions.CALL_ME(ticket.guild_id, 1))],
        ],
    )


def _who_waits(others: dict[str, int]) -> str:
    games = (f"{count:,} for {stored_game(key).title.lower()}" for key, count in others.items())
    return f"Others waiting: {', '.join(games)}." if others else "Nobody else is waiting."


def queue_expired_screen() -> Screen:
    return Screen(
        note="Your wait in `/season queue` has ended without a match. Add `call_me:True`, and I "
        "will tell you when somebody is waiting."
    )


def will_call_screen(guild_id: int, others: dict[str, int]) -> Screen:
    return Screen(
        note=f"For {words.counted(queue_calls.DAYS, 'day')} I will tell you when somebody is "
        f"waiting, at most every {words.duration(queue_calls.QUIET_SECONDS)}. {_who_waits(others)}",
        buttons=[_answers(guild_id)[not others :]],
    )


def call_screen(guild_id: int, guild_name: str) -> Screen:
    note = f"Somebody in {words.plain(guild_name)} is waiting for a ranked match."
    return Screen(note=note, buttons=[_answers(guild_id)])


def _answers(guild_id: int) -> list[Button]:
    return [
        Button("Join the queue", actions.ANSWER_QUEUE_CALL(guild_id), "success"),
        Button("Stop calling me", actions.CALL_ME(guild_id, 0)),
    ]


def match_screen(match: MatchResult) -> Screen:
    title = f"Ranked match {match.id} · {stored_game(match.game).title}"
    if match.is_void or not match.lines:
        fate = "voided by a moderator" if match.is_void else "refunded"
        return Screen(title, [f"This match was {fate}, and gives no points."], tone=Tone.OVER)
    lines = []
    for name, net, points in match.lines:
        place = words.rank(1 + sum(other > points for *_, other in match.lines))
        mark, result = ("💤", "did not finish") if net is None else (place, words.signed(net))
        lines.append(
            words.dotted(f"{mark} {words.plain(name)}", result, f"**{points:.0f}** points")
        )
    return Screen(title, lines)
