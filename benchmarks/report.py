"""What benchmarks share: their arguments, a database, and printing figures beside targets."""

import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.databases import migrate


def arguments(*defaults):
    return [*map(int, sys.argv[1:]), *defaults[len(sys.argv) - 1 :]]


@contextmanager
def scratch_database():
    """Yields the URL of an empty SQLite database, and a path for the bot's log."""
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/nashville.db"
        migrate(url)
        yield url, Path(folder, "log")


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
