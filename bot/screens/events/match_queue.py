"""A place in the season's queue, and the result of its match."""

from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Screen, Tone
from bot.services.events.match_queue import HANDS, WAIT_SECONDS, Ticket
from bot.services.events.scoreboards import MatchResult
from engine.outside import stored_game


def ticket_screen(ticket: Ticket) -> Screen:
    return Screen(
        title=f"In the queue for {stored_game(ticket.game).title}",
        lines=[
            f"A match is {HANDS} hands on equal chips, not your own. If you leave, you come last.",
            "It starts by itself, and takes you from any other table. Your hand comes by DM; "
            "without DMs, press **My hand**.",
            f"If nobody comes, the wait ends {words.deadline(ticket.expires_at, WAIT_SECONDS)}.",
        ],
        buttons=[
            [
                Button("My hand", actions.MATCH_SEAT(), "primary"),
                Button("Leave the queue", actions.LEAVE_QUEUE(ticket.guild_id)),
            ]
        ],
    )


def queue_expired_screen() -> Screen:
    return Screen(note="Your wait in `/season queue` has ended without a match.")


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
