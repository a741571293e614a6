"""Charts of a strategy and of winnings. Matplotlib is loaded only when one is drawn."""

from bot.screens.charts.catalogue import chart_names, strategy_chart
from bot.screens.charts.sentences import strategy_sentences
from bot.screens.charts.winnings import winnings_chart

__all__ = ["chart_names", "strategy_chart", "strategy_sentences", "winnings_chart"]
