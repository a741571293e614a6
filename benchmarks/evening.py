"""How long a default night lasts, and how its players spend it: `python -m benchmarks.evening`.

The real services run on a clock that is stepped. Players think for 3 to 15 s over every move, then
play as `nash` does. Messages take no time.
"""

import asyncio
import random
from collections import Counter

from benchmarks.support.report import Report, arguments
from benchmarks.support.scratch import scratch_runner
from bot.services.competitions import night_actions, night_hosting, night_orders
from bot.services.nights import nights
from bot.services.nights.nights import Stage
from bot.services.play import clock, moves
from bot.services.play.moves import TurnId
from bot.services.play.tables import Phase
from bot.services.schedule import chores
from bot.services.views import snapshots
from engine.opponents import NASH, choose
from tests.club import CHANNEL, person

TICK, THINKING = 0.25, (3, 15)
MOVING, REVEAL, BREAK = "with a move to make", "at a reveal", "between rounds"
RIVALS, FINISHED = "waiting for their table", "waiting for other tables"


class Evening:
    def __init__(self, runner, size, seed):
        self.runner, self.choices = runner, random.Random(seed)
        self.names = [f"player {n}" for n in range(size)]
        self.changed, self.seats, self.acts_at, self.spent = set(), {}, {}, Counter()
        self.hands, self.news_at, self.longest_lull = {}, {}, Counter()
        runner.on_change = lambda change: self.changed.add(change.table_id)

    async def play(self):
        """Returns the seconds from the press of Start to the end."""
        runner, host = self.runner, self.names[0]
        self.night_id = await runner.transact(night_hosting.host, person(host), CHANNEL)
        for name in self.names[1:]:
            await runner.transact(night_actions.join, person(name), self.night_id)
        await runner.transact(night_orders.give_order, person(host), self.night_id, "start")
        began, night = runner.clock.now, None
        while not (night and night.is_over):
            runner.clock.now += TICK
            due = await runner.glance(chores.due)
            for chore, subject in due:
                await runner.transact(chore.do, subject)
            if due or not night:
                night = await runner.glance(nights.load, self.night_id)
            await self._deliver()
            for name in self.names:
                doing = await self._live(name, night)
                self.spent[doing] += TICK
                self._note_lull(name, doing)
        return runner.clock.now - began

    def _note_lull(self, name, doing):
        """A lull lasts while they have no move to make, and their table reveals nothing new."""
        now = self.runner.clock.now
        if doing == BREAK:
            self.news_at[name] = None, now
            return
        table, hand = self.seats[name]
        self.hands.setdefault(name, set()).add((table.id, table.hand_number))
        seen = table.id, table.hand_number, hand and hand.step, table.phase
        if doing == MOVING or seen != self.news_at[name][0]:
            self.news_at[name] = seen, now
        game = table.terms.game.key
        self.longest_lull[game] = max(self.longest_lull[game], now - self.news_at[name][1])

    async def _deliver(self):
        while self.changed:
            table_id = self.changed.pop()
            snapshot = await self.runner.glance(snapshots.snapshot, table_id)
            if snapshot.timer_waits:
                await self.runner.transact(clock.start, table_id, snapshot.revision)
            for seat in snapshot.seats.values():
                self.seats[seat.sitter.name] = snapshot.table, seat.hand

    async def _live(self, name, night):
        """Does what the player would in this tick, and returns how they spend it."""
        if night.phase != Stage.PLAYING:
            return BREAK
        table, hand = self.seats[name]
        if table.phase != Phase.HAND:
            return FINISHED if table.phase == Phase.CLOSED else REVEAL
        if hand.ask is None or (hand.move is not None and not hand.paced):
            return RIVALS
        turn = TurnId(table.id, hand.number, hand.step)
        if not hand.paced and self._has_thought((name, turn)):
            game, seats = table.terms.game, len(hand.players)
            policy = await self.runner.policies.solved(game, seats, 0)
            move = choose(NASH, game, seats, policy, hand.view, hand.ask, self.choices.random())
            await self.runner.transact(moves.move, person(name), turn, str(move))
            await self._deliver()
        return MOVING

    def _has_thought(self, about):
        now = self.runner.clock.now
        return now >= self.acts_at.setdefault(about, now + self.choices.uniform(*THINKING))


async def main(seeds):
    report = Report()
    for size in (3, 5, 8, 20):
        minutes, hands, lulls, spent = [], [], Counter(), Counter()
        for seed in range(seeds):
            async with scratch_runner() as runner:
                evening = Evening(runner, size, seed)
                minutes.append(await evening.play() / 60)
                hands += map(len, evening.hands.values())
                lulls |= evening.longest_lull
                spent += evening.spent
        shares = {what: seconds / spent.total() for what, seconds in spent.most_common()}
        print(f"{size} players: {min(minutes):.1f} to {max(minutes):.1f} minutes")
        print("     " + ", ".join(f"{share:.1%} {what}" for what, share in shares.items()))
        report.at_most("minutes away from 30", max(abs(each - 30) for each in minutes), 6)
        report.at_most("hands, with the unscored", max(hands), 60)
        ((game, lull),) = lulls.most_common(1)
        report.at_most(f"seconds with no move or reveal, at {game}", lull, 30)
        idle = 1 - shares[MOVING] - shares[BREAK]  # A break has a result and rules to read.
        report.at_most("share of time with nothing to do", idle, 1 / 3)
    report.finish()


if __name__ == "__main__":
    asyncio.run(main(*arguments(5)))
