"""Exported records as the rows of a CSV, and a night's hands as a file for its host."""

from collections.abc import Iterable, Iterator
from typing import Any

from bot.screens.core import spreadsheets
from bot.screens.core.language import say
from bot.screens.core.screen import Screen
from engine.outside import stored_game

Record = dict[str, Any]

HANDS = "id guild table game seat player moves payoff hand name defaults at options night scored"
SHOWDOWNS = "guild day ladder player bets score"
_FOR_A_HOST = "table id at game options scored seat name player hand shown moves defaults payoff"


def flat(records: Iterable[Record]) -> Iterator[Record]:
    """A hand becomes a row for each seat, and a showdown a row for each entry."""
    for record in records:
        seats = [seat | {"seat": nth} for nth, seat in enumerate(record.pop("seats", []))]
        for part in seats or record.pop("entries", [{}]):
            yield {name: _cell(value) for name, value in (record | part).items()}


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        return " ".join(f"{name}={each}".lower() for name, each in value.items())
    if not isinstance(value, list | tuple):
        return value
    # Spaces divide a seat's moves, so commas divide a move that is itself a list.
    return " ".join(",".join(map(str, n)) if isinstance(n, list) else str(n) for n in value)


def night_data_screen(night_id: int, hands: list[Record]) -> Screen:
    if not hands:
        return Screen(note=say("No hand was finished at that night."))
    rows = (row | {"shown": _shown(row)} for row in flat(hands))
    return Screen(
        note=say(
            "Here is a row for each seat in each hand. `hand` counts from 0, and `shown` is what "
            "its player saw. `defaults` lists the moves, from 0, that were made for them."
        ),
        document=spreadsheets.attached(f"night-{night_id}", spreadsheets.sheet(_FOR_A_HOST, rows)),
    )


def _shown(row: Record) -> str:
    """Untranslated, like the rest of the file, so that every download has one decimal mark."""
    if row["hand"] is None:
        return ""
    return str(stored_game(row["game"], row["options"]).hand_text(row["hand"]))
