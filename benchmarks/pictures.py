"""The CPU time and size of each game's reveal, and whether drawing them makes memory grow.

`python -m benchmarks.pictures [FOLDER]` also saves one of each, to look at.
"""

import asyncio
import os
import random
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.support.players import mebibytes
from benchmarks.support.report import Report
from benchmarks.support.scratch import scratch_runner
from bot.screens.play.illustrations import illustration
from bot.services.play.tables import Phase
from engine.games import GAMES
from tests.club import Club

TABLES, HANDS, ROUNDS = 6, 4, 12
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


async def pictures_of(club, game, seats, options, choices):
    """Each table has new names, so that little of the lettering can be kept from before."""
    reveals, races = [], []
    for _ in range(TABLES):
        names = ["".join(choices.sample(_LETTERS, 9)).title() for _ in range(seats)]
        table = await club.table(*names, game=game, seats=seats, hands=HANDS, options=options)
        while (view := await club.view(table)).phase != Phase.CLOSED or view.is_drum_roll:
            if (picture := illustration(view)) and picture not in reveals:
                reveals.append(picture)
            for seat in view.hand.waiting if view.hand else ():
                name = view.hand.players[seat].name
                move = choices.choice((await club.seat(table, name)).hand.ask.moves[:100])
                await club.move(table, **{name: move})
            if not (view.hand and view.hand.waiting):
                await club.wait(100 if view.hand else 2)
        races.append(illustration(view))
    return reveals, races


def measure(report, name, pictures, folder, has_target):
    times, sizes = [], []
    for picture in pictures:
        start = time.process_time()
        png = picture.draw().png
        times.append(1000 * (time.process_time() - start))
        sizes.append(len(png) / 1000)
    if folder:
        (folder / f"{name.replace(' ', '-')}.png").write_bytes(png)
    what = f"{name} (median {median(times):.1f} ms)"
    if has_target:
        report.at_most(f"{what}, slowest", max(times), 30, "ms")
        report.at_most(f"{name}, largest", max(sizes), 100, "kB")
    else:
        print(f"     {what}: at most {max(times):.1f} ms and {max(sizes):.0f} kB")


async def main(folder):
    report, choices, everything = Report(), random.Random(0), []
    tables = [(key, min(10, rules.seat_range[-1]), "") for key, rules in GAMES.items()]
    tables += [("sealed-poker", 4, "cards=13"), ("smallest-number", 25, ""), ("two-thirds", 25, "")]
    tables += [("split-or-steal", 12, "")]
    async with scratch_runner() as runner:
        for game, seats, options in tables:
            reveals, races = await pictures_of(Club(runner), game, seats, options, choices)
            if not everything:
                reveals.pop().draw()  # The first also loads the fonts.
            measure(report, f"{game} at {seats}", reveals, folder, has_target=seats <= 10)
            measure(report, f"race of {game} at {seats}", races, folder, has_target=False)
            everything += reveals
    memory = []
    for _ in range(ROUNDS):
        for picture in everything:
            picture.draw()
        memory.append(mebibytes(os.getpid()))
    what = f"growth in memory over {(ROUNDS - 2) * len(everything):,} reveals"
    report.at_most(what, memory[-1] - memory[1], 1, "MiB")
    report.finish()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]) if sys.argv[1:] else None))
