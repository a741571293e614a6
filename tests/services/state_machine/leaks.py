"""Changes each secret for a moment. Only its owner may see a difference."""

from contextlib import contextmanager
from unittest.mock import patch

from sqlalchemy import update

from bot.services.play import hands
from bot.services.rounds import results
from bot.services.views import snapshots
from bot.storage import schema
from bot.storage.schema.rounds import entries
from engine import contract
from engine.chance import Chance
from engine.moves import written
from tests.services.state_machine.checks import rows


def no_view_has_anothers_secret(tx):
    for table, secret in rows(tx, "SELECT id, secret FROM tables WHERE phase != 'closed'"):
        before = snapshots.snapshot(tx, table)
        assert bytes(secret).hex() not in repr(before)
        if before.table.hand:
            (hand,) = hands.numbered(tx, table, before.table.hand.number)
            _the_deal_is_hidden(tx, before, hand)
            _sealed_moves_are_hidden(tx, before, hand)


def _the_deal_is_hidden(tx, before, hand):
    """Every hand is dealt anew, and so is each card that is not yet turned."""
    seed = bytes(hand.seed)
    other = contract.redealt(hand.state(before.table.terms.game), seed, seed[::-1])
    with (
        _changed(tx, schema.hands, {"id": hand.id}, "seed", seed, other.seed),
        patch.object(hands, "Chance", lambda its: other if its == other.seed else Chance(its)),
    ):
        assert _seen(snapshots.snapshot(tx, hand.table_id)) == _seen(before), "The deal shows."


def _sealed_moves_are_hidden(tx, before, hand):
    """A bot's too, and the default of someone who has left."""
    game = before.table.terms.game
    step = game.next_step(hand.state(game))
    for seat, made in hand.answers(hand.step, step).items():
        owner, other = hand.players[seat].member_id, _other_than(made, step.asks[seat])
        key = {"hand_id": hand.id, "step": hand.step, "seat": seat}
        with _changed(tx, schema.moves, key, "move", written(made), written(other)):
            after = snapshots.snapshot(tx, hand.table_id)
        assert owner is None or after.seats[owner].hand.move == other
        assert _seen(after, but=owner) == _seen(before, but=owner), "A sealed move shows."


def entries_stay_sealed(tx):
    for round_id, guild in rows(
        tx, "SELECT id, guild_id FROM open_rounds WHERE status != 'closed'"
    ):
        shown = results.result(tx, guild, round_id)
        assert not (shown.top or shown.winners or shown.season or shown.shift), shown
        assert str(round_id) not in [each["id"] for each in results.export(tx, guild)]
        for member, made in rows(
            tx, f"SELECT member_id, move FROM entries WHERE round_id = {round_id} LIMIT 1"
        ):
            ask, key = shown.round.game.entry, {"round_id": round_id, "member_id": member}
            other = written(_other_than(ask.space.restore(made), ask))
            with _changed(tx, entries, key, "move", made, other):
                assert results.result(tx, guild, round_id) == shown, "An entry shows."


def _other_than(move, ask):
    return ask.moves[-1] if move == ask.moves[0] else ask.moves[0]


@contextmanager
def _changed(tx, table, key, column, old, new):
    tx.run(update(table).filter_by(**key).values({column: new}))
    yield
    tx.run(update(table).filter_by(**key).values({column: old}))


def _seen(snapshot, but=None):
    """All that the public and the seats see, apart from each seat's own hand."""

    def blind(seat):
        if seat.hand is None:
            return seat
        view = seat.hand.view
        others = tuple(held for at, held in enumerate(view.hands) if at != view.seat)
        return seat._replace(hand=seat.hand._replace(view=view._replace(hands=others)))

    return snapshot.table, [blind(seat) for owner, seat in snapshot.seats.items() if owner != but]
