"""How a competition is played: from a field and past results, to what comes next."""

from engine.formats.base import Format
from engine.formats.knockout import Knockout
from engine.formats.points import Points

FORMATS: dict[str, Format] = {each.key: each for each in (Points(), Knockout())}
"""Those that a night can have."""
