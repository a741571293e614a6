"""A place in the season's queue, and the result of its match."""

from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Screen, Tone
from bot.services.events import queue_calls
from bot.services.events.match_queue import HANDS, WAIT_SECONDS, Ticket
from bot.services.events.scoreboards import MatchResult
from engine.outside import stored_game


def ticket_screen(ticket: Ticket) -> Screen:
    return Screen(
        title=say("In the queue for {game}", game=stored_game(ticket.game).title),
        lines=[
            _who_waits(ticket.others),
            say(
                "A match is {hands} hands on equal chips, not your own. If you leave, you come "
                "last.",
                hands=HANDS,
            ),
            say(
                "It starts by itself, and takes you from any other table. Your hand comes by DM; "
                "without DMs, press **My hand**."
            ),
            say(
                "If nobody comes, the wait ends {deadline}.",
                deadline=words.deadline(ticket.expires_at, WAIT_SECONDS),
            ),
        ],
        buttons=[
            [
                Button(say("My hand"), actions.MATCH_SEAT(), "primary"),
                Button(say("Leave the queue"), actions.LEAVE_QUEUE(ticket.guild_id)),
            ],
            [Button(say("Call me when others wait"), actions.CALL_ME(ticket.guild_id, 1))],
        ],
    )


def _who_waits(others: dict[str, int]) -> str:
    games = (
        say("{count:,} for {game}", count=count, game=say(stored_game(key).title).lower())
        for key, count in others.items()
    )
    return (
        say("Others waiting: {games}.", games=", ".join(games))
        if others
        else say("Nobody else is waiting.")
    )


def queue_expired_screen() -> Screen:
    return Screen(
        note=say(
            "Your wait in `/season queue` has ended without a match. Add `call_me:True`, and I "
            "will tell you when somebody is waiting."
        )
    )


def will_call_screen(guild_id: int, others: dict[str, int]) -> Screen:
    return Screen(
        note=say(
            "For {days} I will tell you when somebody is waiting, at most every {length}. "
            "{who_waits}",
            days=words.days(queue_calls.DAYS),
            length=words.duration(queue_calls.QUIET_SECONDS),
            who_waits=_who_waits(others),
        ),
        buttons=[_answers(guild_id)[not others :]],
    )


def call_screen(guild_id: int, guild_name: str) -> Screen:
    note = say(
        "Somebody in {server} is waiting for a ranked match.", server=words.plain(guild_name)
    )
    return Screen(note=note, buttons=[_answers(guild_id)])


def _answers(guild_id: int) -> list[Button]:
    return [
        Button(say("Join the queue"), actions.ANSWER_QUEUE_CALL(guild_id), "success"),
        Button(say("Stop calling me"), actions.CALL_ME(guild_id, 0)),
    ]


def match_screen(match: MatchResult) -> Screen:
    title = say(
        "Ranked match {number} · {game}", number=match.id, game=stored_game(match.game).title
    )
    if match.is_void or not match.lines:
        fate = (
            say("This match was voided by a moderator, and gives no points.")
            if match.is_void
            else say("This match was refunded, and gives no points.")
        )
        return Screen(title, [fate], tone=Tone.OVER)
    lines = []
    for name, net, points in match.lines:
        place = words.rank(1 + sum(other > points for *_, other in match.lines))
        mark, result = ("💤", say("did not finish")) if net is None else (place, words.signed(net))
        lines.append(
            words.dotted(
                f"{mark} {words.plain(name)}",
                result,
                say("**{points:,.0f}** points", points=points),
            )
        )
    return Screen(title, lines)
