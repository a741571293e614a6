import random

import pytest

from bot.services.core.runner import running
from bot.services.schedule import chores
from bot.services.seasons import matches, ratings
from bot.services.seasons.ratings import Rating
from bot.services.seasons.scoring import placing_points
from tests.club import GUILD


@pytest.fixture(autouse=True)
def tiny_steps(monkeypatch):
    monkeypatch.setattr(ratings, "RESULTS_A_STEP", 3)


class League:
    """Plays random matches, and works out what a full replay of those that stand would give."""

    def __init__(self, club, members, seed):
        self.club, self.members, self.rng = club, members, random.Random(seed)
        self.standing, self.played = {}, 0

    @classmethod
    async def after(cls, club, played, seed=0):
        league = cls(club, [(await club.member(name)).id for name in "abcdefg"], seed)
        for _ in range(played):
            await league.play()
        return league

    async def play(self):
        seated = self.rng.sample(self.members, self.rng.choice([2, 2, 3, 5]))
        tables = [seated[:2], seated[2:]] if len(seated) > 3 else [seated]
        game, nets = self.rng.choice("xxy"), {each: self.rng.randrange(4) for each in seated}
        rivals = {member: table for table in tables for member in table}
        self.played += 1
        self.standing[self.played] = game, nets, tables
        await self.club.do(matches.record_match, GUILD, self.played, game, nets, rivals)

    async def void(self, match):
        del self.standing[match]
        await self.club.do(matches.void_match, GUILD, match)

    def expected(self):
        found = {}
        for game, nets, tables in self.standing.values():
            before = {member: found.get((member, game), (*Rating(), 0)) for member in nets}
            rated = {member: Rating(*each[:2]) for member, each in before.items()}
            for member, rating in ratings.rate(rated, placing_points(nets), tables).items():
                found[member, game] = (*rating, before[member][2] + 1)
        return found

    async def stored(self):
        rows = await self.club.sql("SELECT member_id, game, mu, sigma, played FROM ratings")
        return {row[:2]: row[2:] for row in rows}


async def test_a_void_is_replayed_in_steps_that_go_on_after_a_restart(club, config):
    league = await League.after(club, 25)
    await league.void(1)
    assert await league.stored() != league.expected()
    more = []
    async with running(config, club.runner.clock) as runner:
        while due := await runner.read(chores.due):
            ((chore, subject),) = due
            more.append(await runner.transact(chore.do, subject))
    assert len(more) > 3 and more == [True] * (len(more) - 1) + [False]
    assert await league.stored() == league.expected()


@pytest.mark.parametrize("seed", range(4))
async def test_matches_and_voids_between_the_steps_change_nothing(club, seed):
    league = await League.after(club, 15, seed)
    await league.void(1)
    for _ in range(30):
        match league.rng.choice(["play", "play", "void", "step"]):
            case "play":
                await league.play()
            case "void":
                await league.void(league.rng.choice(list(league.standing)))
            case "step":
                await club.do_chores()
    while await club.do(ratings.replay, GUILD):
        pass
    assert await league.stored() == league.expected()


async def test_voiding_every_match_leaves_no_rating(club):
    league = await League.after(club, 8)
    for match in range(1, 9):
        await league.void(match)
    assert (await league.stored(), await club.read(chores.due)) == ({}, [])
