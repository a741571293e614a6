"""`nashville backup`, `restore` and `copy-to`."""

import time
from pathlib import Path

from sqlalchemy import Connection

from bot.config import Config
from bot.services.admin.books_check import faults
from bot.services.core.policies import Policies
from bot.services.core.transaction import Tx
from bot.storage import backups
from bot.storage.files import plainly, snapshot
from bot.storage.migrate import is_current
from bot.storage.sqlite import SQLite
from bot.storage.urls import database_at
from engine.reading import BadInput


class Unbalanced(Exception):
    """The books are wrong. Raising it undoes the copy."""


def back_up(config: Config, path: Path) -> None:
    database = _sqlite_file(config, "Back it up with pg_dump.")
    backups.back_up(database, path.expanduser())
    print(f"Backed {database} up to {path}.")


def restore(config: Config, path: Path, force: bool) -> None:
    database = _sqlite_file(config, "Restore what pg_dump made with pg_restore.")
    kept = backups.restore(path.expanduser(), database, force)
    print(f"Restored {database} from {path}.")
    if kept:
        print(f"What was there is kept as {kept}.")


async def copy_to(config: Config, url: str) -> bool:
    path = _sqlite_file(config, "`copy-to` copies from SQLite only.")
    if not url.lower().startswith("postgres"):
        raise BadInput("Copy to a URL like postgresql://user:password@host/name.")
    target = database_at(url)
    from bot.storage.copying import copy_rows  # Only now is its driver known to be installed.

    def audit(connection: Connection, name: str) -> None:
        if found := faults(Tx(connection, time.time(), config.chips, Policies())):
            raise Unbalanced("\n".join([*found, f"The books are wrong in {name}."]))

    def copy(connection: Connection) -> int:
        copied = copy_rows(source, connection)
        audit(connection, "the copy")
        return copied

    try:
        with plainly(f"Cannot read {path}"), snapshot(path) as source:
            if not is_current(source):
                raise BadInput(f"{path} needs migrating first, which `nashville audit` does.")
            audit(source, str(path))
            with plainly("Cannot copy to PostgreSQL"):
                copied = await target.write(copy)
    except Unbalanced as error:
        print(f"{error} Nothing was copied.")
        return False
    except TypeError:  # How the driver refuses an option that it does not know.
        raise BadInput("PostgreSQL's driver refused an option after the ? in the URL.") from None
    finally:
        await target.close()
    print(f"Copied {copied:,} rows, and the books balance in both databases.")
    print("Now set database.url to the new one. Later changes to the SQLite file are not copied.")
    return True


def _sqlite_file(config: Config, otherwise: str) -> Path:
    database = database_at(config.database.url_or_default())
    if not isinstance(database, SQLite):
        raise BadInput(f"The database is on PostgreSQL. {otherwise}")
    return database.path
