"""Notices time during which players could not reach the bot, and gives it back to them."""

from sqlalchemy import select, update

from bot.services.core import notes, relayed
from bot.services.core.shards import DM_SHARD, EVERY_SERVER, Shards
from bot.services.core.transaction import Tx, lengthy
from bot.services.nights import advancing
from bot.services.people.members import TERMINAL_GUILD
from bot.services.play import clock, dealer, tables
from bot.services.play.tables import Phase
from bot.storage import schema

HEARTBEAT_SECONDS = 2
SILENT_SECONDS = 5
OUTAGE_SECONDS = 15
GRACE_SECONDS = 60
WAIT_FOR_DMS_SECONDS = 120

_TABLES = schema.tables.c


def wait_for_dms(tx: Tx, shards: Shards) -> float:
    """How long past its deadline a hand waits, in case the process that takes DMs is down."""
    are_down = DM_SHARD not in shards.ids and _silence(tx, DM_SHARD) > SILENT_SECONDS
    return WAIT_FOR_DMS_SECONDS if are_down else 0


@lengthy
def heartbeat(tx: Tx, just_started: bool, shards: Shards = EVERY_SERVER) -> None:
    """Notes that players could reach us. After a silence, gives them back the time it took."""
    if DM_SHARD in shards.ids and shards.count > 1:
        relayed.forget_old(tx)
    for shard in sorted(shards.ids):
        silence = _silence(tx, shard)
        notes.put(tx, _heartbeat_name(shard), str(tx.now))
        if just_started or silence >= OUTAGE_SECONDS:
            dms_were_down = shard == DM_SHARD and silence > SILENT_SECONDS
            _make_up_for(
                tx, silence, shards.only(range(shards.count) if dms_were_down else [shard])
            )


def _heartbeat_name(shard: int) -> str:
    return f"heartbeat {shard}" if shard else "heartbeat"


def _silence(tx: Tx, shard: int) -> float:
    return max(0, tx.now - float(notes.get(tx, _heartbeat_name(shard)) or tx.now))


def _make_up_for(tx: Tx, silence: float, cut_off: Shards) -> None:
    owed = {shard: _still_owed(tx, shard, silence) for shard in sorted(cut_off.ids)}
    advancing.extend_check_ins(tx, cut_off, silence)
    waiting = select(_TABLES.id, _TABLES.guild_id).where(
        _TABLES.due_at.is_not(None),
        _TABLES.phase != Phase.PAUSE,
        _TABLES.guild_id != TERMINAL_GUILD,
    )
    for table_id, guild_id in sorted(map(tuple, tx.run(waiting))):
        if cut_off.include(guild_id):
            _give_back(tx, table_id, owed[cut_off.of(guild_id)])


def _still_owed(tx: Tx, shard: int, silence: float) -> float:
    """The part of a silence not yet given back. Two shards' returns can report one outage."""
    name, began = f"made up for {shard}", tx.now - silence
    first, last = map(float, (notes.locked(tx, name) or "0 0").split())
    overlap = max(0, min(last, tx.now) - max(first, began))
    notes.put(tx, name, f"{min(first, began) if overlap else began} {tx.now}")
    return silence - overlap


def _give_back(tx: Tx, table_id: int, seconds: float) -> None:
    """Moves a table's deadline later. It reads no game, so a broken table stops no other."""
    revision = tables.touch(tx, table_id)
    row = tx.run(select(schema.tables).filter_by(id=table_id)).one()
    if row.due_at is None:
        return
    is_hand, due_at = row.phase == Phase.HAND, row.due_at
    left = (row.stated_due_at if row.timed_from and row.stated_due_at else due_at) - tx.now
    # Someone with two seconds left cannot be expected to be watching for our return.
    allowed = row.timer if is_hand else dealer.idle_seconds(row.timer)
    left = max(left, min(max(left + seconds, GRACE_SECONDS), allowed))
    changes: dict[str, float | None] = {"due_at": tx.now + left}
    if is_hand:  # Its timer starts again once it has been shown again.
        is_paced = row.step_seconds and not row.stated_due_at
        left = row.step_seconds if is_paced else left
        bound = tx.now + left + clock.LONGEST_DELIVERY_SECONDS
        changes = {
            "due_at": bound,
            "nudge_at": row.nudge_at and row.nudge_at + bound - due_at,
            "step_seconds": left,
            "stated_due_at": None if is_paced else tx.now + left,
            "timed_from": revision,
        }
    tx.run(update(schema.tables).filter_by(id=table_id).values(changes))
