"""`nashville backup`, `restore` and `copy-to`."""

import asyncio
import sys
import time
from glob import escape
from pathlib import Path

from sqlalchemy import Connection

from bot.config import Config, DatabaseConfig
from bot.services.admin.books_check import faults
from bot.services.core.policies import Policies
from bot.services.core.runner import Runner
from bot.services.core.transaction import Tx
from bot.services.people import erasures
from bot.services.privacy import erase
from bot.storage import backups, erased
from bot.storage.claim import whole_file
from bot.storage.copying import to_postgresql
from bot.storage.files import plainly, snapshot
from bot.storage.migrate import is_current, upgrade
from bot.storage.sqlite import SQLite
from bot.storage.urls import database_at
from engine.reading import BadInput


class Unbalanced(Exception):
    """The books are wrong. Raising it undoes the copy."""


def back_up(config: Config, path: Path) -> None:
    database = _sqlite(config, "Back it up with pg_dump.").path
    backups.back_up(database, path.expanduser())
    print(f"Backed {database} up to {path}.")


def restore(config: Config, path: Path, force: bool) -> None:
    database = _sqlite(config, "Restore what pg_dump made with pg_restore.")
    copy, file = path.expanduser(), database.path.resolve()
    users: list[str] = []

    def erase_again(staged: Path) -> None:
        found, unreadable = erased.known(
            [file, *file.parent.glob(f"{escape(file.name)}.replaced-*[0-9]")],
            [
                erased.record_of(database.path, each)
                for each in (database.backup_folder, copy.parent)
            ],
        )
        for each in unreadable:
            print(f"{each} is too damaged to say who was erased in it.", file=sys.stderr)
        with snapshot(staged) as connection:
            users.extend(erasures.users_among(connection, found))
        if users:
            asyncio.run(_erase(config, staged, users))

    kept = backups.restore(copy, file, force, erase_again)
    print(f"Restored {database.path} from {path}.")
    if users:
        print(f"Erased again, since they have erased their data: {len(users):,} of its people.")
    if kept:
        print(f"What was there is kept as {kept}, for {config.privacy.retention_days} days.")


async def _erase(config: Config, path: Path, users: list[str]) -> None:
    settings = DatabaseConfig(url=f"sqlite:///{path}")
    runner = Runner(config.model_copy(update={"database": settings}))
    try:
        await runner.database.write(upgrade, lengthy=True)  # The backup itself is the way back.
        for user in users:
            await runner.transact(erase.erase_again, user)
    finally:
        await runner.database.close()


async def copy_to(config: Config, url: str) -> bool:
    path = _sqlite(config, "`copy-to` copies from SQLite only.").path
    if not url.lower().startswith("postgres"):
        raise BadInput("Copy to a URL like postgresql://user:password@host/name.")
    target = database_at(DatabaseConfig(url=url))
    serving = "The bot is running, and its later play would be lost. Stop it, then copy."

    def audit(connection: Connection, name: str) -> None:
        if found := faults(Tx(connection, time.time(), config.chips, Policies())):
            raise Unbalanced("\n".join([*found, f"The books are wrong in {name}."]))

    def copy(connection: Connection) -> int:
        copied = to_postgresql(source, connection)
        audit(connection, "the copy")
        return copied

    try:
        with plainly(f"Cannot read {path}"), snapshot(path) as source, whole_file(path, serving):
            if not is_current(source):
                raise BadInput(f"{path} needs migrating first, which `nashville audit` does.")
            audit(source, str(path))
            with plainly("Cannot copy to PostgreSQL"):
                copied = await target.write(copy)
    except Unbalanced as error:
        print(f"{error} Nothing was copied.")
        return False
    finally:
        await target.close()
    print(f"Copied {copied:,} rows, and the books balance in both databases.")
    print("Now set database.url to the new one. Then delete the SQLite file and its backups.")
    return True


def _sqlite(config: Config, otherwise: str) -> SQLite:
    database = database_at(config.database)
    if not isinstance(database, SQLite):
        raise BadInput(f"The database is on PostgreSQL. {otherwise}")
    return database
