"""Finished hands and balances as rows, for the command line and for a night's host."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, select

from bot.services.core import when
from bot.services.core.transaction import Refusal, Tx
from bot.services.nights import nights
from bot.services.nights.contests import ContestStatus
from bot.services.people import ledger
from bot.services.people.members import Caller, Member, exported_id
from bot.services.play.hands import Hand
from bot.services.records.history import SETTLED, moves_by_seat, with_tables
from bot.storage import schema
from bot.storage.schema.contests import contests
from engine import options
from engine.chance import Chance
from engine.game import AnyGame
from engine.outside import is_installed, stored_game
from engine.phrases import phrase
from engine.receipt import as_json

BATCH = 500

_HANDS, _TABLES = schema.hands.c, schema.tables.c


def hands(
    tx: Tx, guild_id: int | None, night_id: int | None = None, table_id: int | None = None
) -> Iterator[dict[str, Any]]:
    query = SETTLED.join(schema.tables).order_by(_HANDS.id).limit(BATCH)
    if guild_id is not None:
        query = query.where(_TABLES.guild_id == guild_id)
    if night_id is not None:
        query = query.where(
            _TABLES.contest_id.in_(select(contests.c.id).filter_by(night_id=night_id))
        )
    if table_id is not None:
        query = query.where(_TABLES.id == table_id)
    is_scored = (contests.c.status != ContestStatus.CALLED_OFF) & ~contests.c.is_void
    about = select(contests.c.id, contests.c.night_id, is_scored)
    after = 0
    while batch := with_tables(tx, query.where(_HANDS.id > after)):
        these = contests.c.id.in_({table.contest_id or 0 for _, table in batch})
        found = {row[0]: row[1:] for row in tx.run(about.where(these))}
        for hand, table in batch:
            yield _hand(hand, table, *found.get(table.contest_id, (None, True)))
            after = hand.id


def of_night(tx: Tx, caller: Caller, member: Member, night_id: int) -> list[dict[str, Any]]:
    """For its host. Every table has closed by then, so its receipt shows these hands too."""
    night = nights.load(tx, night_id)
    if member.id != night.host_id and not caller.moderates(night.guild_id):
        raise Refusal(phrase("Only the night's host or a moderator can download its hands."))
    if not night.is_over:
        raise Refusal(phrase("This night's hands can be downloaded once it is over."))
    return list(hands(tx, None, night_id))


def balances(tx: Tx, guild_id: int | None) -> Iterator[dict[str, Any]]:
    members = schema.members.c
    query = select(members.id, members.guild_id, schema.people.c.user).join(schema.people)
    if guild_id is not None:
        query = query.where(members.guild_id == guild_id)
    held = select(schema.accounts).where(schema.accounts.c.kind == "member")
    chips = {(row.book, row.owner): row.balance for row in tx.run(held)}
    for member_id, guild, user in tx.run(query.order_by(members.guild_id, members.id)):
        balance = chips.get((ledger.guild_book(guild), member_id), 0)
        yield {"guild": str(guild), "player": exported_id(user, member_id), "balance": balance}


def _hand(hand: Hand, table: Row[Any], night_id: int | None, counts: bool) -> dict[str, Any]:
    game = stored_game(table.game, table.options)
    moves = moves_by_seat(game, hand)
    seats = [
        {
            "player": f"bot:{who.bot}" if who.bot else exported_id(who.user, who.member_id),
            "moves": [as_json(move) for move in moves[seat]],
            "payoff": hand.payoffs[seat],
            "hand": dealt,
            "name": who.name,
            "defaults": [nth for nth, each in enumerate(hand.played_by(seat)) if each.by_default],
        }
        for seat, (who, dealt) in enumerate(zip(hand.players, _dealt(game, hand), strict=True))
    ]
    return {
        "id": str(hand.id),
        "guild": str(table.guild_id),
        "table": str(hand.table_id),
        "game": table.game,
        "seats": seats,
        "at": when.iso(hand.ended_at or 0),
        "options": options.values(game) if is_installed(game) else options.split(table.options),
        "night": night_id and str(night_id),
        "scored": bool(hand.for_chips and counts),
    }


def _dealt(game: AnyGame, hand: Hand) -> list[int | None]:
    """Unknown, if the game is gone or its rules have changed."""
    seats = range(len(hand.players))
    if hand.rules_version != game.rules_version:
        return [None for _ in seats]
    state = game.deal(len(seats), Chance(hand.seed))
    return [game.view(state, seat).hand for seat in seats]
