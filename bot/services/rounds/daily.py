"""A member's day: their rough start, their tries against the house, and the entry that stands."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import bindparam, select

from bot.services.core.transaction import Refusal, Tx
from bot.services.people import standing, wallets
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.servers import language_of, settings_of
from bot.services.people.wallets import Wallet
from bot.services.rounds import announcing, entering, open_rounds, reminders, streaks
from bot.services.rounds.open_rounds import OpenRound, Status
from bot.services.rounds.streaks import Streak
from bot.services.seasons import calendar
from bot.storage.prepared import Prepared
from bot.storage.schema.rounds import entries
from bot.storage.schema.rounds import open_rounds as rows
from engine.moves import Move, written
from engine.phrases import phrase
from engine.puzzles.base import TRIES, AnyPuzzle

CARD_SECONDS_EACH, CARD_SECONDS_AT_MOST = 5, 1_800
"""How long the card may lag: the more have played, the less news one more is."""

_THEIRS = entries.c.member_id == bindparam("member")
_ENTRY = Prepared(
    select(entries.c.move, entries.c.tries).where(_THEIRS, entries.c.round_id == bindparam("round"))
)
_LAST_RESULT = Prepared(
    select(entries.c.round_id)
    .join_from(entries, rows)
    .where(_THEIRS, rows.c.day.is_not(None), rows.c.status == Status.CLOSED.value)
    .order_by(entries.c.round_id.desc())
    .limit(1)
)


class Try(NamedTuple):
    move: Move
    score: float


@dataclass(frozen=True)
class Today:
    """What one member may know before the close."""

    round: OpenRound
    name: str
    language: str | None
    """The server's."""
    entrants: int
    example: str
    last_advice: str
    rough_start: Move = field(repr=False)
    move: Move | None = field(repr=False)
    """The entry that stands."""
    tries: list[Try] = field(repr=False)
    hint: str = field(repr=False)
    """On the entry that stands, if it was one of the tries."""
    streak: Streak
    last_result: int | None
    """The latest closed daily that they entered."""
    is_reminded: bool

    @property
    def score(self) -> float | None:
        return next((each.score for each in self.tries if each.move == self.move), None)

    @property
    def better_try(self) -> Try | None:
        """Their best try, unless the entry that stands is known to be as good."""
        best = max(self.tries, key=lambda each: each.score, default=None)
        return best if best and best.score != self.score else None


class Visit(NamedTuple):
    wallet: Wallet
    today: Today | None
    why_not: str = ""
    """Why they have no puzzle here."""


def visit(tx: Tx, caller: Caller) -> Visit:
    """Someone who cannot play here still gets their chips."""
    wallet = wallets.claim_daily(tx, caller)
    try:
        return Visit(wallet, look(tx, caller))
    except Refusal as refusal:
        return Visit(wallet, None, refusal.reason)


def visit_with_entry(tx: Tx, caller: Caller, channel_id: int, text: str, day: int | None) -> Visit:
    today = enter(tx, caller, channel_id, text, day)
    return Visit(wallets.claim_daily(tx, caller), today)


def look(tx: Tx, caller: Caller, day: int | None = None) -> Today:
    """Opens the day, if they are the first. `day` is the one that a button was made for."""
    return _today(tx, *_admitted(tx, caller, day))


def enter(tx: Tx, caller: Caller, channel_id: int, text: str, day: int | None = None) -> Today:
    """The entry stands. It takes a try if one is left, and it is none of their earlier tries."""
    member, locked, puzzle = _admitted(tx, caller, day)
    move = locked.game.entry.read(text)
    before, tries = _entry(tx, member, locked)
    if len(tries) < TRIES and all(each.move != move for each in tries):
        tries.append(Try(move, puzzle.score(move)))
    stored = json.dumps([(written(each.move), each.score) for each in tries])
    streak = streaks.with_entry(tx, member, locked.day)
    entering.seal(tx, locked, caller, member, channel_id, move, streak, stored)
    today = _today(tx, member, locked, puzzle)
    if before is None and today.entrants == 1:
        announcing.announce(tx, locked)
    elif before is None:
        wait = min(CARD_SECONDS_EACH * today.entrants, CARD_SECONDS_AT_MOST)
        announcing.refresh_within(tx, locked, wait)
    return today


def _admitted(tx: Tx, caller: Caller, day: int | None) -> tuple[Member, OpenRound, AnyPuzzle]:
    if caller.guild_id is None:
        raise Refusal(
            phrase("The puzzle belongs to a server. Use `/daily` in one of its channels.")
        )
    member = member_of(tx, caller)
    standing.admit(tx, caller, member, also_in=settings_of(tx, member.guild_id).daily_channel)
    locked = open_rounds.lock_today(tx, member.guild_id)
    if day not in (None, locked.day):
        raise Refusal(phrase("That day has closed, so nothing changed. Use `/daily` for today's."))
    if locked.occasion.is_in_season:
        calendar.check_not_struck(tx, calendar.running(tx, member.guild_id), member.id)
    puzzle = open_rounds.puzzle_of(tx, locked)
    assert puzzle is not None
    return member, locked, puzzle


def _entry(tx: Tx, member: Member, found: OpenRound) -> tuple[Move | None, list[Try]]:
    restore = found.game.entry.space.restore
    for move, tries in tx.rows(_ENTRY, {"round": found.id, "member": member.id}):
        return restore(move), [Try(restore(e), score) for e, score in json.loads(tries or "[]")]
    return None, []


def _today(tx: Tx, member: Member, found: OpenRound, puzzle: AnyPuzzle) -> Today:
    move, tries = _entry(tx, member, found)
    return Today(
        round=found,
        name=member.name,
        language=language_of(tx, member.guild_id),
        entrants=open_rounds.entrants(tx, found),
        example=puzzle.example(),
        last_advice=puzzle.last_advice(),
        rough_start=puzzle.rough_start(member.id),
        move=move,
        tries=tries,
        hint=puzzle.hint(move) if any(each.move == move for each in tries) else "",
        streak=streaks.of_member(tx, member),
        last_result=next((each for (each,) in tx.rows(_LAST_RESULT, {"member": member.id})), None),
        is_reminded=reminders.is_on(tx, member.id),
    )
