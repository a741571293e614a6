"""Draws the bot's screens with simcord's imitation of Discord: `python -m tests.screenshots DIR`.

Needs `simcord[screenshot]`, and Chromium on the PATH.
"""

import asyncio
import shutil
import sys
import tempfile
from functools import partialmethod
from pathlib import Path

from playwright.async_api import BrowserType

from bot.config import Config
from tests.chat.server import simulated_server

WIDTHS = {"desktop": 760, "phone": 390}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Camera:
    def __init__(self, server, folder):
        self.server, self.folder = server, folder

    async def shoot(self, name, person, message):
        in_dm = message.channel.id == person.user.dm_channel.id
        channel = person.user.dm_channel if in_dm else self.server.channel
        viewer = person.user if in_dm else person.member
        for device, width in WIDTHS.items():
            async with self.server.env.preview(
                channel, viewers=[viewer], width=width, height=900
            ) as page:
                path = self.folder / f"{name}-{device}.png"
                await page.screenshot(path, target=message, allow_incomplete=True)


async def tables(server, shoot):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    cy.close_dms()
    await shoot("help", ann, (await ann.slash("help")).response.message)
    await ann.slash("play", game="sealed-poker", hands=2)
    for guest in (bob, cy):
        await guest.press("Join")
    await shoot("lobby", ann, server.table)
    await ann.press("Start")
    await shoot("dm", ann, ann.dm)
    await ann.press("40", ann.dm)
    await bob.press("All-in 100", bob.dm)
    await shoot("table", ann, server.table)
    await cy.slash("bet", amount="25")
    await shoot("reveal", ann, server.table)
    await server.wait(4.5)
    await shoot("my-hand", cy, cy.ephemerals[-1])
    await server.wait(46)
    await shoot("summary", ann, server.table)
    await shoot("leaderboard", ann, (await ann.slash("leaderboard")).response.message)


async def games(server, shoot):
    ann, bob = server.people("Ann", "Bob")
    for game, moves in {
        "blinds": ["min-raise"],
        "clairvoyant": ["bet", "call"],
        "clock": ["ready", "60"],
        "duel": ["all-in", "all-in"],
    }.items():
        await server.start(ann, bob, game=game)
        for person, move in zip((ann, bob), moves, strict=False):
            await person.slash("bet", amount=move)
        mover = (ann, bob)[len(moves) % 2]
        await shoot(game, mover, mover.dm)
    await shoot("rules", ann, (await ann.slash("rules", game="clairvoyant")).response.message)


async def coach(server, shoot):
    (ann,) = server.people("Ann")
    await shoot("lessons", ann, (await ann.slash("learn")).response.message)
    await ann.slash("learn", lesson="beat-the-maniac")
    for _ in range(10):
        await ann.slash("bet", amount="40")
        await server.wait(4.5)
    await shoot("debrief", ann, ann.ephemerals[-1])
    await shoot("review", ann, (await ann.slash("review")).response.message)
    await shoot("strategy", ann, (await ann.slash("strategy", game="blinds")).response.message)
    await server.start(ann, hands=5)
    for _ in range(5):
        await ann.slash("bet", amount="all-in")
        await server.wait(4.5)
    await shoot("stats", ann, (await ann.slash("stats")).response.message)
    await shoot("receipt", ann, (await ann.slash("verify")).response.message)


async def night(server, shoot):
    people = server.people("Ann", "Bob", "Cy", "Dee")
    await people[0].slash("night start", games="smallest-number, duel", hands=1)
    await server.wait(1)
    for person in people[1:]:
        await person.press("Join", server.public[0])
    await shoot("sign-up", people[0], server.public[0])
    await people[0].press("Start", server.public[0])
    await server.wait(10)
    await shoot("warm-up", people[0], people[0].dm)
    for _ in range(2):
        for person, pick in zip(people, "1123", strict=True):
            await person.press(pick, person.dm)
        await server.wait(4.5)
    await shoot("scoreboard", people[0], server.public[0])
    await people[0].slash("night skip")
    await server.wait(2)
    await shoot("podium", people[0], server.public[-1])


SCENES = [tables, games, coach, night]


async def main(folder, *wanted):
    BrowserType.launch = partialmethod(
        BrowserType.launch, executable_path=shutil.which("chromium"), args=QUIET
    )
    for scene in SCENES:
        if scene.__name__ in wanted or not wanted:
            with tempfile.TemporaryDirectory() as scratch:
                config = Config(database={"url": f"sqlite:///{scratch}/nashville.db"})
                async with simulated_server(config) as server:
                    await scene(server, Camera(server, folder).shoot)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
