"""Reads a benchmark's arguments, and prints each figure beside its target."""

import sys


def arguments(*defaults):
    return [*map(int, sys.argv[1:]), *defaults[len(sys.argv) - 1 :]]


class Report:
    def __init__(self):
        self.missed = False

    def at_most(self, what, figure, target, unit=""):
        self._line(what, figure, unit, f"at most {target:,g}", figure <= target)

    def at_least(self, what, figure, target, unit=""):
        self._line(what, figure, unit, f"at least {target:,g}", figure >= target)

    def finish(self):
        sys.exit(self.missed)

    def _line(self, what, figure, unit, target, met):
        self.missed |= not met
        shown = f"{figure:,.0f}" if figure >= 1000 else f"{figure:.3g}"
        print(f"{'ok  ' if met else 'MISS'} {what}: {shown} {unit} ({target})", flush=True)
