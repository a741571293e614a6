"""Which charts each game has."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bot.screens.charts import areas, bands, curve, mix, picks, value
from bot.screens.core.screen import Picture
from engine.game import AnyGame
from engine.games.blinds import Blinds
from engine.games.clairvoyant import Clairvoyant
from engine.games.clock import Clock
from engine.games.sealed_bets import SealedBets
from engine.games.sealed_poker import SealedPoker
from engine.games.smallest_number import SmallestNumber
from engine.policy import Policy
from engine.reading import one_of


class Chart(NamedTuple):
    label: str
    draw: Callable[[Any, int, Policy], Picture]


def chart_names(game: AnyGame) -> dict[str, str]:
    """Each chart's button label by its key, the best first."""
    return {name: chart.label for name, chart in _charts(game).items()}


def strategy_chart(game: AnyGame, seats: int, policy: Policy, name: str) -> Picture:
    charts = _charts(game)
    return charts[one_of("chart", name, list(charts))].draw(game, seats, policy)


def _charts(game: AnyGame) -> dict[str, Chart]:
    gain_and_loss = Chart("Gain and loss", areas.draw)
    match game:
        case SealedPoker(cards=None):
            smooth = {"curve": Chart("Bet curve", curve.draw)}
            exact = {"mix": Chart("Exact mix", mix.draw), "areas": gain_and_loss}
            # The curve is a poor guide to a ladder with few rungs.
            return smooth | exact if len(game.ladder) > mix.MOST_ROWS else exact | smooth
        case SealedBets():
            return {"mix": Chart("Bet mix", mix.draw)}
        case Clock():
            return {"mix": Chart("Drop prices", mix.draw), "areas": gain_and_loss}
        case SmallestNumber():
            return {"chances": Chart("Chances", picks.draw)}
        case Blinds():
            return {"ranges": Chart("Hand ranges", bands.draw_ranges)}
        case Clairvoyant():
            return {
                "value": Chart("Her value", value.draw),
                "frequencies": Chart("Bets and calls", bands.draw_frequencies),
            }
    raise NotImplementedError(f"{game.key} has no charts.")
