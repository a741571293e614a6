"""A knockout's bracket: its draw, and who goes through."""

from collections.abc import Collection, Mapping, Sequence
from math import inf
from typing import NamedTuple

from sqlalchemy import insert, select

from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.storage.schema import members
from bot.storage.schema.contests import berths
from engine import pairing

TIE_BREAKS, TIE_BREAK_HANDS = 2, 2


class Berth(NamedTuple):
    member_id: int
    seed: int
    name: str
    username: str | None


class Match(NamedTuple):
    slot: int
    sides: list[Berth]
    """The higher seed first. There is only one in a bye."""
    winner: Berth | None


class Bracket(NamedTuple):
    berths: list[dict[int, Berth]]
    """By round from 0, then slot. After the final comes the champion."""

    @property
    def rounds(self) -> int:
        return len(self.berths) - 1

    @property
    def champion(self) -> Berth | None:
        return self.berths[-1].get(0)

    @property
    def still_in(self) -> set[int]:
        played = (each for number in range(self.rounds) for each in self.matches(number + 1))
        out = {side for each in played for side in each.sides if each.winner not in (None, side)}
        return {each.member_id for each in self.berths[0].values() if each not in out}

    def matches(self, number: int) -> list[Match]:
        here, after = self.berths[number - 1 : number + 1]
        found = []
        for slot in sorted({each // 2 for each in here}):
            sides = [here[each] for each in (2 * slot, 2 * slot + 1) if each in here]
            found.append(Match(slot, sorted(sides, key=lambda side: side.seed), after.get(slot)))
        return found


def load(tx: Tx, night_id: int, rounds: int) -> Bracket:
    found = Bracket([{} for _ in range(rounds + 1)])
    query = select(berths, members.c.name, members.c.username).join(members)
    for row in tx.run(query.where(berths.c.night_id == night_id)):
        found.berths[row.round - 1][row.slot] = from_row(Berth, row)
    return found


def draw(tx: Tx, night_id: int, ranked: Sequence[int]) -> int:
    """`ranked` has the top seed first. Returns the number of rounds."""
    slots = pairing.bracket(ranked)
    rows = [
        {"slot": slots.index(member_id), "member_id": member_id, "seed": seed}
        for seed, member_id in enumerate(ranked, 1)
    ]
    tx.run(insert(berths).values(night_id=night_id, round=1), rows)
    return len(slots).bit_length() - 1


def walk_over(
    tx: Tx, night_id: int, bracket: Bracket, number: int, able: Collection[int]
) -> list[list[int]]:
    """Decides a round's byes and no-shows. Returns the pairs that have to play."""
    pairs = []
    for match in bracket.matches(number):
        here = [side for side in match.sides if side.member_id in able]
        if match.winner is None and len(here) == 2:
            pairs.append([side.member_id for side in here])
        elif match.winner is None:
            _send_through(tx, night_id, number, match, (here or match.sides)[0])
    return pairs


def settle(
    tx: Tx, night_id: int, bracket: Bracket, number: int, nets: Mapping[int, int | None], ties: int
) -> bool:
    """`nets` has None for a leaver, and `ties` counts tie-breaks so far. False if one is due."""
    is_settled = True
    for match in bracket.matches(number):
        if match.winner is None:
            chips = (nets.get(side.member_id) for side in match.sides)
            higher, lower = (-inf if each is None else each for each in chips)
            if higher == lower != -inf and ties < TIE_BREAKS:
                is_settled = False
            else:
                _send_through(tx, night_id, number, match, match.sides[lower > higher])
    return is_settled


def _send_through(tx: Tx, night_id: int, number: int, match: Match, winner: Berth) -> None:
    berth = {"slot": match.slot, "member_id": winner.member_id, "seed": winner.seed}
    tx.run(insert(berths).values(night_id=night_id, round=number + 1, **berth))
