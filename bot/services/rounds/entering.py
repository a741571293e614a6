"""Sealing an entry, and what a member may know of a day's round before its close."""

from dataclasses import dataclass, field

from sqlalchemy import bindparam, func, select, true

from bot.services.core import when
from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx
from bot.services.people import standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.servers import settings_of
from bot.services.rounds import open_rounds, results
from bot.services.rounds.open_rounds import OCCASIONS, Kind, OpenRound
from bot.services.seasons import calendar, standings
from bot.services.seasons.calendar import Season
from bot.storage.prepared import Prepared
from bot.storage.schema.rounds import entries
from bot.storage.schema.rounds import open_rounds as rows
from engine.field import RoundRobin
from engine.formats import open_round
from engine.moves import Move, written
from engine.phrases import phrase

MOST_ENTRIES = 10_000
"""Where every entry meets every other."""

_PUT_IF_LATER = Prepared.upsert(
    entries,
    lambda add: add.on_conflict_do_update(
        index_elements=["round_id", "member_id"],
        set_={name: add.excluded[name] for name in ("move", "channel_id", "sent_at")},
        where=func.coalesce(entries.c.sent_at <= add.excluded.sent_at, true()),
    ).returning(entries.c.member_id),
)
_LATEST = Prepared(
    select(rows.c.day, rows.c.closes_at, rows.c.terms, entries.c.move)
    .add_columns(entries.c.streak, entries.c.best_streak)
    .join_from(entries, rows)
    .where(entries.c.member_id == bindparam("member"), rows.c.kind == bindparam("of_kind"))
    .order_by(entries.c.round_id.desc())
    .limit(1)
)


@dataclass(frozen=True)
class _Latest:
    """A member's latest entry in one of the dailies."""

    day: int = 0
    closes_at: float = 0
    terms: str = ""
    move: str = field(default="", repr=False)
    streak: int = 0
    best_streak: int = 0


@dataclass(frozen=True)
class Today:
    guild_name: str
    round: OpenRound
    entrants: int
    move: Move | None = field(repr=False)
    """Their entry, or else one that the game offers to start from."""
    has_entered: bool
    streak: int
    best_streak: int
    """0 if they have never entered."""
    last: results.Result | None
    season: Season | None
    standing: standings.Standing | None


def enter_daily(
    tx: Tx,
    caller: Caller,
    channel_id: int,
    kind: Kind,
    text: str | None,
    day: int | None = None,
    place: int | None = None,
) -> Member:
    """`day` is the one that a button or a form was made for.

    With no text, the entry is the one on offer. With a `place`, the text is that part of it.
    """
    if caller.guild_id is None:
        what = OCCASIONS[kind].name
        raise Refusal(
            phrase("{what} belongs to a server. Enter in one of its channels.", what=what)
        )
    member = member_of(tx, caller)
    standing.admit(tx, caller, member, also_in=settings_of(tx, member.guild_id).daily_channel)
    locked = None
    while locked is None:
        locked = open_rounds.lock(tx, open_rounds.current(tx, member.guild_id, kind))
    if day not in (None, locked.day):
        raise Refusal(
            phrase("That day has closed, so nothing changed. Use `/{kind}` again.", kind=kind.value)
        )
    if locked.occasion.is_in_season:
        calendar.check_not_struck(tx, calendar.running(tx, member.guild_id), member.id)
    latest = _latest(tx, member, kind)
    if text is None or place is not None:
        parts = written(_on_offer(locked, latest) or "").split()
        text = " ".join(text if text and nth == place else each for nth, each in enumerate(parts))
    streak = _streak_on(tx, locked, latest) + 1
    seal(tx, locked, caller, member, channel_id, text, streak, max(streak, latest.best_streak))
    return member


def seal(
    tx: Tx,
    locked: OpenRound,
    caller: Caller,
    member: Member,
    channel_id: int,
    text: str,
    streak: int = 0,
    best_streak: int = 0,
) -> Move:
    """Stores an entry, in place of any that was sent before it. Returns it as it was understood."""
    move = locked.game.entry.read(text)
    if (
        isinstance(locked.game, RoundRobin)
        and open_rounds.move_of(tx, locked, member.id) is None
        and open_rounds.entrants(tx, locked) >= MOST_ENTRIES
    ):
        raise Refusal(phrase("That round is full: it takes {most:,} entries.", most=MOST_ENTRIES))
    entry = {"round_id": locked.id, "member_id": member.id, "move": written(move)}
    about = {"channel_id": channel_id, "sent_at": caller.sent_at}
    if not tx.rows(_PUT_IF_LATER, {**entry, **about, "streak": streak, "best_streak": best_streak}):
        raise Refusal(phrase("That reached me after a later move of yours, which stands."))
    return move


def today(tx: Tx, member: Member, kind: Kind) -> Today:
    daily, latest = open_rounds.current(tx, member.guild_id, kind), _latest(tx, member, kind)
    last = open_rounds.last_closed(tx, member.guild_id, kind)
    season = calendar.running(tx, member.guild_id) if daily.occasion.is_in_season else None
    return Today(
        guild_name=member.guild_name,
        round=daily,
        entrants=open_rounds.entrants(tx, daily),
        move=_on_offer(daily, latest),
        has_entered=latest.day == daily.day,
        streak=_streak_on(tx, daily, latest),
        best_streak=latest.best_streak,
        last=results.in_brief(tx, last) if last else None,
        season=season,
        standing=standings.Ranking(tx, season).of(member.id) if season else None,
    )


def _latest(tx: Tx, member: Member, kind: Kind) -> _Latest:
    found = tx.rows(_LATEST, {"member": member.id, "of_kind": kind.value})
    return from_row(_Latest, found[0]) if found else _Latest()


def _on_offer(daily: OpenRound, latest: _Latest) -> Move | None:
    if not latest.move:
        return daily.game.starting_entry(None)
    game = open_round.restored(latest.terms)
    move = game.entry.space.restore(latest.move)
    if latest.day == daily.day:
        return move
    return daily.game.starting_entry((game, move) if game.key == daily.game.key else None)


def _streak_on(tx: Tx, daily: OpenRound, latest: _Latest) -> int:
    """The streak that an entry keeps alive. A change of zone can skip a date, but breaks none."""
    if latest.day >= daily.day - 1:
        return latest.streak
    if tx.now >= latest.closes_at + when.DAY:
        return 0
    zone = settings_of(tx, daily.guild_id).timezone
    return latest.streak if latest.closes_at != when.end_of(latest.day, zone) else 0
