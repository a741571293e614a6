"""Charts of strategies and results."""

from bot.screens.charts.catalogue import chart_names, strategy_chart
from bot.screens.charts.histogram import guesses_chart, histogram_chart
from bot.screens.charts.winnings import winnings_chart
