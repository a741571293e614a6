"""`nashville audit`, `export` and `receipt`."""

import csv
import json
import sys
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy.exc import DBAPIError

from bot.config import Config
from bot.screens.records.receipts import receipt_text
from bot.screens.seasons import standings
from bot.services.admin.books_check import faults
from bot.services.core.runner import Runner, running
from bot.services.core.transaction import Tx
from bot.services.records import history, receipts
from bot.services.seasons import boards
from bot.storage.files import reason
from engine.reading import BadInput

Source = Callable[[Tx, int | None], Iterable[dict[str, Any]]]

EXPORTS: dict[str, tuple[Source, str]] = {
    "hands": (history.export_hands, "id guild table game seat player moves payoff"),
    "balances": (history.export_balances, "guild player balance"),
    "standings": (boards.export_standings, standings.COLUMNS),
}


@asynccontextmanager
async def _reading(config: Config) -> AsyncIterator[Runner]:
    """Opens the database, and turns its errors into exit 2. Exit 1 would mean wrong books."""
    async with running(config) as runner:
        try:
            yield runner
        except BrokenPipeError:  # As after `| head`.
            raise
        except (DBAPIError, ConnectionError) as error:
            raise BadInput(f"Cannot read the database: {reason(error)}.") from None


async def audit(config: Config) -> bool:
    async with _reading(config) as runner:
        found = await runner.read(faults)
    print("\n".join(found) or "The books balance.")
    return not found


async def print_receipt(config: Config, table_id: int) -> None:
    async with _reading(config) as runner:
        print(receipt_text(await runner.read(receipts.of_table, table_id)))


async def export(config: Config, what: str, guild_id: int | None, file_format: str) -> None:
    source, columns = EXPORTS[what]

    def write(tx: Tx) -> None:
        if (what, file_format) == ("standings", "csv"):
            sys.stdout.buffer.write(standings.standings_csv(source(tx, guild_id)))
        elif file_format == "csv":
            writer = csv.DictWriter(sys.stdout, columns.split(), lineterminator="\n")
            writer.writeheader()
            writer.writerows(row for record in source(tx, guild_id) for row in _flatten(record))
        else:
            for record in source(tx, guild_id):
                print(json.dumps(record))

    async with _reading(config) as runner:
        await runner.read(write)


def _flatten(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A hand becomes one row for each seat."""
    if "seats" not in record:
        yield record
    for number, seat in enumerate(record.pop("seats", [])):
        yield record | seat | {"seat": number, "moves": " ".join(map(str, seat["moves"]))}
