"""How long a default night lasts, and how its players spend it: `python -m benchmarks.evening`.

The real services run on a clock that is stepped. Players read a hand's reveal for 3 s, think for
3 to 15 s over every move, and then play as `nash` does. Messages take no time. It takes two
arguments: how many nights to play at each size, and one size in place of the usual four.
"""

import asyncio
import random
from collections import Counter
from statistics import fmean

from benchmarks.support.report import Report, arguments
from benchmarks.support.scratch import scratch_runner
from bot.screens.play.seat import seat_screen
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

SIZES = 3, 5, 8, 20
TICK, READING_SECONDS, THINKING = 0.25, 3, (3, 15)
MOVING, READING, BREAK = "choosing a move", "reading a reveal", "between rounds"
RIVALS, FINISHED = "waiting for their table", "waiting for other tables"


class Evening:
    def __init__(self, runner, size, seed):
        self.runner, self.choices = runner, random.Random(seed)
        self.names = [f"player {n}" for n in range(size)]
        self.changed, self.seats, self.acts_at, self.spent = set(), {}, {}, Counter()
        self.hands, self.news_at, self.longest_lull = {}, {}, Counter()
        self.followed, self.reads_until = {}, {}
        self.rounds, self.finished_early = Counter(), Counter()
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
            if night.phase == Stage.PLAYING:
                self.rounds[night.programme[night.round - 1]] += TICK
            for name in self.names:
                doing = await self._live(name, night)
                self.spent[doing] += TICK
                if doing == FINISHED:
                    self.finished_early[name, night.round] += TICK
                self._note_lull(name, doing)
        return runner.clock.now - began

    def _note_lull(self, name, doing):
        """A lull lasts while they have no move to make, and their message shows no new play."""
        now = self.runner.clock.now
        if doing == BREAK:
            self.news_at[name] = None, now
            return
        table, hand = self.seats[name]
        self.hands.setdefault(name, {})[table.id] = table.hand_number
        seen = table.id, table.hand_number, hand and hand.step, table.phase
        seen += (self.followed.get(name),)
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
                if snapshot.table.glimpse:
                    self._note_what_is_followed(snapshot.table, seat)

    def _note_what_is_followed(self, table, seat):
        """Reads it from the player's own screen, so that only what they are sent counts."""
        for section in seat_screen(table, seat).sections:
            if section.heading.startswith("👀"):
                self.followed[seat.sitter.name] = section

    async def _live(self, name, night):
        """Does what the player would in this tick, and returns how they spend it."""
        if night.phase != Stage.PLAYING:
            return BREAK
        table, hand = self.seats[name]
        if table.phase == Phase.CLOSED:
            return FINISHED
        if table.phase != Phase.HAND:
            return RIVALS
        turn, now = TurnId(table.id, hand.number, hand.step), self.runner.clock.now
        if hand.follows_a_reveal:
            about = name, table.id, hand.number
            if now < self.reads_until.setdefault(about, now + READING_SECONDS):
                return READING
        if hand.ask is None or (hand.move is not None and not hand.paced):
            return RIVALS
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


async def measure(report, size, seeds):
    minutes, hands, lulls, rounds, spent, early = [], [], Counter(), Counter(), Counter(), [0]
    for seed in range(seeds):
        async with scratch_runner() as runner:
            evening = Evening(runner, size, seed)
            minutes.append(await evening.play() / 60)
            hands += (sum(each.values()) for each in evening.hands.values())
            lulls |= evening.longest_lull
            rounds += evening.rounds
            spent += evening.spent
            early += evening.finished_early.values()
    shares = {what: seconds / spent.total() for what, seconds in spent.most_common()}
    lengths = (f"{game} {seconds / seeds / 60:.1f}" for game, seconds in rounds.items())
    spread = f"{min(minutes):.1f} to {max(minutes):.1f} minutes"
    print(f"{size} players: {spread}, {fmean(minutes):.1f} on average")
    print("     " + ", ".join(f"{share:.1%} {what}" for what, share in shares.items()))
    print(f"     minutes a round: {', '.join(lengths)}")
    print(f"     longest wait for other tables: {max(early):.0f} s")
    report.at_most("minutes away from 30", max(abs(each - 30) for each in minutes), 6)
    report.at_most("hands, with the unscored", max(hands), 60)
    ((game, lull),) = lulls.most_common(1)
    report.at_most(f"seconds with no move or reveal, at {game}", lull, 30)
    waiting = shares.get(RIVALS, 0) + shares.get(FINISHED, 0)
    report.at_most("share of time spent waiting", waiting, 1 / 3)


async def main(seeds, only_size):
    report = Report()
    for size in [only_size] if only_size else SIZES:
        await measure(report, size, seeds)
    report.finish()


if __name__ == "__main__":
    asyncio.run(main(*arguments(5, 0)))
