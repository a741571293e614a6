"""Announces a day's rounds: on one card in the daily channel, or else each where it was played."""

from typing import NamedTuple

from sqlalchemy import select

from bot.services.core import outbox
from bot.services.core.outbox import Topic
from bot.services.core.transaction import Tx
from bot.services.people.servers import settings_of
from bot.services.rounds import daily_number, open_rounds, showdown_results
from bot.services.rounds.open_rounds import Kind, OpenRound, Status
from bot.storage.schema.rounds import open_rounds as rows

_TOPICS = {Kind.NUMBER: Topic.DAILY_NUMBER, Kind.SHOWDOWN: Topic.SHOWDOWN}


class Card(NamedTuple):
    first: OpenRound
    showdown: showdown_results.Result | None
    number: daily_number.Draw | None


def announce(tx: Tx, closed: OpenRound) -> None:
    """The card waits for the day's other round, and is known by the id of the first."""
    if daily_channel := settings_of(tx, closed.guild_id).daily_channel:
        day = _of_the_day(tx, closed, lock=True)
        is_played = any(open_rounds.entrants(tx, each) for each in day)
        if is_played and all(each.status == Status.CLOSED for each in day):
            outbox.post(tx, Topic.DAILY_CARD, day[0].id, closed.guild_id, daily_channel)
    elif channel_id := open_rounds.results_channel(tx, closed):
        outbox.post(tx, _TOPICS[closed.kind], closed.id, closed.guild_id, channel_id)


def card(tx: Tx, guild_id: int, round_id: int) -> Card | None:
    first = open_rounds.find(tx, guild_id, round_id)
    if first is None:
        return None
    ids = {each.kind: each.id for each in _of_the_day(tx, first)}
    return Card(
        first,
        showdown_results.result(tx, guild_id, ids.get(Kind.SHOWDOWN, 0)),
        daily_number.result(tx, guild_id, ids.get(Kind.NUMBER, 0)),
    )


def _of_the_day(tx: Tx, one: OpenRound, lock: bool = False) -> list[OpenRound]:
    query = select(rows).filter_by(guild_id=one.guild_id, day=one.day).order_by(rows.c.id)
    query = query.where(rows.c.kind.in_(_TOPICS))
    return list(map(open_rounds.of_row, tx.run(query.with_for_update() if lock else query)))
