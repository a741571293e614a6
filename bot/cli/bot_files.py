"""Reads `--bots`, which names house bots and Python files. Only the command line runs a file."""

import csv
import os
import re
import sys
import traceback
from itertools import count, cycle, islice
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.family import Bot
from engine.game import AnyGame
from engine.opponents import opponents_for, read_bot
from engine.opponents.scripted import BotFault, Turn, scripted
from engine.reading import BadInput

_numbers = count(1)
_HOW = 'Commas divide the names in `--bots`. A name that has a comma goes in "double quotes".'


def split_bots(text: str) -> list[str]:
    """Splits at commas, as in a line of CSV."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]


def load_bot(game: AnyGame, name: str) -> Bot:
    """A house bot, or else a file's. Each call runs the file anew, so seats share nothing."""
    if name in opponents_for(game):
        return opponents_for(game)[name]
    path, shown = Path(os.path.expanduser(name)), os.fsencode(name).decode(errors="replace")  # noqa: PTH111
    try:
        source = path.read_bytes()
    except OSError as error:
        if not re.fullmatch(r"[\w-]+", name):
            raise BadInput(f"Cannot read {shown}: {error.strerror}. {_HOW}") from None
        try:  # A plain word is more likely a mistyped house bot.
            return read_bot(game, name)
        except BadInput as refusal:
            raise BadInput(f"{refusal} {_HOW}") from None
    choose = getattr(_run(source, path, shown), "choose", None)
    if not callable(choose):
        raise BotFault(shown, "it needs a function choose(turn).")

    def guarded(turn: Turn) -> Any:
        try:
            return choose(turn)
        except (Exception, SystemExit) as error:
            raise BotFault(shown, _cause(error, path)) from None

    return scripted(shown, "from a file", game, guarded)


def bots_for_seats(game: AnyGame, text: str, seats: int) -> list[Bot]:
    """A bot for each seat, taking the names in turn. Names left over are checked too."""
    names = split_bots(text)
    return [load_bot(game, name) for name in islice(cycle(names), max(seats, len(names)))]


def _run(source: bytes, path: Path, shown: str) -> ModuleType:
    # Under a name of ours, and with its folder searched last, even `random.py` hides no module.
    module = ModuleType(f"nashville_bot_{next(_numbers)}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise BotFault(shown, _cause(error, path)) from None
    return module


def _cause(error: BaseException, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f" on line {frame.lineno}" for frame in frames if frame.filename == str(path)]
    return " ".join(f"{type(error).__name__}{''.join(lines[-1:])}: {error}".split()).rstrip(":")
