"""Undoing a hand or a round. A void hand keeps its moves, so that its receipt still verifies."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import select, update

from bot.services.admin import round_rulings
from bot.services.competitions import champions, corrections
from bot.services.core.transaction import Refusal, Tx, lengthy
from bot.services.nights import nights, ratings
from bot.services.nights.contests import ContestStatus
from bot.services.people import ledger, moderator_log, servers
from bot.services.people.ledger import HOUSE, Transfer
from bot.services.people.members import Caller, Member
from bot.services.people.moderator_log import Deed, Entry
from bot.services.play import hands, honours, seating, tables, totals
from bot.services.play.hands import Hand, HandStatus
from bot.services.play.tables import Phase
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.seasons import calendar
from bot.storage import schema
from bot.storage.schema.contests import contests, placings
from engine.phrases import phrase

Voided = tuple[str, Sequence[int]]
"""What it was, for the log, and the members who played in it."""

_WHAT = re.compile(r"(table|night) (\d{1,18}) (?:hand|round) (\d{1,9})|round (\d{1,18})")


@lengthy
def void(tx: Tx, caller: Caller, what: str, reason: str) -> Entry:
    """`what` is like `table 12 hand 3`, `night 7 round 2` or `round 5`. Its players are told."""
    by = moderator_log.moderator(tx, caller)
    if not (named := _WHAT.fullmatch(" ".join(what.lower().replace(",", " ").split()))):
        raise Refusal(
            phrase(
                "Pick one from the list, or type it like `table 12 hand 3`, `night 7 round 2` or "
                "`round 5`."
            )
        )
    if named[4]:
        found = round_rulings.disputed(tx, by, int(named[4]))
        detail, players = found.label, round_rulings.void(tx, found)
    else:
        undo = _void_hand if named[1] == "table" else _void_round
        detail, players = undo(tx, caller, by, int(named[2]), int(named[3]))
    entry = moderator_log.record(tx, by, Deed.VOID, reason, detail)
    moderator_log.tell(tx, entry, by.guild_id, players)
    return entry


def _void_round(tx: Tx, caller: Caller, by: Member, night_id: int, number: int) -> Voided:
    calendar.lock(tx, by.guild_id)
    its = select(contests).filter_by(guild_id=by.guild_id, night_id=night_id, round=number)
    if not (rows := tx.run(its.filter_by(status=ContestStatus.SCORED)).all()):
        raise Refusal(
            phrase(
                "Game night {night} has no finished round {number} here.",
                night=night_id,
                number=number,
            )
        )
    seating.check_impartial(tx, caller, night_id)
    if rows[0].is_void:
        raise Refusal(phrase("That round is void already."))
    night, ids = nights.load(tx, night_id), [row.id for row in rows]
    if not (night.rules.is_for_all or night.is_over):
        raise Refusal(
            phrase("That knockout is still going on. Disqualify a player from it, or cancel it.")
        )
    tx.run(update(contests).where(contests.c.id.in_(ids)).values(is_void=True))
    honours.void_contests(tx, ids)
    ratings.reconsider(tx, by.guild_id, placings.c.contest_id.in_(ids))
    if season := corrections.season_of(tx, corrections.recount(tx, night_id)):
        champions.correct(tx, season)
    outbox.correct(tx, Topic.ROUND, ids[-1])
    players = select(placings.c.member_id).where(placings.c.contest_id.in_(ids)).distinct()
    detail = phrase("round {number} of game night {night}", number=number, night=night_id)
    return detail, tx.run(players).scalars().all()


def _void_hand(tx: Tx, caller: Caller, by: Member, table_id: int, number: int) -> Voided:
    table = tx.run(select(schema.tables).filter_by(id=table_id, guild_id=by.guild_id)).first()
    if table is None:
        raise Refusal(
            phrase(
                "There is no table {table_id} in this server. Its number is in its title.",
                table_id=table_id,
            )
        )
    if table.contest_id:
        contest = tx.run(select(contests).filter_by(id=table.contest_id)).one()
        raise Refusal(
            phrase(
                "That table was part of a round, which is scored as a whole. Void `night {night} "
                "round {number}`.",
                night=contest.night_id,
                number=contest.round,
            )
            if contest.night_id
            else phrase("That was a match in a past ladder. You can disqualify a player from it.")
        )
    if table.book is None:
        raise Refusal(
            phrase("That was a practice table, so there are no chips or results to undo.")
        )
    if table.phase != Phase.CLOSED:
        raise Refusal(
            phrase(
                "That table is still open. End it first: `/table show table:{table_id}` leads to "
                "its **Host** menu.",
                table_id=table_id,
            )
        )
    if not 1 <= number <= table.hand_number:
        raise Refusal(
            phrase(
                "Table {table_id} has no hand {number}: it dealt {hand_number}.",
                table_id=table_id,
                number=number,
                hand_number=table.hand_number,
            )
        )
    # Locked, so that two voids at one table give its awards again one after the other.
    tx.run(select(schema.tables.c.id).filter_by(id=table_id).with_for_update(key_share=True))
    (hand,) = hands.numbered(tx, table_id, number)
    if hand.seat_of(by.id) is not None:
        raise Refusal(seating.OWN_CONTEST)
    settled = update(schema.hands).filter_by(id=hand.id, status=HandStatus.SETTLED)
    if not tx.run(settled.values(status=HandStatus.VOID)).rowcount:
        raise Refusal(phrase("That hand has been voided or refunded already."))
    shortfall = _pay_back(tx, table.book, hand)
    _uncount(tx, by.guild_id, table.game, hand)
    honours.void_hand(tx, tables.load(tx, table_id), hand)
    detail = phrase("hand {hand} of table {table}", hand=number, table=table_id)
    if shortfall:
        detail = phrase(
            "{hand} (the house covered {chips:,} already spent)", hand=detail, chips=shortfall
        )
    return detail, [each.member_id for each in hand.players if each.member_id]


def _pay_back(tx: Tx, book: str, hand: Hand) -> int:
    """Losers are repaid in full. Returns what winners no longer had, which the house makes up."""
    wanted, shortfall = {}, 0
    for seat, (player, payoff) in enumerate(zip(hand.players, hand.payoffs, strict=True)):
        if player.member_id is None:
            continue  # A bot's chips are the house's own.
        wallet = ledger.wallet(player.member_id)
        ends = (wallet, HOUSE) if payoff > 0 else (HOUSE, wallet)
        spent = max(0, payoff - ledger.locked_balance(tx, book, player.member_id))
        wanted[f"void:{hand.id}:{seat}"] = Transfer(*ends, abs(payoff))
        wanted[f"cover:{hand.id}:{seat}"] = Transfer(HOUSE, wallet, spent)
        shortfall += spent
    ledger.post(tx, book, wanted)
    return shortfall


def _uncount(tx: Tx, guild_id: int, game: str, hand: Hand) -> None:
    assert hand.ended_at is not None
    # It was counted under its date in the zone of the time, which may have changed since.
    then = datetime.fromtimestamp(hand.ended_at, servers.zone_at(tx, guild_id, hand.ended_at))
    same_date = then.replace(hour=12, tzinfo=servers.settings_of(tx, guild_id).timezone)
    totals.count(tx, guild_id, game, replace(hand, ended_at=same_date.timestamp()), times=-1)
