"""A member's own chips: the balance, the daily grant and the free rebuy."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, exists, func, literal, select

from bot.services.core.transaction import Refusal, Tx, moment
from bot.services.core.when import start_of
from bot.services.people import ledger, standing
from bot.services.people.members import TERMINAL_GUILD, Caller, Member, member_of
from bot.services.people.servers import Settings, settings_of
from bot.storage.prepared import Prepared
from bot.storage.schema import hand_seats, hands, tables
from bot.storage.schema.servers import claims, rebuys
from engine.phrases import phrase, sentences

PRACTISE = phrase("Practice is always free: try `/learn`, or `/play` with `bots`.")

_CLAIMED_UNTIL = Prepared(select(claims.c.day_ends_at).filter_by(member_id=bindparam("member")))
_CLAIM = Prepared.put(claims, "day_ends_at")
_REBUYS = Prepared(select(rebuys).filter_by(member_id=bindparam("member")))
_DEALT = (
    select(tables.c.id)
    .filter_by(guild_id=bindparam("guild"), book=bindparam("book"))
    .where(tables.c.phase.in_([literal(phase) for phase in ("hand", "pause", "idle")]))
)
_IS_THEIRS = exists().where(
    hand_seats.c.hand_id == hands.c.id, hand_seats.c.member_id == bindparam("member")
)
_IN_PLAY = Prepared(
    select(func.sum(hands.c.stake).label("held")).where(
        hands.c.table_id.in_(_DEALT), hands.c.status == "open", _IS_THEIRS
    )
)


@dataclass(frozen=True)
class Wallet:
    guild_id: int
    guild_name: str
    balance: int
    in_play: int
    rebuy: int
    """What a rebuy would add now."""
    rebuys_back_at: float | None
    """Set if they are low on chips, and have had today's rebuys."""
    daily_is_on: bool
    daily_ready: bool
    next_day: float
    just_added: int = 0


def look(tx: Tx, caller: Caller) -> Wallet:
    return wallet_of(tx, member_of(tx, caller))


def claim_daily(tx: Tx, caller: Caller) -> Wallet:
    """Adds the day's chips, if there are any that they have not had."""
    member = member_of(tx, caller)
    standing.check_not_barred(tx, member)
    settings = settings_of(tx, member.guild_id)
    if not settings.daily or _daily_due(tx, member, settings.timezone) > tx.now:
        return wallet_of(tx, member)
    day_ends_at = _midnight_after(tx.now, settings.timezone)
    tx.rows(_CLAIM, {"member_id": member.id, "day_ends_at": day_ends_at})
    _grant(tx, member, f"daily:{member.id}:{day_ends_at:.0f}", settings.daily)
    return wallet_of(tx, member, just_added=settings.daily)


def rebuy(tx: Tx, caller: Caller, guild_id: int | None = None) -> Wallet:
    member = member_of(tx, caller, guild_id)
    standing.check_not_barred(tx, member)
    before, settings = wallet_of(tx, member), settings_of(tx, member.guild_id)
    taken, day_ends_at = _rebuys_today(tx, member.id, settings)
    if not has_rebuy_left(tx, member.guild_id, member.id):
        why = phrase(
            "You have had today's rebuys. There are more at {time}.", time=moment(day_ends_at, "t")
        )
        raise Refusal(
            sentences(why if settings.rebuys else phrase("Rebuys are turned off here."), PRACTISE)
        )
    if not before.rebuy:
        raise Refusal(
            sentences(
                phrase(
                    "A rebuy is for when you have under {least:,} chips, and you have {chips:,}, "
                    "counting those in play.",
                    least=tx.chips.rebuy,
                    chips=before.balance + before.in_play,
                ),
                phrase("Try `/daily`.") if before.daily_ready else "",
            )
        )
    added = _grant(tx, member, f"rebuy:{member.id}:{caller.request_id}", before.rebuy)
    tx.put(rebuys, {"taken": taken + added, "day_ends_at": day_ends_at}, member_id=member.id)
    return wallet_of(tx, member, just_added=before.rebuy if added else 0)


def has_rebuy_left(tx: Tx, guild_id: int, member_id: int) -> bool:
    """They are limited so that a second account cannot feed a friend. The terminal has no rival."""
    settings = settings_of(tx, guild_id)
    return guild_id == TERMINAL_GUILD or _rebuys_today(tx, member_id, settings)[0] < settings.rebuys


def wallet_of(tx: Tx, member: Member, just_added: int = 0) -> Wallet:
    balance = ledger.balance(tx, member.book, member.id)
    in_play = _in_play(tx, member)
    settings = settings_of(tx, member.guild_id)
    due = _daily_due(tx, member, settings.timezone)
    is_barred = standing.is_barred(tx, member)
    daily_is_on = settings.daily > 0 and not is_barred
    shortfall = 0 if is_barred else max(0, tx.chips.rebuy - balance - in_play)
    may_rebuy = has_rebuy_left(tx, member.guild_id, member.id)
    must_wait = shortfall and settings.rebuys and not may_rebuy
    return Wallet(
        guild_id=member.guild_id,
        guild_name=member.guild_name,
        balance=balance,
        in_play=in_play,
        rebuy=shortfall if may_rebuy else 0,
        rebuys_back_at=_rebuys_today(tx, member.id, settings)[1] if must_wait else None,
        daily_is_on=daily_is_on,
        daily_ready=daily_is_on and due <= tx.now,
        next_day=max(due, _midnight_after(tx.now, settings.timezone)),
        just_added=just_added,
    )


def _in_play(tx: Tx, member: Member) -> int:
    """A member's chips in escrow. It counts whole stakes, so that it gives no bet away."""
    (row,) = tx.rows(_IN_PLAY, {"guild": member.guild_id, "book": member.book, "member": member.id})
    return int(row.held or 0)


def _grant(tx: Tx, member: Member, key: str, amount: int) -> bool:
    grant = ledger.Transfer(ledger.MINT, ledger.wallet(member.id), amount)
    return ledger.post(tx, member.book, {key: grant})


def _daily_due(tx: Tx, member: Member, zone: ZoneInfo) -> float:
    """When `/daily` is next ready: a midnight after the claimed day, so no new zone pays early."""
    claimed = tx.rows(_CLAIMED_UNTIL, {"member": member.id})
    return _midnight_after(claimed[0].day_ends_at - 1, zone) if claimed else 0


def _rebuys_today(tx: Tx, member_id: int, settings: Settings) -> tuple[int, float]:
    """How many they have taken, and when that count starts afresh."""
    last = next(iter(tx.rows(_REBUYS, {"member": member_id})), None)
    if last and tx.now < (ends_at := _midnight_after(last.day_ends_at - 1, settings.timezone)):
        return last.taken, ends_at
    return 0, _midnight_after(tx.now, settings.timezone)


def _midnight_after(at: float, zone: ZoneInfo) -> float:
    tomorrow = datetime.fromtimestamp(at, zone).date() + timedelta(days=1)
    return start_of(tomorrow, zone)
