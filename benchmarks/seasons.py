"""Whether seasons reward skill, what a ring of five can gain, and how fast standings are.

Hands are independent, so the engine plays a pool of them once, and each match draws from the pool.
"""

import asyncio
import random
import tempfile
import time
from collections import defaultdict
from functools import cache
from itertools import pairwise
from statistics import fmean, median

from bot.services.seasons.scoring import Placing, Rules, placing_points
from sqlalchemy import insert

from benchmarks.support.report import Report
from bot.config import Config
from bot.services.core.runner import running
from bot.services.people.members import Caller, Member
from bot.services.seasons import boards, calendar, matches, scoring, standings
from bot.storage.schema import members, people
from engine.chance import Chance
from engine.game import Step
from engine.games import make_game
from engine.opponents import NASH, PARTNER, RANDOM, choose
from engine.solvers import solve

GAME = make_game("sealed-poker", "")
SEASONS, FIELD, MATCHES, HANDS, NIGHT_SEATS = 100, 40, 20, 20, 10
SKILLS = [1, 0.75, 0.5, 0.25, 0]
"""The share of a player's bets that follow the equilibrium. The rest are random."""
LEADER, RING = 0, range(5)
USUAL = Rules()


@cache
def pool(*bots):
    """Each hand's payoffs."""
    seats, rng, hands = len(bots), random.Random(repr(bots)), []
    equilibrium = solve(GAME, seats)
    for _ in range(20_000 // seats):
        state = GAME.deal(seats, Chance(rng.randbytes(16)))
        while isinstance(step := GAME.next_step(state), Step):
            views = [GAME.view(state, seat) for seat in range(seats)]
            moves = {}
            for seat, ask in step.asks.items():
                mates = [views[n] for n, bot in enumerate(bots) if bot == PARTNER and n != seat]
                moves[seat] = choose(
                    bots[seat], GAME, seats, equilibrium, views[seat], ask, rng.random(), mates
                )
            state = GAME.advance(state, moves)
        hands.append(step.payoffs)
    return hands


class Season:
    def __init__(self, seed, rules=USUAL, skills=(1,) * FIELD):
        self.rng, self.rules, self.skills = random.Random(seed), rules, skills
        self.results, self.matches = defaultdict(list), 0

    def record(self, nets, tables):
        self.matches += 1
        points = placing_points(nets)
        for table in tables:
            for member in table:
                counted = scoring.counts(self.rules, self.results[member], {*table} - {member})
                result = Placing(self.matches, points[member], len(table) - 1, table, counted)
                self.results[member].append(result)

    def duel(self, pair, thrown=False):
        rng, net = self.rng, 0
        for _ in range(HANDS):
            bots = [NASH if rng.random() < self.skills[member] else RANDOM for member in pair]
            side = rng.randrange(2)  # Or the pool's own luck would favour whoever is listed first.
            net += rng.choice(pool(*bots[:: 1 - 2 * side]))[side]
        nets = dict(zip(pair, (net, -net), strict=True))
        if thrown and LEADER in pair and max(pair) in RING:
            nets[max(pair)] = None
        self.record(nets, [pair])

    def seated(self, seats):
        order = self.rng.sample(range(FIELD), FIELD)
        return [order[n : n + seats] for n in range(0, FIELD, seats)]

    def score(self, member):
        return scoring.score(self.rules, self.results[member])

    def order(self):
        return sorted(range(FIELD), key=lambda member: -(self.score(member).merit or -1))


def busy_queue(season, thrown=False):
    for _ in range(MATCHES):
        for pair in season.seated(2):
            season.duel(pair, thrown)


def empty_queue(season):
    """The ring queues when nobody else does. Its leader plays others only until he is ranked."""
    for _ in range(season.rules.most_meetings):
        for feeder in RING[1:]:
            season.duel([LEADER, feeder], thrown=True)
    while season.score(LEADER).merit is None:
        season.duel([LEADER, season.rng.randrange(len(RING), FIELD)])
    # In turn, as the queue avoids repeats: or a low cap would leave the others unranked.
    others = range(len(RING), FIELD)
    for gap in range(1, MATCHES // 2 + 1):
        for n, member in enumerate(others):
            season.duel([member, others[n - gap]])


def nights(season, sharing=False):
    for _ in range(MATCHES):
        tables, nets = season.seated(NIGHT_SEATS), {}
        for table in tables:
            table.sort(key=lambda member: not (sharing and member in RING))
            team = sum(sharing and member in RING for member in table)
            team *= team > 1
            hands = pool(*[PARTNER] * team, *[NASH] * (NIGHT_SEATS - team))
            won = map(sum, zip(*season.rng.choices(hands, k=HANDS), strict=True))
            nets.update(zip(table, won, strict=True))
        season.record(nets, tables)


def skill(report):
    places, titles = defaultdict(list), defaultdict(int)
    for seed in range(SEASONS):
        season = Season(seed, skills=SKILLS * (FIELD // len(SKILLS)))
        busy_queue(season)
        for place, member in enumerate(season.order(), 1):
            places[season.skills[member]].append(place)
            titles[season.skills[member]] += place == 1
    for each in SKILLS:
        place, won = fmean(places[each]), titles[each] / SEASONS
        print(f"skill {each:.0%}: place {place:.1f}, {won:.0%} of titles")
    means = [fmean(places[each]) for each in SKILLS]
    gap = min(worse - better for better, worse in pairwise(means))
    report.at_least("Smallest gap between neighbouring skills", gap, 1, "places")


def rings():
    for name, rules, play in [
        ("busy queue, honest", USUAL, busy_queue),
        ("busy queue, thrown", USUAL, lambda season: busy_queue(season, thrown=True)),
        ("empty queue, thrown", USUAL, empty_queue),
        ("empty queue, thrown, minimum 20", Rules(20, 20, 3), empty_queue),
        ("empty queue, thrown, minimum 20, meetings 1", Rules(20, 20, 1), empty_queue),
        ("nights, honest", USUAL, nights),
        ("nights, sharing hands", USUAL, lambda season: nights(season, sharing=True)),
    ]:
        rows = []
        for seed in range(SEASONS):
            play(season := Season(seed, rules))
            order = season.order()
            rows.append((season.score(LEADER).mean, order.index(LEADER) + 1, order[0] in RING))
        points, place, titles = map(fmean, zip(*rows, strict=True))
        print(f"{name}: leader {points:.1f} points, place {place:.1f}; ring {titles:.0%} of titles")


def fill(tx, size):
    """Means of 20 coin tosses: the hardest case, since they crowd into few bands."""
    moderator, rng = Caller("0", "Mod", 1, "0", is_moderator=True), random.Random(size)
    season = calendar.start(tx, moderator, 1, calendar.Length.monthly)
    ids = range(2, size + 2)
    tx.run(insert(people), [{"id": n, "user": str(n), "wants_dms": True} for n in ids])
    rows = [{"id": n, "guild_id": 1, "person_id": n, "name": str(n), "seen_at": 0} for n in ids]
    tx.run(insert(members), rows)
    for first in range(0, size, 1_000):
        played = {
            n: rng.choices([Placing(n, points, 1, (), True) for points in (0, 100)], k=MATCHES)
            for n in ids[first : first + 1_000]
        }
        standings.store(tx, season.id, USUAL, played)


async def speed(size):
    """Milliseconds for the slowest of 11 pages, a queued match, and a round of 200."""

    async def timed(calls):
        times = []
        for door, *call in calls:
            began = time.perf_counter()
            await door(*call)
            times.append(1_000 * (time.perf_counter() - began))
        return median(times)

    def match(contest, seats):
        nets = {n: n * contest % 97 for n in range(2, seats + 2)}
        return (
            runner.transact,
            matches.record_match,
            1,
            contest,
            GAME.key,
            nets,
            dict.fromkeys(nets, nets),
        )

    with tempfile.TemporaryDirectory() as folder:
        config = Config(database={"url": f"sqlite:///{folder}/seasons.db"})
        async with running(config, lambda: 1_800_000_000) as runner:
            await runner.transact(fill, size)
            pages = [
                await timed(
                    [
                        (
                            runner.read,
                            boards.board,
                            Member(2 + n, 0, 1, "", ""),
                            None,
                            n * size // 100,
                        )
                    ]
                    * 11
                )
                for n in range(11)
            ]
            duel = await timed(match(contest, 2) for contest in range(1, 10))
            return max(pages), duel, await timed(match(n, 200) for n in range(10, 29))


def main():
    report = Report()
    skill(report)
    rings()
    small, large = asyncio.run(speed(5_000)), asyncio.run(speed(50_000))
    for size, figures in (("5,000", small), ("50,000", large)):
        print("{} members: page {:.1f} ms, match {:.1f} ms, round {:.0f} ms".format(size, *figures))
    report.at_most("A page at 50,000 members", large[0], 100, "ms")
    report.at_most("That, over its time at 5,000", large[0] / small[0], 2)
    report.finish()


if __name__ == "__main__":
    main()
