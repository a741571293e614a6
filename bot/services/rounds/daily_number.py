"""The daily number: one round a day of smallest number, for a prize from the house."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import bindparam, select

from bot.services.core.transaction import Refusal, Tx
from bot.services.people import ledger, presence
from bot.services.people.members import Caller, Member
from bot.services.rounds import open_rounds
from bot.services.rounds.open_rounds import Kind, OpenRound
from bot.storage.prepared import Prepared
from bot.storage.schema import members, people
from bot.storage.schema.rounds import entries
from engine import prize_draw
from engine.phrases import phrase

_PICKER = Prepared(
    select(members.c.id, members.c.name, people.c.user)
    .select_from(entries.join(members).join(people))
    .where(entries.c.round_id == bindparam("round"), entries.c.move == bindparam("picked"))
)


@dataclass(frozen=True)
class Draw:
    """A closed round."""

    round_id: int
    day: date
    counts: dict[int, int]
    number: int | None
    winner: str | None
    prize: int

    @property
    def entrants(self) -> int:
        return sum(self.counts.values())


@dataclass(frozen=True)
class Today:
    """What one member may know before the close."""

    guild_name: str
    closes_at: float
    entrants: int
    pick: int | None
    streak: int
    best_streak: int
    last: Draw | None


def pick(tx: Tx, caller: Caller, channel_id: int, text: str) -> Member:
    member = open_rounds.daily_entrant(tx, caller, phrase("The daily number"))
    number = prize_draw.read_pick(text)
    locked = open_rounds.lock(tx, open_rounds.current(tx, member.guild_id, Kind.NUMBER))
    if locked is None:
        return pick(tx, caller, channel_id, text)
    open_rounds.enter(tx, locked, member, channel_id, str(number), caller.sent_at)
    return member


def score(tx: Tx, sealed: OpenRound) -> None:
    counts, prize = open_rounds.count_picks(tx, sealed).picks, 0
    if number := prize_draw.winning_number(counts):
        prize = prize_draw.prize(sum(counts.values()))
        (winner,) = tx.rows(_PICKER, {"round": sealed.id, "picked": str(number)})
        presence.confirm(tx, sealed.guild_id, [winner.user])
        paid = ledger.Transfer(ledger.HOUSE, ledger.wallet(winner.id), prize)
        ledger.post(tx, ledger.guild_book(sealed.guild_id), {f"number:{sealed.id}": paid})
    open_rounds.change(tx, sealed, prize=prize)


def today(tx: Tx, member: Member) -> Today:
    seen = open_rounds.today(tx, member, Kind.NUMBER)
    return Today(
        guild_name=member.guild_name,
        closes_at=seen.round.closes_at,
        entrants=seen.entrants,
        pick=int(seen.latest.move) if seen.has_entered else None,
        streak=seen.streak,
        best_streak=seen.latest.best_streak,
        last=_draw(tx, seen.last_closed) if seen.last_closed else None,
    )


def result(tx: Tx, guild_id: int, round_id: int) -> Draw | None:
    found = open_rounds.closed(tx, guild_id, round_id, Kind.NUMBER)
    return _draw(tx, found) if found else None


def my_result(tx: Tx, member: Member, round_id: int) -> tuple[Draw, int | None]:
    """A closed round, and the member's pick in it."""
    found = open_rounds.closed(tx, member.guild_id, round_id, Kind.NUMBER)
    if found is None:
        raise Refusal(phrase("That round has no result here. Use `/number` to see today's."))
    mine = open_rounds.move_of(tx, found, member)
    return _draw(tx, found), int(mine) if mine else None


def _draw(tx: Tx, found: OpenRound) -> Draw:
    counts = found.picks
    number = prize_draw.winning_number(counts)
    winners = tx.rows(_PICKER, {"round": found.id, "picked": str(number)}) if number else []
    winner = winners[0].name if winners else None
    return Draw(found.id, found.date, counts, number, winner, found.prize or 0)
