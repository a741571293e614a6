"""A sparse linear program for HiGHS, written a block of rows at a time."""

from collections.abc import Sequence
from typing import Literal

import highspy
import numpy as np
from numpy.typing import NDArray

from engine.policy import Floats, Indexes

PRIMAL_SIMPLEX = 4

Columns = NDArray[np.int32]
Term = tuple[float | Floats, Columns]
"""Coefficients times variables: one product for each row of a block."""


class Program:
    def __init__(self, method: Literal["choose", "ipm"] = "choose") -> None:
        """`method` is HiGHS's `solver` option: its own choice, or the interior point method."""
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self._highs.setOptionValue("output_flag", False)
        self._highs.setOptionValue("solver", method)
        for kind in ("primal", "dual"):
            self._highs.setOptionValue(f"{kind}_feasibility_tolerance", 1e-9)
        self._highs.changeObjectiveSense(highspy.ObjSense.kMaximize)

    def variables(self, count: int, least: float = -np.inf, most: float = np.inf) -> Columns:
        first = self._highs.getNumCol()
        self._highs.addVars(count, np.full(count, least, float), np.full(count, most, float))
        return np.arange(first, first + count, dtype=np.int32)

    def require(self, terms: Sequence[Term], least: float = 0, most: float = 0) -> None:
        """Each row's sum lies between the bounds. A single variable stands in every row."""
        rows, width = max(len(columns) for _, columns in terms), self._highs.getNumCol()
        cells = np.concatenate([np.arange(rows) * width + columns for _, columns in terms])
        weights = np.concatenate([np.broadcast_to(weight, rows) for weight, _ in terms])
        cells, repeats = np.unique(cells, return_inverse=True)  # HiGHS takes a cell only once.
        weights = np.bincount(repeats, weights)
        cells, weights = cells[weights != 0], weights[weights != 0]
        starts = np.searchsorted(cells, np.arange(rows) * width).astype(np.int32)
        bounds = np.full(rows, least, float), np.full(rows, most, float)
        columns = (cells % width).astype(np.int32)
        self._highs.addRows(rows, *bounds, len(cells), starts, columns, weights)

    def sums(self, columns: Columns, groups: Indexes, count: int) -> Columns:
        """A new variable for each of `count` groups: the sum of the columns that are in it."""
        totals = self.variables(count)
        for group in range(count):
            row = np.append(columns[groups == group], totals[group])
            self._highs.addRow(0, 0, len(row), row, np.where(row == totals[group], -1.0, 1.0))
        return totals

    def maximise(self, terms: Sequence[Term]) -> Floats:
        """Returns every variable. A second call starts from the first one's answer."""
        costs = np.zeros(self._highs.getNumCol())
        for weight, columns in terms:
            costs[columns] += weight
        self._highs.changeColsCost(len(costs), np.arange(len(costs), dtype=np.int32), costs)
        self._highs.run()
        if (status := self._highs.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
            raise ArithmeticError(f"The linear program ended with {status}.")
        # This answer stays feasible under a new aim, so the primal method is far quicker.
        self._highs.setOptionValue("simplex_strategy", PRIMAL_SIMPLEX)
        return np.array(self._highs.getSolution().col_value)
