"""The camera: plays each scene in a fresh server, and saves what it points at."""

import asyncio
import shutil
import sys
import tempfile
from functools import partial, partialmethod
from pathlib import Path

from playwright.async_api import BrowserType

from bot.config import Config
from tests.chat.server import simulated_server
from tests.screenshots.scenes import SCENES

WIDTHS = {"desktop": 760, "phone": 390}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


async def shoot(server, stem, name, person, target):
    """`target` is a message, or the result of a command or a press: its answer or its form.

    None is the foot of the channel, as that person sees it.
    """
    how = {"layout": "channel", "mode": "viewport"} if target is None else {}
    target = target or server.channel.history(viewer=person.member)[-1]
    if response := getattr(target, "response", None):
        target = response.message
    channel_id = target.channel.id if hasattr(target, "channel") else target._interaction.channel_id
    in_dm = channel_id == person.user.dm_channel.id
    channel = person.user.dm_channel if in_dm else server.channel
    async with server.env.preview(
        channel, viewers=[person.user if in_dm else person.member]
    ) as page:
        for device, width in WIDTHS.items():
            path = f"{stem}-{name}-{device}.png"
            await page.screenshot(
                path, target=target, viewport=(width, 1400), allow_incomplete=True, **how
            )


async def main(folder, names):
    BrowserType.launch = partialmethod(
        BrowserType.launch, executable_path=shutil.which("chromium"), args=QUIET
    )
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            config = Config(database={"url": f"sqlite:///{scratch}/nashville.db"})
            async with simulated_server(config) as server:
                await SCENES[name](server, partial(shoot, server, folder / name))


if __name__ == "__main__":
    if len(sys.argv) < 2 or set(sys.argv[2:]) - set(SCENES):
        sys.exit(f"Give a folder, and any of these scenes: {', '.join(SCENES)}.")
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:] or SCENES))
