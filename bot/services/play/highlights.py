"""A closed table's chip race and awards, from what the public saw of its hands."""

from typing import NamedTuple

from bot.services.core.transaction import Tx
from bot.services.play import hands
from bot.services.play.hands import HandStatus, Player
from bot.services.play.tables import Table
from engine import stories
from engine.game import Result
from engine.stories import Award, Finished


class Summary(NamedTuple):
    """Of a closed table's scored hands."""

    race: tuple[tuple[Player, tuple[int, ...]], ...]
    awards: tuple[Award[Player], ...]


def summary(tx: Tx, table: Table) -> Summary:
    game, played = table.terms.game, []
    for hand in hands.numbered(tx, table.id, table.warm_up + 1, table.hand_number):
        if hand.status == HandStatus.SETTLED and hand.rules_version == game.rules_version:
            state = hand.state(game)
            result = game.next_step(state)
            assert isinstance(result, Result)
            played.append(Finished(hand.number, hand.players, hand.view(game, state, None), result))
    return Summary(
        tuple((who, tuple(totals)) for who, totals in stories.race(played).items()),
        tuple(stories.awards(game, played, lambda who: who.bot is None)),
    )
