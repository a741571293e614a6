"""`nashville doctor`: says what would stop the bot from working, and changes nothing."""

from collections.abc import AsyncIterator
from importlib.metadata import version
from pathlib import Path
from platform import python_version

from bot.chat import checkup as discord_checkup
from bot.chat.checkup import Finding
from bot.chat.health import require_exporter
from bot.cli.advice import how_to_set_a_token
from bot.config import load
from bot.storage import checkup as database_checkup
from engine.reading import BadInput


async def doctor(path: Path | None) -> bool:
    healthy = True
    async for fine, finding in _findings(path):
        print("ok   " if fine else "FAULT", finding.replace("`", ""), flush=True)
        healthy &= fine
    print(f"ok    Version: Nashville {version('nashville')}, on Python {python_version()}.")
    return healthy


async def _findings(path: Path | None) -> AsyncIterator[Finding]:
    try:
        config = load(path)
    except BadInput as error:
        yield False, f"Config: {error}"
        return
    try:
        require_exporter(config.monitoring)
        yield True, "Config: every key is valid."
    except BadInput as error:
        yield False, f"Config: {error}"
    try:
        yield True, f"Database: {await database_checkup.examine(config.database)}"
    except BadInput as error:
        yield False, f"Database: {error}"
    try:
        yield True, f"Backups: {database_checkup.examine_backups(config.database)}"
    except BadInput as error:
        yield False, f"Backups: {error}"
    if not config.discord.token:
        yield False, f"Token: none is set. {how_to_set_a_token(path)}"
        return
    for finding in await discord_checkup.examine(config.discord):
        yield finding
