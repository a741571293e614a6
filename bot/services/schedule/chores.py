"""Every stored deadline. The sweeper does each chore as it falls due."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sqlalchemy import Select, literal, select, union_all

from bot.services.competitions import counting, dailies, turnover
from bot.services.core.shards import EVERY_SERVER, Shards
from bot.services.core.transaction import Tx
from bot.services.nights import advancing, contests, ratings, series
from bot.services.party import challenges
from bot.services.play import deadlines
from bot.services.privacy import purge, retention, strays
from bot.services.rounds import reminders
from bot.services.schedule import outages, undelivered
from bot.services.views import contacts
from bot.storage.prepared import Prepared
from bot.storage.schema.servers import departures


class Chore(NamedTuple):
    name: str
    due: Select[*tuple[Any, ...]]
    """The id, first, and the `guild_id` of all that is due by the bound parameter `now`."""
    do: Callable[[Tx, int], bool | None]
    """Must lock its row, and check again that it is due. A long job does one short step, and
    returns True if there is more to do. Until it is finished, it stays due."""
    of_table: bool = False
    """If such a chore fails, its table is refunded and closed. Any other is tried again."""
    can_wait: bool = False
    """Whether play goes before it."""
    forgets: bool = False
    """Whether it deletes data that has expired. That goes on after the bot has been removed."""


CHORES: list[Chore] = [
    Chore("The deadline of table", deadlines.DUE, deadlines.enforce, of_table=True),
    Chore("The deadline of table", deadlines.TIME_IS_SHORT, deadlines.enforce, of_table=True),
    Chore("Open round", dailies.DUE, dailies.advance, can_wait=True),
    Chore("Open round", dailies.CROWDS_DUE, dailies.advance),
    Chore("The reminder of member", reminders.DUE, reminders.send, can_wait=True),
    Chore("The season of server", turnover.DUE, turnover.catch_up, can_wait=True),
    Chore("Night", advancing.DUE, advancing.advance),
    Chore("The result of night", counting.DUE, counting.count, can_wait=True),
    Chore("The sequel to night", series.DUE, series.plan_next, can_wait=True),
    Chore("Contest", contests.FINISHED, advancing.score_round),
    Chore(
        "The data of server", retention.DUE, retention.delete_if_due, can_wait=True, forgets=True
    ),
    Chore("The data of server", purge.DUE, purge.step, can_wait=True, forgets=True),
    Chore(
        "The people of no server, on shard", strays.DUE, strays.expire, can_wait=True, forgets=True
    ),
    Chore("The contact of member", contacts.EXPIRED, contacts.forget_expired, forgets=True),
    Chore(
        "The challenge of table",
        challenges.EXPIRED,
        challenges.forget_expired,
        can_wait=True,
        forgets=True,
    ),
    Chore("The refused message", undelivered.DUE, undelivered.try_again, can_wait=True),
    Chore("The ratings of server", ratings.DUE, ratings.replay, can_wait=True),
]


def _tagged(kind: int, chore: Chore) -> Select[*tuple[Any, ...]]:
    """In a server that has removed the bot, nothing is due but a last hand, and forgetting."""
    due, columns = chore.due, chore.due.selected_columns
    if not (chore.forgets or chore.of_table):
        due = due.where(columns.guild_id.not_in(select(departures.c.guild_id)))
    return due.with_only_columns(literal(kind), columns[0].label("subject"), columns.guild_id)


_DUE = Prepared(union_all(*(_tagged(kind, chore) for kind, chore in enumerate(CHORES))))


def due(tx: Tx, shards: Shards = EVERY_SERVER, patience: float = 0) -> list[tuple[Chore, int]]:
    """`patience` is how long a hand waits past its deadline."""
    patience = max(patience, outages.wait_for_dms(tx, shards))
    rows = tx.rows(_DUE, {"now": tx.now, "hands_due_by": tx.now - patience})
    # A server that is being deleted has no other chore.
    going = {guild_id for kind, _, guild_id in rows if CHORES[kind].do is purge.step}
    return [
        (CHORES[kind], subject)
        for kind, subject, guild_id in rows
        if shards.include(guild_id) and (guild_id not in going or CHORES[kind].do is purge.step)
    ]
