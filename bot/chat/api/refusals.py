"""Reads Discord's refusals. A lasting one becomes an `Outcome`, and any other error is raised."""

import logging
from collections.abc import Awaitable
from typing import TypeVar

import aiohttp
import discord

from bot.services.core.runner import Clock
from bot.services.posts.messages import Outcome

log = logging.getLogger(__name__)
T = TypeVar("T")

UNDELIVERED = (discord.HTTPException, aiohttp.ClientError)
NO_UPLOADS = 400001
NO_SUCH_CHANNEL, MESSAGE_DELETED, ALREADY_ANSWERED, TOO_LATE = 10003, 10008, 40060, 10062
_OUTCOMES = {
    MESSAGE_DELETED: Outcome.GONE,
    NO_SUCH_CHANNEL: Outcome.GONE,
    10011: Outcome.GONE,  # No such role.
    10015: Outcome.GONE,  # No such token.
    30046: Outcome.GONE,  # An old message, edited too often.
    50027: Outcome.GONE,  # An expired token.
    50083: Outcome.GONE,  # An archived thread, which only a new message reopens.
    50001: Outcome.BARRED,  # No access.
    50013: Outcome.BARRED,  # A missing permission.
    160005: Outcome.BARRED,  # A locked thread.
    20026: Outcome.REFUSED,  # The bot's DMs are quarantined.
    40003: Outcome.REFUSED,  # DMs were opened too fast.
    NO_UPLOADS: Outcome.REFUSED,
}
_NOT_ABOUT_THE_REQUEST = (401, 408, 429)
"""A reset bot token, a timeout and a rate limit. What they stop must still be sent later."""
SECOND_BOT_SECONDS = 60 * 60


def is_lasting(error: BaseException) -> bool:
    """Whether Discord would refuse the same request again."""
    return isinstance(error, discord.HTTPException) and (
        error.code in _OUTCOMES
        or (error.status < 500 and error.status not in _NOT_ABOUT_THE_REQUEST)
    )


def leaves_an_answer_due(error: BaseException) -> bool:
    """Whether Discord refused one answer to an interaction, and would take another."""
    return is_lasting(error) and code_of(error) not in (ALREADY_ANSWERED, TOO_LATE, 10015, 50027)


def code_of(error: BaseException) -> int | None:
    return error.code if isinstance(error, discord.HTTPException) else None


def outcome_of(error: discord.HTTPException) -> Outcome:
    """What a lasting refusal means. Any other error is raised again."""
    if not is_lasting(error):
        raise error
    if error.code not in _OUTCOMES:
        log.warning("Discord refused a request, which is not tried again: %s", error)
    return _OUTCOMES.get(error.code, Outcome.REFUSED)


async def attempt(request: Awaitable[T]) -> tuple[Outcome, T | None]:
    try:
        return Outcome.SENT, await request
    except discord.HTTPException as error:
        return outcome_of(error), None


async def is_done(request: Awaitable[object]) -> bool:
    return (await attempt(request))[0] == Outcome.SENT


class LostAnswers:
    """Logs answers that did not arrive. Those that another program gave first share a line."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._quiet_until = 0.0

    def note(self, error: BaseException, *, is_relayed: bool) -> None:
        if code_of(error) != ALREADY_ANSWERED:
            log.warning("An answer did not reach Discord: %s", error)
        elif not is_relayed and self._clock() >= self._quiet_until:  # Two of ours may race.
            self._quiet_until = self._clock() + SECOND_BOT_SECONDS
            log.warning(
                "Something else answered a command or a press first (error 40060). Most likely a "
                "second bot is running with this token: stop it, or press Reset Token on the "
                "application's Bot page. This is logged at most once an hour."
            )
