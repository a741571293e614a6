"""The coach's look at a member's finished hands. A hand in play is never read here."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select

from bot.services.core.runner import Runner
from bot.services.core.transaction import Refusal, Tx
from bot.services.people.members import Caller, member_of
from bot.services.play import hands, tables
from bot.services.play.hands import Hand, HandStatus
from bot.storage import schema
from engine import options
from engine.coach.decisions import Decision, Judge
from engine.coach.habits import Leak, find_leak
from engine.family import family_of
from engine.game import AnyGame
from engine.outside import check_installed
from engine.policy import Policy

MOST_HANDS = 500


class Material(NamedTuple):
    table_id: int
    member_id: int
    game: AnyGame
    session: list[Hand]
    alike: list[Hand]
    """The member's latest hands with the same options, at any table."""
    warm_up: int


@dataclass(frozen=True)
class Review:
    table_id: int
    game: AnyGame
    numbers: list[int]
    """Of the member's finished hands at this table."""
    number: int
    payoff: int
    decisions: list[Decision]
    scored_hands: int
    """How many of them the totals are over: a warm-up is left out."""
    net: int
    lost_by_play: float
    """In chips, over the whole session."""
    hands_known: int | None
    """None in a game whose habits the coach does not model."""
    leak: Leak | None


async def review(
    runner: Runner, caller: Caller, table_id: int | None, number: int | None
) -> Review:
    """Reviews one of the caller's hands and its table: by default, the latest."""
    member_id = None if table_id else (await runner.transact(member_of, caller)).id
    material = await runner.read(_gather, caller, table_id, member_id)
    policies = {
        seats: await runner.policies.solved(material.game, seats, material.member_id)
        for seats in {len(hand.players) for hand in material.session}
    }
    return await runner.compute(_judge, material, policies, number)


def _gather(tx: Tx, caller: Caller, table_id: int | None, member_id: int | None) -> Material:
    seats, columns = schema.hand_seats.c, schema.hands.c
    finished = (
        select(schema.hands).join(schema.hand_seats).where(columns.status == HandStatus.SETTLED)
    )
    finished = finished.order_by(seats.hand_id.desc())
    nothing = "You have no finished hand to review there yet. Play one with `/play`."
    if table_id is None:
        latest = tx.run(finished.where(seats.member_id == member_id).limit(1)).first()
        if latest is None:
            raise Refusal(nothing.replace(" there", ""))
        table_id = latest.table_id
    table = tables.load(tx, table_id, caller)
    sitter, game = table.sitter_for(caller.user), table.terms.game
    if sitter is None:
        raise Refusal(nothing)
    check_installed(game)
    mine = finished.where(
        seats.member_id == sitter.member_id, columns.rules_version == game.rules_version
    )
    session = hands.load(tx, mine.where(columns.table_id == table.id))[::-1]
    if not session:
        raise Refusal(nothing)
    same_game = (schema.tables.c.game == game.key) & (
        schema.tables.c.options == options.as_text(game)
    )
    alike = hands.load(tx, mine.join(schema.tables).where(same_game).limit(MOST_HANDS))
    return Material(table.id, sitter.member_id, game, session, alike, table.warm_up)


def _judge(material: Material, policies: dict[int, Policy], number: int | None) -> Review:
    table_id, member_id, game, session, alike, warm_up = material
    judges = {seats: Judge(game, seats, policy) for seats, policy in policies.items()}
    sides = {hand.number: hand.side_of(game, member_id) for hand in session}
    decisions = {
        hand.number: list(judges[len(hand.players)].decisions(sides[hand.number]))
        for hand in session
    }
    number = number or session[-1].number
    if number not in sides:
        raise Refusal(
            f"Hand {number} is not one that you finished, or it was voided. "
            f"Your latest is {max(sides)}."
        )
    seats = len(sides[number].end.hands)
    # A move made by default is no habit.
    chosen = [
        hand for hand in alike if len(hand.players) == seats and not hand.timed_out(member_id)
    ]
    views = [hand.side_of(game, member_id).end for hand in reversed(chosen)]
    scored = [each for each in sides if each > warm_up]
    has_habits = family_of(game).habits is not None
    return Review(
        table_id=table_id,
        game=game,
        numbers=list(sides),
        number=number,
        payoff=sides[number].payoff,
        decisions=decisions[number],
        scored_hands=len(scored),
        net=sum(sides[each].payoff for each in scored),
        lost_by_play=game.unit * sum(each.loss for hand in scored for each in decisions[hand]),
        hands_known=len(views) if has_habits else None,
        leak=find_leak(game, seats, policies[seats], views) if has_habits else None,
    )
