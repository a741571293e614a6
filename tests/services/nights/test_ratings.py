import random

import pytest

from bot.services.admin import voiding
from bot.services.core.runner import running
from bot.services.nights import ratings
from bot.services.nights.ratings import Rating
from bot.services.schedule import chores
from tests.club import GUILD
from tests.services.competitions.playing import mod, night


@pytest.fixture(autouse=True)
def tiny_steps(monkeypatch):
    monkeypatch.setattr(ratings, "PLACINGS_A_STEP", 3)


class History:
    """Plays random nights, and works out what a full replay of those that stand would give."""

    def __init__(self, club, seed):
        self.club, self.rng, self.standing = club, random.Random(seed), {}

    async def play(self, times=1):
        for _ in range(times):
            order = self.rng.sample("abcde", self.rng.choice([2, 2, 3, 5]))
            self.standing[await night(self.club, " ".join(order))] = order

    async def void(self, night_id):
        del self.standing[night_id]
        await self.club.do(voiding.void, mod(), f"night {night_id} round 1", "a fix")

    def expected(self):
        found = {}
        for order in self.standing.values():
            before = {name: Rating(*found.get(name, Rating())[:2]) for name in order}
            nets = {name: -nth for nth, name in enumerate(order)}
            for name, rating in ratings.rate(before, nets).items():
                found[name] = (*rating, 1 + found.get(name, [0])[-1])
        return {name: pytest.approx(each) for name, each in found.items()}

    async def stored(self):
        joined = "ratings JOIN members ON members.id = member_id WHERE played > 0"
        return {
            row[0]: row[1:]
            for row in await self.club.sql(f"SELECT name, mu, sigma, played FROM {joined}")
        }


async def test_a_void_is_replayed_in_steps_that_go_on_after_a_restart(club, config):
    history = History(club, 0)
    await history.play(10)
    await history.void(1)
    assert await history.stored() != history.expected()
    more = []
    async with running(config, club.runner.clock) as runner:
        while due := await runner.read(chores.due):
            ((chore, subject),) = due
            more.append(await runner.transact(chore.do, subject))
    assert len(more) > 3 and more == [True] * (len(more) - 1) + [False]
    assert await history.stored() == history.expected()


@pytest.mark.parametrize("seed", range(2))
async def test_voids_between_the_steps_change_nothing(club, seed):
    history = History(club, seed)
    await history.play(8)
    for _ in range(4):
        await history.void(history.rng.choice(list(history.standing)))
        await history.rng.choice([history.play, club.do_chores])()
    while await club.do(ratings.replay, GUILD):
        pass
    assert await history.stored() == history.expected()


@pytest.mark.parametrize("seats", [2, 8, 50])
def test_a_rating_settles_at_the_same_pace_at_any_table(seats):
    rated, provisional = dict.fromkeys(range(seats), Rating()), []
    for turn in range(20):
        rated = ratings.rate(rated, {n: n * (-1) ** turn for n in rated})
        provisional.append(rated[0].provisional)
    assert 10 <= sum(provisional) <= 15
