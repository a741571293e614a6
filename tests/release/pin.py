"""Has a release make its fixtures: `python -m tests.release.pin FOLDER`, in its checkout."""

import asyncio
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from bot.config import Config
from tests.chat.server import simulated_server
from tests.release import story, surface


async def record(url):
    """Plays the story, and returns what Discord holds afterwards."""
    async with simulated_server(Config(database={"url": url})) as server:
        club = await story.cast(server)
        forms = await story.play(club)
        backend = server.env.backend
        drawn = re.findall(r"'custom_id': '([^']+)'", repr(backend.transcript))
        in_forms = repr([form._interaction.modal for form in forms])
        shown = {"table": club.server.table, "ann": club.ann.dm, "bob": club.bob.dm}
        return surface.slash_commands(server.env.bot.tree), {
            "seconds": backend.clock.elapsed,
            "anns_data": await story.own_data(club.ann),
            "messages": {name: _message(backend, each) for name, each in shown.items()},
            "buttons": {each.split(":")[0]: each for each in drawn if f"'{each}'" not in in_forms},
        }


def _message(backend, message):
    stored = backend.get_message(message.channel.id, message.id)
    return {
        "id": stored.id,
        "channel_id": stored.channel_id,
        "embeds": stored.embeds,
        "components": stored.components,
    }


def nashville(url, *arguments):
    command = [sys.executable, "-c", "from bot.cli.main import main; main()", *arguments]
    return subprocess.check_output(command, env=os.environ | {"NASHVILLE_DATABASE_URL": url})


def main(folder, database):
    def save(name, data):
        (folder / name).write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", "utf-8")

    url = f"sqlite:///{database}"
    commands, discord = asyncio.run(record(url))
    folder.mkdir()
    save("anns-data.json", discord.pop("anns_data"))
    save("discord.json", discord)
    save("commands.json", commands)
    save("command-line.json", surface.command_line())
    save("settings.json", surface.settings())
    shutil.copy("config.example.toml", folder / "settings.toml")
    with closing(sqlite3.connect(database)) as connection:
        (folder / "database.sql").write_text("\n".join(connection.iterdump()) + "\n", "utf-8")
    for what, kind in surface.EXPORTS:
        (folder / f"{what}.{kind}").write_bytes(nashville(url, "export", what, "--format", kind))
    for table in range(1, 9):  # One for each game.
        (folder / f"receipt-{table}.json").write_bytes(nashville(url, "receipt", str(table)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch, "nashville.db"))
