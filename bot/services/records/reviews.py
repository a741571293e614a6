"""The coach's look at a member's finished hands. A hand in play is never read here."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select

from bot.services.core.runner import Runner
from bot.services.core.transaction import Refusal, Tx
from bot.services.people.members import Caller, member_of
from bot.services.play import hands, tables
from bot.services.play.hands import Hand, HandStatus, Player
from bot.storage import schema
from engine import options
from engine.coach.decisions import Decision, Judge
from engine.coach.habits import Leak, find_leak
from engine.coach.results import Played, Split, split
from engine.family import family_of
from engine.game import AnyGame, View
from engine.opponents import NASH
from engine.outside import check_installed
from engine.phrases import phrase
from engine.policy import Policy

MOST_HANDS = 200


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
    seats: int
    payoff: int
    decisions: list[Decision]
    end: View
    scored_hands: int
    """How many of them the totals are over: a warm-up is left out."""
    net: int
    split: Split
    only_nash: bool
    """Every rival in those hands was the `nash` bot."""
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
    nothing = phrase("You have no finished hand to review there yet. Play one with `/play`.")
    if table_id is None:
        latest = tx.run(finished.where(seats.member_id == member_id).limit(1)).first()
        if latest is None:
            raise Refusal(phrase("You have no finished hand to review yet. Play one with `/play`."))
        table_id = latest.table_id
    table = tables.load(tx, table_id, caller)
    sitter, game = table.sitter_for(caller.user), table.terms.game
    if sitter is None:
        raise Refusal(nothing)
    check_installed(game)
    same_rules = columns.rules_version == game.rules_version
    here = select(schema.hands).filter_by(table_id=table.id, status=HandStatus.SETTLED)
    played = hands.load(tx, here.where(same_rules).order_by(columns.number))
    session = [hand for hand in played if hand.seat_of(sitter.member_id) is not None]
    if not session:
        raise Refusal(nothing)
    # A subquery, so that the member's hands lead to their tables, and not the other way about.
    its = schema.tables.c
    is_alike = select((its.game == game.key) & (its.options == options.as_text(game)))
    is_alike = is_alike.where(its.id == columns.table_id)
    lately = finished.where(same_rules, hands.seated_lately(sitter.member_id))
    alike = hands.load(tx, lately.where(is_alike.scalar_subquery()).limit(MOST_HANDS))
    return Material(table.id, sitter.member_id, game, session, alike, table.warm_up)


def _judge(material: Material, policies: dict[int, Policy], number: int | None) -> Review:
    table_id, member_id, game, session, alike, warm_up = material
    sides = {hand.number: hand.side_of(game, member_id) for hand in session}
    number = number or session[-1].number
    if number not in sides:
        raise Refusal(
            phrase(
                "Hand {number} is not one that you finished, or it was voided. Your latest is "
                "{latest}.",
                number=number,
                latest=max(sides),
            )
        )
    seats, family = len(sides[number].end.hands), family_of(game)
    # A move made by default is no habit.
    chosen = [
        hand for hand in alike if len(hand.players) == seats and not hand.timed_out(member_id)
    ]
    known = [hand.side_of(game, member_id) for hand in reversed(chosen)]
    scored = [
        Played(sides[hand.number], _rivals(hand, member_id))
        for hand in session
        if hand.number > warm_up
    ]
    return Review(
        table_id=table_id,
        game=game,
        numbers=list(sides),
        number=number,
        seats=seats,
        payoff=sides[number].payoff,
        decisions=list(Judge(game, seats, policies[seats]).decisions(sides[number])),
        end=sides[number].end,
        scored_hands=len(scored),
        net=sum(each.side.payoff for each in scored),
        split=split(game, policies, scored),
        only_nash=not any(each.rivals for each in scored),
        hands_known=len(known) if family.coaching or family.learner else None,
        leak=find_leak(game, seats, policies[seats], known),
    )


def _rivals(hand: Hand, member_id: int) -> dict[int, Player]:
    """By seat, but for `nash`, whose play needs no reading."""
    return {
        seat: player
        for seat, player in enumerate(hand.players)
        if player.member_id != member_id and player.bot != NASH
    }
