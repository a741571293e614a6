"""How long a hand of the cave takes people, through the real services on a stepped clock.

Each takes 3 to 8 seconds over a move. A hand is timed from its deal to the next, pause included.
"""

import asyncio
import random
from itertools import pairwise
from statistics import mean

from benchmarks.support.report import Report
from benchmarks.support.scratch import scratch_runner
from bot.services.play.tables import Phase
from engine.games import make_game
from engine.opponents import choose
from engine.solvers import solve
from tests.club import Club

HANDS = 100
TABLES = [(8, 8, "nash"), (8, 8, "reckless"), (4, 4, "nash"), (1, 4, "nash")]
"""People, seats, and the bot whose moves the people copy."""


async def seconds_a_hand(club, people, seats, style):
    game, chance, clock = make_game("cave"), random.Random(0), club.runner.clock
    names, policy = [f"Player {nth}" for nth in range(people)], solve(game, seats)
    for name in names:
        await club.set_balance(name, 100_000)
    table = await club.table(*names, game="cave", seats=seats, hands=HANDS)
    dealt = {}
    while (view := await club.view(table)).phase != Phase.CLOSED:
        dealt.setdefault(view.hand_number, clock.now)
        if not (view.hand and view.hand.waiting):
            await club.wait(view.due_at - clock.now)
            continue
        opened = clock.now
        for delay, seat in sorted((chance.uniform(3, 8), seat) for seat in view.hand.waiting):
            await club.wait(opened + delay - clock.now)
            name = view.hand.players[seat].name
            hand = (await club.seat(table, name)).hand
            move = choose(style, game, seats, policy, hand.view, hand.ask, chance.random())
            await club.move(table, **{name: move})
    return [later - earlier for earlier, later in pairwise(dealt.values())]


async def main():
    report = Report()
    for people, seats, style in TABLES:
        async with scratch_runner() as runner:
            seconds = await seconds_a_hand(Club(runner), people, seats, style)
        what = f"{people} playing as {style} at {seats} seats (longest {max(seconds):.0f} s), mean"
        report.at_most(what, mean(seconds), 60, "s")
    report.finish()


if __name__ == "__main__":
    asyncio.run(main())
