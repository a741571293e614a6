"""The public home of what a solver returns. The engine itself uses `engine.policy`."""

from engine.policy import MOST_ROWS_KEPT, MOST_TOTALS_KEPT, Floats, Measure, Node, Policy

__all__ = ["MOST_ROWS_KEPT", "MOST_TOTALS_KEPT", "Floats", "Measure", "Node", "Policy"]
