"""`nashville audit`, `export` and `receipt`."""

import csv
import json
import sys
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy.exc import DBAPIError

from bot.config import Config
from bot.screens.competitions import standings
from bot.screens.core import spreadsheets
from bot.screens.records.exports import HANDS, SHOWDOWNS, flat
from bot.screens.records.receipts import receipt_text
from bot.services.admin.books_check import faults
from bot.services.competitions import archive
from bot.services.core.runner import Runner
from bot.services.core.transaction import Tx
from bot.services.records import exports, receipts
from bot.services.rounds import results
from bot.storage.files import reason
from engine.reading import BadInput

EXPORTS: dict[str, tuple[Callable[..., Iterable[dict[str, Any]]], str]] = {
    "hands": (exports.hands, HANDS),
    "balances": (exports.balances, "guild player balance"),
    "standings": (archive.export, standings.COLUMNS),
    "showdowns": (results.export_showdowns, SHOWDOWNS),
    "rounds": (results.export, "guild id kind game day options player name move score"),
}


@asynccontextmanager
async def _reading(config: Config) -> AsyncIterator[Runner]:
    """Opens the database, and turns its errors into exit 2. Exit 1 would mean wrong books."""
    runner = Runner(config)
    try:
        await runner.database.open_to_read()
        yield runner
    except BrokenPipeError:  # As after `| head`.
        raise
    except (DBAPIError, ConnectionError) as error:
        raise BadInput(f"Cannot read the database: {reason(error)}.") from None
    finally:
        await runner.database.close()


async def audit(config: Config) -> bool:
    async with _reading(config) as runner:
        found = await runner.read(faults)
    print("\n".join(found) or "The books balance.")
    return not found


async def print_receipt(config: Config, table_id: int) -> None:
    async with _reading(config) as runner:
        print(receipt_text(await runner.read(receipts.of_table, table_id)))


async def export(
    config: Config, what: str, file_format: str, guild_id: int | None, **filters: int | None
) -> None:
    source, columns = EXPORTS[what]
    given = {name: value for name, value in filters.items() if value is not None}
    if given and what != "hands":
        raise BadInput("`--night` and `--table` are for `export hands`.")

    def write(tx: Tx) -> None:
        records = source(tx, guild_id, **given)
        if (what, file_format) == ("standings", "csv"):
            sys.stdout.buffer.write(spreadsheets.sheet(columns, records))
        elif file_format == "csv":
            writer = csv.DictWriter(sys.stdout, columns.split(), lineterminator="\n")
            writer.writeheader()
            for row in flat(records):
                name = row.get("name")
                writer.writerow(row | {"name": spreadsheets.as_text(name)} if name else row)
        else:
            for record in records:
                print(json.dumps(record))

    async with _reading(config) as runner:
        await runner.read(write)
