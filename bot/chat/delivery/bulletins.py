"""Plans bulletins. Each topic registers a writer, for what it says or does on Discord."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import NamedTuple

from bot.chat.api.courier import Courier
from bot.chat.delivery.plan import Plan
from bot.screens.core.language import speaking
from bot.screens.core.screen import Screen
from bot.screens.core.wanted import Wanted
from bot.services.core.runner import Runner
from bot.services.core.transaction import Tx
from bot.services.people.members import Recipient
from bot.services.people.servers import language_of, settings_of
from bot.services.posts import outbox
from bot.services.posts.messages import PUBLIC, Kind, Place, Source, Subject, SubjectGone
from bot.services.posts.outbox import Bulletin, Topic
from bot.services.views import dms


class Context(NamedTuple):
    """What a writer may reach."""

    runner: Runner
    courier: Courier


Writer = Callable[[Context, Bulletin], Awaitable[Screen | None]]
"""Returns what the bulletin says now, or None if there is nothing to send. It may be run again."""

WRITERS: dict[Topic, Writer] = {}


def bulletin(topic: Topic) -> Callable[[Writer], Writer]:
    return lambda writer: WRITERS.setdefault(topic, writer)


class _Server(NamedTuple):
    language: str | None
    has_pictures: bool


class Bulletins:
    def __init__(self, runner: Runner, courier: Courier) -> None:
        self._runner = runner
        self._context = Context(runner, courier)

    async def plan(self, bulletin_id: int, _snapshot: None) -> Plan:
        found, server = await self._runner.glance(_load, bulletin_id)
        people = {}
        if not found.member_id:
            wanted = await self._for_the_channel(found, server)
        elif found.person_id is None or found.user is None:
            wanted = {}
        else:
            people = {found.member_id: Recipient(found.person_id, found.user, found.dm_channel_id)}
            wanted = await self._for_the_member(found, server)
        return Plan(
            subject=Subject(Source.BULLETIN, found.id),
            revision=found.revision,
            guild_id=found.guild_id,
            channel_id=found.channel_id,
            placed=found.placed,
            wanted=wanted,
            people=people,
            is_at_rest=True,
            can_wait=found.kind.can_wait,
        )

    async def _for_the_channel(self, found: Bulletin, server: _Server) -> dict[Place, Wanted]:
        screen = await self._write(found, server.language)
        if screen and not server.has_pictures:
            screen = replace(screen, picture=None, illustration=None)
        return {PUBLIC: Wanted(screen, edition=found.edition)}

    async def _for_the_member(self, found: Bulletin, server: _Server) -> dict[Place, Wanted]:
        """A DM, or else a ping in the channel."""
        is_kept = found.kind in outbox.CALLS
        for place, message in found.placed.items():
            if message.is_confirmed and (place.kind == Kind.DM or not is_kept):
                return {place: Wanted(None, final=True)}
        was_asked_for = found.kind == Topic.DAILY_REMINDER
        wants_dm = was_asked_for or (bool(found.wants_dms) and not found.in_room)
        if dms.takes_dms(wants_dm, found.dms_failed_at, self._runner.clock()):
            screen = await self._write(found, found.locale)
            dm = Wanted(screen, final=True, by_dm=True)
            return {Place(found.member_id, Kind.DM): dm}
        screen = await self._write(found, server.language)
        if not (screen and screen.note and found.channel_id):  # Only a short form suits a channel.
            return {}
        place = Place(found.member_id, f"{Kind.CALL} {found.edition}")
        return {place: Wanted(screen, final=not is_kept)}

    async def _write(self, found: Bulletin, language: str | None) -> Screen | None:
        with speaking(language):
            return await WRITERS[found.kind](self._context, found)


def _load(tx: Tx, bulletin_id: int) -> tuple[Bulletin, _Server]:
    found = outbox.load(tx, bulletin_id)
    if found is None or found.shown_revision >= found.revision:  # Since the sweep looked.
        raise SubjectGone(bulletin_id)
    return found, _Server(language_of(tx, found.guild_id), settings_of(tx, found.guild_id).pictures)
