"""Charts of strategies and results. Matplotlib is loaded only when one is drawn."""

from bot.screens.charts.catalogue import chart_names, strategy_chart
from bot.screens.charts.histogram import guesses_chart, histogram_chart
from bot.screens.charts.winnings import winnings_chart
