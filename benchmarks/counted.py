"""The requests a hand that count toward Discord's global limit, in tables of seven hands.

`python -m benchmarks.counted [COMMIT]`. Each party plays two tables. At the first, everyone is new
to the bot, so a DM channel has to be opened for each.
"""

import asyncio
import sys

from benchmarks.support.club import club_night
from benchmarks.support.report import Report
from benchmarks.support.trees import ROOT, checked_out, running_from
from tests.wire.faults.reading import numbered
from tests.wire.stand_in import text

PARTIES, HANDS = 36, 7


async def counted_a_hand(url, log):
    async def play(nth, party):
        await asyncio.sleep(nth)
        await party.play(HANDS)
        return numbered(r"Hand (\d+) revealed", text(party.table))

    figures = []
    async with club_night(url, log, all_new=True) as club:
        club.haste, parties = 4, [club.new_party() for _ in range(PARTIES)]
        for _ in ("new", "returning"):
            before = club.discord.counted
            hands = await asyncio.gather(*(play(*each) for each in enumerate(parties)))
            await asyncio.sleep(3)
            figures.append((club.discord.counted - before) / sum(hands))
    return figures


def measure(tree):
    with running_from(tree) as (url, log):
        return asyncio.run(counted_a_hand(url, log))


if __name__ == "__main__":
    report = Report()
    for who, figure in zip(("all new", "returning"), measure(ROOT), strict=True):
        report.at_most(f"counted requests a hand, players {who}", figure, 1)
    for commit in sys.argv[1:]:
        with checked_out(commit) as other:
            print("     {}: {:.2f} and {:.2f}".format(commit, *measure(other)))
    report.finish()
