"""Scores a sealed round, a block at a time, and pays any prize. Scores it again after a ruling."""

import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import bindparam, case, func, select, update

from bot.services.core.transaction import Tx
from bot.services.people import ledger, presence
from bot.services.rounds import open_rounds
from bot.services.rounds.open_rounds import OpenRound
from bot.storage.prepared import Prepared
from bot.storage.schema import members, people
from bot.storage.schema.rounds import entries
from engine.field import Ranked, RoundRobin
from engine.formats import open_round

SCORES_A_STEP = 500

_SCORE = Prepared(
    update(entries).filter_by(round_id=bindparam("round"), member_id=bindparam("member"))
)
_ENTRIES = Prepared(
    select(entries.c.member_id, entries.c.move, entries.c.score).filter_by(
        round_id=bindparam("round")
    )
)
_USER = Prepared(
    select(people.c.user).join_from(members, people).where(members.c.id == bindparam("member"))
)


def score(tx: Tx, sealed: OpenRound) -> tuple[list[int], bool]:
    """Scores the next block of entries. Returns their members, and whether more are left."""
    game, field = sealed.game, open_rounds.field_of(tx, sealed)
    if isinstance(game, Ranked) and sealed.counts is None:
        _count_and_pay(tx, sealed, game, field)
    done = bisect_right(list(field), sealed.scored_to)
    block = slice(done, done + SCORES_A_STEP)
    member_ids = list(field)[block]
    scores: Sequence[float | None] = [None] * len(member_ids)
    if len(field) >= sealed.occasion.fewest:
        scores = open_round.scores(game, list(field.values()), block)
    scored = zip(member_ids, scores, strict=True)
    tx.rows(_SCORE, *({"round": sealed.id, "member": m, "score": each} for m, each in scored))
    # A field of several blocks is placed in a step of its own.
    if has_more := bool(member_ids) and len(field) > SCORES_A_STEP:
        open_rounds.change(tx, sealed, scored_to=member_ids[-1])
    else:
        _place(tx, sealed)
    return member_ids, has_more


def rescore(tx: Tx, closed: OpenRound) -> None:
    """After entries were struck or put back. It takes time in proportion to the entries."""
    game, field = closed.game, open_rounds.field_of(tx, closed)
    every = tx.rows(_ENTRIES, {"round": closed.id})
    before = {who: each for who, _, each in every if each is not None}
    scores: Mapping[int, float] = {}
    if len(field) >= closed.occasion.fewest:
        if isinstance(game, RoundRobin):
            restore = game.entry.space.restore
            moves = {who: field[who] if who in field else restore(move) for who, move, _ in every}
            scores = open_round.rescored(game, moves, before, field)
        else:
            scores = dict(zip(field, open_round.scores(game, [*field.values()]), strict=True))
    changed = [who for who, _, each in every if each != scores.get(who)]
    tx.rows(_SCORE, *({"round": closed.id, "member": m, "score": scores.get(m)} for m in changed))
    _place(tx, closed)
    if isinstance(game, Ranked):
        open_rounds.change(tx, closed, counts=_as_stored(Counter(field.values())))


def _place(tx: Tx, found: OpenRound) -> None:
    """Stores each entry's place, so that **My result** need not read the field."""
    score, in_round = entries.c.score, entries.c.round_id == found.id
    place = case((score.is_not(None), func.rank().over(order_by=score.desc().nulls_last())))
    ranked = select(entries.c.member_id, place.label("place")).where(in_round).subquery()
    theirs = update(entries).where(in_round, entries.c.member_id == ranked.c.member_id)
    has_moved = entries.c.place.is_distinct_from(ranked.c.place)
    tx.run(theirs.where(has_moved).values(place=ranked.c.place))
    scored = tx.run(select(func.count(score)).where(in_round)).scalar_one()
    open_rounds.change(tx, found, scored=scored)


def _as_stored(counts: Mapping[Any, int]) -> str:
    return json.dumps(counts, separators=(",", ":"))


def _count_and_pay(tx: Tx, sealed: OpenRound, game: Ranked, field: Mapping[int, Any]) -> None:
    """In the step that seals the round, so that a winner found to have left is passed over."""
    counts, prize = Counter(field.values()), 0
    if sealed.occasion.has_prize and len(field) > 1 and (winning := game.winning(counts)):
        (winner,) = (member_id for member_id, pick in field.items() if pick in winning)
        presence.confirm(tx, sealed.guild_id, [tx.rows(_USER, {"member": winner})[0].user])
        prize = open_round.prize(len(field))
        paid = ledger.Transfer(ledger.HOUSE, ledger.wallet(winner), prize)
        ledger.post(tx, ledger.guild_book(sealed.guild_id), {f"number:{sealed.id}": paid})
    open_rounds.change(tx, sealed, counts=_as_stored(counts), prize=prize)
