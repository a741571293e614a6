"""Reads `--bots`, which names house bots and Python files. Only the command line runs a file."""

import csv
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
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
    folder, imported = str(path.parent.absolute()), dict[str, ModuleType]()
    with _importing_from(folder, imported):
        choose = getattr(_run(source, path, shown), "choose", None)
    if not callable(choose):
        raise BotFault(shown, "it needs a function choose(turn).")

    def guarded(turn: Turn) -> Any:
        try:
            with _importing_from(folder, imported):
                return choose(turn)
        except (Exception, SystemExit) as error:
            raise BotFault(shown, _cause(error, path)) from None

    return scripted(shown, "from a file", game, guarded)


def bots_for_seats(game: AnyGame, text: str, seats: int) -> list[Bot]:
    """A bot for each seat, taking the names in turn. Names left over are checked too."""
    names = split_bots(text)
    return [load_bot(game, name) for name in islice(cycle(names), max(seats, len(names)))]


@contextmanager
def _importing_from(folder: str, imported: dict[str, ModuleType]) -> Iterator[None]:
    """Keeps what a bot imports from its folder in `imported`, where no other bot finds it.

    Two bots may each have a `helper.py`. The folder is searched last, so it hides no library.
    """
    sys.path.append(folder)
    before = len(sys.modules)
    sys.modules.update(imported)
    try:
        yield
    finally:
        sys.path.remove(folder)
        added = dict(islice(reversed(sys.modules.items()), max(0, len(sys.modules) - before)))
        for name in added:
            if name in imported or _is_in(folder, added.get(name.partition(".")[0])):
                imported[name] = sys.modules.pop(name)


def _is_in(folder: str, module: ModuleType | None) -> bool:
    places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or ""]
    return any(Path(place).parent == Path(folder) for place in places)


def _run(source: bytes, path: Path, shown: str) -> ModuleType:
    # Under a name of ours, even `random.py` hides no module.
    module = ModuleType(f"nashville_bot_{next(_numbers)}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise BotFault(shown, _cause(error, path)) from None
    return module


def _cause(error: BaseException, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f" on line {frame.lineno}" for frame in frames if frame.filename == str(path)]
    return " ".join(f"{type(error).__name__}{''.join(lines[-1:])}: {error}".split()).rstrip(":")
