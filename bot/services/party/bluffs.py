"""Showing a bluff that the rules kept hidden. Only its owner can."""

from bot.services.core.transaction import Refusal, Tx
from bot.services.people import standing
from bot.services.people.members import Caller, member_of
from bot.services.play import hands, honours, tables
from bot.services.play.hands import HandStatus
from bot.services.play.tables import Phase
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from engine.game import Result
from engine.phrases import phrase
from engine.stories import hidden_bluff

LATEST_SECONDS = 3_600


def show(tx: Tx, caller: Caller, table_id: int, number: int) -> None:
    """Shows it in the reveal, or in a message of its own if that is no longer kept current."""
    with tables.locked(tx, table_id, caller) as table:
        member, game = member_of(tx, caller, table.guild_id), table.terms.game
        standing.check_not_barred(tx, member)
        hand = next(iter(hands.numbered(tx, table_id, number)), None)
        seat = hand.seat_of(member.id) if hand and hand.status == HandStatus.SETTLED else None
        if hand is None or seat is None or hand.rules_version != game.rules_version:
            raise Refusal(phrase("That is not a finished hand of yours."))
        if hand.bluff_shown:
            raise Refusal(phrase("That bluff has been shown already."))
        latest = table.hand_number - (table.phase == Phase.HAND)
        if number < latest or (table.phase == Phase.CLOSED and _is_old(tx, hand)):
            raise Refusal(phrase("The table has moved on, so that bluff stays your secret."))
        state = hand.state(game)
        result = game.next_step(state)
        assert isinstance(result, Result)
        story = hidden_bluff(game, game.view(state, seat), game.view(state, None), result)
        if story is None:
            raise Refusal(phrase("You have no hidden bluff in that hand."))
        hand.bluff_shown = True
        hands.save_story(tx, hand, story)
        if table.phase == Phase.CLOSED:
            honours.revise_awards(tx, table)
        if table.phase == Phase.CLOSED and table.channel_id and not table.terms.lesson:
            outbox.post(tx, Topic.BLUFF, table.id, table.guild_id, table.channel_id)


def _is_old(tx: Tx, hand: hands.Hand) -> bool:
    return tx.now > (hand.ended_at or 0) + LATEST_SECONDS
