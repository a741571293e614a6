"""Finds the games that installed packages offer, in the entry-point group `nashville.games`."""

import logging
from importlib.metadata import entry_points

from engine.outside import register

log = logging.getLogger(__name__)

GROUP = "nashville.games"


def load_games() -> None:
    """Adds them to the list, once, at the start. One that cannot be used is logged and skipped."""
    for entry in sorted(entry_points(group=GROUP), key=lambda each: (each.name, each.value)):
        try:
            register(entry.load())
        except (Exception, SystemExit) as error:
            package = entry.dist.name if entry.dist else entry.value
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            log.warning("Left out the game %s of the package %s. %s", entry.name, package, cause)
