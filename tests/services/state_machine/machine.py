"""What people, moderators and time can do to a club. `all_is_well` must hold after each.

A request may be refused, but must not fail in any other way. Some rules are several requests, since
chance alone would seldom get a night to its podium.
"""

from dataclasses import replace
from functools import partial

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from bot.services.admin import books_check, deletions, disqualifying, moderation, voiding, welcome
from bot.services.admin.moderation import Target
from bot.services.competitions import (
    champions,
    night_actions,
    night_hosting,
    night_orders,
    season_actions,
)
from bot.services.competitions.night_hosting import Plan
from bot.services.competitions.season_actions import Wishes
from bot.services.core.roster import Sighting
from bot.services.party import challenges
from bot.services.people import wallets
from bot.services.play import lessons, lobbies, moves, seating, tables
from bot.services.play.clock import LONGEST_DELIVERY_SECONDS
from bot.services.play.moves import TurnId
from bot.services.play.tables import Phase
from bot.services.play.terms import read_terms
from bot.services.privacy import erase, retention
from bot.services.rounds import crowd_rounds, open_rounds
from bot.services.schedule import chores, outages
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Length
from engine.formats import open_round
from engine.moves import written
from engine.puzzles import PUZZLES
from tests.club import CHANNEL, GUILD, lagging, person
from tests.dailies import enter_puzzle
from tests.services.state_machine import checks, leaks, scores, winners
from tests.services.state_machine.depths import depths

DAY = 86_400
NAMES = ["ann", "bob", "cy", "di", "ed", "mod"]
ROLE = 7

someone = st.sampled_from(NAMES)
servers = st.sampled_from([GUILD, GUILD, GUILD, GUILD + 1])
mostly = st.sampled_from([True, True, False])
which = st.integers(0, 11)
"""One of whatever there is to choose from at the time."""
finalists = st.sampled_from([2, 4, None, 3])
kinds = st.sampled_from(["ranked", "knockout", "ranked", "friendly"])
games = st.sampled_from(
    [
        "sealed-poker",
        "smallest-number",
        "clairvoyant",
        "duel",
        "clock",
        "cave",
        "split-or-steal",
        "castles",
    ]
)
round_games = st.sampled_from(
    [
        open_round.terms_of(open_round.read(key)).partition(" ")[::2]
        for key in open_round.listed_games()
    ]
    + [("castles", "troops=100 worth=1,2,3,4,5,6,7,8,9,10"), ("castles", "troops=2 worth=3,3")]
    + [("two-thirds", "stake=5"), ("duel", ""), ("cave", "")]
)
"""Each that a round takes, with its options spelt out, two odd ones, and three it refuses."""
terms = st.builds(
    read_terms,
    games,
    hands=st.sampled_from([2, 1, 4]),
    timer=st.sampled_from([45, 900]),
    bots=st.sampled_from(["", "", "random"]),
)


def crowds(least):
    """Each choice is a crowd as likely as any other. Lists would mostly be short."""
    ring = NAMES * 2
    return st.sampled_from(
        [ring[first : first + size] for size in range(5, least - 1, -1) for first in range(6)]
    )


def pick(choices, number):
    return choices[number % len(choices)]


def caller(name, guild=GUILD):
    return person(name, guild, is_moderator=name in ("mod", "referee"))


def referee():
    """A moderator who never plays, and so may settle any dispute."""
    return caller("referee")


class ClubMachine(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        self.world, self.ask, self.reached = world, world.ask, set()
        self.facts = None
        self.look_around()

    def look_around(self):
        """Lists what the next rule can choose from."""
        ids = self.world.ids
        self.tables = ids("SELECT id FROM tables WHERE phase != 'closed'")
        self.closed_tables = ids(
            f"SELECT id FROM tables WHERE phase = 'closed' AND contest_id IS NULL AND {checks.KEPT}"
        )
        self.nights = ids("SELECT id FROM nights WHERE phase NOT IN ('over', 'cancelled')")
        self.finals = ids("SELECT id FROM nights WHERE finalists > 0 AND phase = 'sign-up'")
        self.played_nights = ids("SELECT DISTINCT night_id FROM contests WHERE status = 'scored'")
        self.closed_rounds = ids(
            f"SELECT id FROM open_rounds WHERE status = 'closed' AND guild_id = {GUILD}"
        )
        self.seasons = ids(f"SELECT number FROM seasons WHERE guild_id = {GUILD}")
        self.winners = ids(
            """SELECT "user" FROM members JOIN people ON people.id = person_id
            WHERE "user" IS NOT NULL AND members.id IN (
                SELECT member_id FROM champions UNION SELECT member_id FROM night_players
                JOIN nights ON nights.id = night_id WHERE place = 1 OR (present AND finalists > 0)
                UNION SELECT member_id FROM entries WHERE score > 50
                UNION SELECT member_id FROM standings AS own WHERE merit =
                    (SELECT max(merit) FROM standings WHERE season_id = own.season_id))"""
        )

    @invariant()
    def all_is_well(self):
        assert self.world.read(books_check.faults) == []
        self.world.read(checks.nobody_holds_two_seats)
        self.world.read(checks.nobody_plays_without_standing)
        self.world.read(checks.nothing_is_stuck)
        self.world.do(leaks.no_view_has_anothers_secret)
        self.world.do(leaks.entries_stay_sealed)
        self.world.read(scores.all_agree)
        if (facts := self.world.read(winners.facts)) != self.facts:
            self.world.read(winners.pages_are_true)
            self.facts = facts
        if not (self.world.read(chores.due) or self.world.read(lagging, "bulletin")):
            self.world.read(winners.discord_is_true, self.world.posts, self.world.roles)
        self.reached |= self.world.read(depths)
        self.look_around()

    def let_everything_end(self):
        """With nobody doing anything, and nothing shown, time alone must close all that is open."""
        end = self.world.now + 40 * DAY
        while self.world.now < end:
            self.world.settle()
            if not (still_open := self.world.read(checks.still_open)):
                self.world.read(checks.receipts_verify)
                self.world.catch_up()
                return self.all_is_well()
            # A final whose start is missed is put off, for as long as that keeps happening.
            starts = self.world.ids("SELECT starts_at FROM nights WHERE finalists > 0")
            waits = [at - self.world.now for at in starts if at > self.world.now]
            self.world.wait(min([DAY + 1, *waits]))
        raise AssertionError(f"Stuck after 40 days: {still_open}")

    @initialize(
        length=st.sampled_from(Length),
        finalists=finalists,
        order=st.permutations(NAMES),
        game=games,
        terms=terms,
        history=st.sampled_from([2, 1, 0, 3]),
    )
    def a_busy_evening(self, length, finalists, order, game, terms, history):
        """Hypothesis leaves some rules out of each run, so the rest need something to work on."""
        self.start_season(length, None, finalists, ROLE)
        self.enter_the_daily(order, GUILD, 3)
        if history > 0:
            self.hold_a_night(order[1:], "ranked", move=1)
        if history > 1:
            self.let_the_season_end()
            self.look_around()
        if history > 2 and self.finals:
            self.hold_the_final(0, order[1:], move=1, play=True)
        self.open_table(order[:2], GUILD, terms, start=True, insist=False)
        self.host_night(order[2:], [game, "duel"], "ranked", start=True)

    # Tables

    @rule(crowd=crowds(1), guild=servers, terms=terms, start=mostly, insist=st.booleans())
    def open_table(self, crowd, guild, terms, start, insist):
        if table := self.sit(insist, lobbies.open_table, caller(crowd[0], guild), CHANNEL, terms):
            for name in crowd[1:]:
                self.sit(insist, seating.join, caller(name, guild), table, 1)
            if start:
                self.ask(lobbies.start, caller(crowd[0], guild), table)

    @precondition(lambda self: self.tables)
    @rule(name=someone, table=which, start=st.booleans(), insist=st.booleans())
    def join_table(self, name, table, start, insist):
        view = self.view(pick(self.tables, table))
        self.sit(insist, seating.join, caller(name, view.guild_id), view.id, view.terms_version)
        if start:
            self.ask(lobbies.start, caller(name, view.guild_id), view.id)

    @rule(crowd=crowds(2), terms=terms, answer=st.sampled_from(["accept", "accept", "decline", ""]))
    def challenge(self, crowd, terms, answer):
        host, guest = crowd[:2]
        table = self.sit(True, challenges.issue, caller(host), CHANNEL, guest, terms)
        if table and answer:
            self.sit(True, getattr(challenges, answer), caller(guest), table)

    @precondition(lambda self: self.tables)
    @rule(table=which, terms=terms)
    def change_terms(self, table, terms):
        view = self.view(pick(self.tables, table))
        self.ask(lobbies.change_terms, self.host(view), view.id, terms)

    @precondition(lambda self: self.tables)
    @rule(table=which, seat=which)
    def leave_table(self, table, seat):
        name, view = self.sitter(table, seat)
        way = seating.leave_after_the_hand if seat % 2 else seating.leave
        self.ask(way, caller(name, None), view.id)

    @precondition(lambda self: self.closed_tables)
    @rule(name=someone, table=which, guild=st.sampled_from([GUILD, None]), insist=st.booleans())
    def rematch(self, name, table, guild, insist):
        self.sit(insist, lobbies.rematch, caller(name, guild), pick(self.closed_tables, table))

    @precondition(lambda self: self.tables)
    @rule(table=which, seat=which, move=which)
    def one_moves(self, table, seat, move):
        self.take_turn(pick(self.tables, table), move, only=self.sitter(table, seat)[0])

    @precondition(lambda self: self.tables)
    @rule(turns=st.sampled_from([2, 1, 5]), move=which)
    def all_play(self, turns, move):
        for turn in range(turns):
            for table in self.tables:
                self.take_turn(table, move + turn)

    @precondition(lambda self: self.tables)
    @rule(table=which, move=which, sweep=mostly)
    def play_a_table_out(self, table, move, sweep):
        self.play_out(pick(self.tables, table), move)
        if sweep:
            self.world.settle()

    @precondition(lambda self: self.tables)
    @rule(table=which, seat=which)
    def rebuy_at_table(self, table, seat):
        name, view = self.sitter(table, seat)
        self.sit(False, seating.rebuy_and_return, caller(name, None), view.id)

    @rule(name=someone, guild=st.sampled_from([GUILD, None]), insist=st.booleans())
    def take_a_lesson(self, name, guild, insist):
        terms = lessons.terms_of("beat-the-maniac")
        self.sit(insist, lobbies.open_and_start, caller(name, guild), CHANNEL, terms)

    @rule(name=someone, service=st.sampled_from([wallets.claim_daily, wallets.rebuy]))
    def get_chips(self, name, service):
        self.ask(service, caller(name))

    # Nights

    @rule(
        crowd=crowds(2),
        programme=st.lists(games, min_size=1, max_size=2),
        kind=kinds,
        start=mostly,
    )
    def host_a_night(self, crowd, programme, kind, start):
        self.host_night(crowd, programme, kind, start)

    def host_night(self, crowd, programme, kind, start):
        host = "referee" if kind == "ranked" else crowd[0]
        plan = Plan(games=",".join(programme), hands=1, ranked=kind == "ranked")
        plan = replace(plan, format="knockout") if kind == "knockout" else plan
        if night := self.ask(night_hosting.host, caller(host), CHANNEL, plan):
            self.ask(night_actions.drop_out, referee(), night)
            for name in crowd:
                self.ask(night_actions.join, caller(name), night)
            if start:
                self.ask(night_orders.give_order, caller(host), night, "start")
                self.time_passes(8)
        return night

    @rule(crowd=crowds(2), kind=kinds, move=which)
    def hold_a_night(self, crowd, kind, move):
        if night := self.host_night(crowd, ["sealed-poker"], kind, start=True):
            self.play_night_out(night, move)

    @precondition(lambda self: self.nights)
    @rule(night=which, crowd=crowds(1))
    def check_in(self, night, crowd):
        for name in crowd:
            self.ask(night_actions.join, caller(name), pick(self.nights, night))

    @precondition(lambda self: self.nights)
    @rule(night=which, move=which)
    def play_a_round(self, night, move):
        self.play_round(pick(self.nights, night), move)

    @precondition(lambda self: self.nights)
    @rule(night=which, name=someone)
    def drop_out(self, night, name):
        self.ask(night_actions.drop_out, caller(name), pick(self.nights, night), is_sure=True)

    @precondition(lambda self: self.nights)
    @rule(
        night=which,
        order=st.sampled_from(["pause", "resume", "start", "skip", "cancel"]),
        by=st.sampled_from(["referee", "referee", "mod"]),
    )
    def give_order(self, night, order, by):
        self.ask(night_orders.give_order, caller(by), pick(self.nights, night), order)

    # Seasons and their finals

    @rule(
        length=st.sampled_from(Length),
        starts=st.sampled_from([None, None, "now", "in 3d"]),
        finalists=finalists,
        role=st.sampled_from([ROLE, ROLE, 0, ROLE + 1]),
    )
    def start_season(self, length, starts, finalists, role):
        final, ends = "sat 8pm" if finalists else "none", "5d" if length == Length.custom else None
        wishes = Wishes(None, None, role, final, finalists, length, starts, ends)
        self.ask(season_actions.start, referee(), CHANNEL, wishes)

    @rule(season=which)
    def end_season(self, season):
        if unclosed := self.ask(season_actions.to_end, referee()):
            self.ask(season_actions.end, referee(), pick(unclosed, season).id)

    @rule()
    def let_the_season_end(self):
        ends_at = self.world.read(calendar.running, GUILD).ends_at
        self.time_passes(max(0, ends_at - self.world.now))

    @precondition(lambda self: self.finals)
    @rule(final=which, crowd=crowds(1), move=which, play=mostly)
    def hold_the_final(self, final, crowd, move, play):
        """Whoever comes may be a finalist, a reserve or neither."""
        night = pick(self.finals, final)
        (starts_at,) = self.world.ids(f"SELECT starts_at FROM nights WHERE id = {night}")
        self.time_passes(max(0, starts_at - self.world.now))
        for name in crowd:
            self.ask(night_actions.join, caller(name), night)
        if play:
            self.play_night_out(night, move)
        else:
            self.time_passes(90)

    # Open rounds

    @rule(
        crowd=crowds(1),
        guild=servers,
        spread=st.sampled_from([3, 1, 4]),
        puzzle=st.sampled_from(list(PUZZLES)),
    )
    def enter_the_daily(self, crowd, guild, spread, puzzle="showdown"):
        """A day that has begun keeps its puzzle, whichever is asked for."""
        today = self.world.read(open_rounds.today, guild)
        if today:
            (puzzle,) = (name for name, each in PUZZLES.items() if each.rules is type(today.game))
        for place, name in enumerate(crowd):
            nth = place % spread
            entry = {
                "showdown": "40 " * (8 - nth) + "10 " * nth,
                "castles": written(today.game.entry.space.sample(nth / 8)) if today else "even",
                "number": str(1 + nth),
            }[puzzle]
            self.ask(enter_puzzle, caller(name, guild), CHANNEL, puzzle, entry)
            today = self.world.read(open_rounds.today, guild)

    @rule(crowd=crowds(1), game=round_games, move=which, reveal=mostly)
    def host_a_round(self, crowd, game, move, reveal):
        key, options = game
        if opened := self.ask(crowd_rounds.host, caller(crowd[0]), CHANNEL, key, 3, options):
            self.play_open_round(opened, crowd, move, reveal)

    @precondition(lambda self: self.closed_rounds)
    @rule(round=which, crowd=crowds(1), move=which, reveal=mostly)
    def again(self, round, crowd, move, reveal):
        before = pick(self.closed_rounds, round)
        if opened := self.ask(crowd_rounds.again, caller(crowd[0]), CHANNEL, before):
            assert opened.terms == self.world.read(open_rounds.find, GUILD, before).terms
            self.play_open_round(opened, crowd, move, reveal)

    def play_open_round(self, opened, crowd, move, reveal):
        for place, name in enumerate(crowd):
            entry = written(opened.game.entry.space.sample(place * move % 7 / 7))
            self.ask(crowd_rounds.enter, caller(name), opened.id, entry)
        if reveal:
            self.ask(crowd_rounds.reveal_now, caller(crowd[0]), opened.id)
            self.world.catch_up()

    # Moderation

    @precondition(lambda self: self.winners)
    @rule(
        winner=which,
        how=st.sampled_from(["bar", "erase", "go", "season", "night", "round"]),
        contest=which,
        undone=st.sampled_from([False, False, True]),
    )
    def a_winner_falls(self, winner, how, contest, undone):
        """Chance alone would seldom pick someone who has a title, or a place in a final."""
        name = pick(self.winners, winner)
        fall, rise = {
            "bar": (self.bar, self.unbar_everyone),
            "erase": (self.erase, lambda: self.get_chips(name, wallets.claim_daily)),
            "go": (partial(self.go_away, timed_out=False, noticed=True), self.all_come_back),
        }.get(how) or (
            partial(self.disqualify, kind=how, contest=contest, undo=False),
            partial(self.disqualify, name, how, contest, undo=True),
        )
        fall(name)
        self.all_is_well()
        self.world.catch_up()
        if undone:
            self.all_is_well()
            rise()
            self.world.notice(GUILD, name)
            self.world.catch_up()

    @rule(
        name=someone,
        kind=st.sampled_from(["season", "night", "round"]),
        contest=which,
        undo=st.booleans(),
    )
    def disqualify(self, name, kind, contest, undo):
        nights = self.played_nights + self.nights
        if numbers := {"season": self.seasons, "night": nights, "round": self.closed_rounds}[kind]:
            named = f"{kind} {pick(numbers, contest)}"
            self.ask(disqualifying.disqualify, referee(), Target(name, name), "A ring", named, undo)

    @rule(name=someone)
    def bar(self, name):
        self.ask(moderation.bar, referee(), Target(name, name), "Cheating")

    @rule()
    def unbar_everyone(self):
        for name in NAMES:
            self.ask(moderation.unbar, referee(), Target(name, name), "Forgiven")

    @rule(name=someone, chips=st.sampled_from([500, -950, -1_000_000]))
    def grant_or_take(self, name, chips):
        service = moderation.grant if chips > 0 else moderation.take
        self.ask(service, caller("mod"), Target(name, name), str(abs(chips)), "A prize")

    @precondition(lambda self: self.tables)
    @rule(table=which, seat=which, by_host=st.booleans())
    def kick(self, table, seat, by_host):
        name, view = self.sitter(table, seat)
        self.ask(
            seating.kick,
            self.host(view) if by_host else caller("mod", view.guild_id),
            view.id,
            name,
        )

    @precondition(lambda self: self.tables)
    @rule(table=which, how=st.sampled_from(["refund", "moderator", "host"]))
    def end_table(self, table, how):
        view = self.view(pick(self.tables, table))
        by = self.host(view) if how == "host" else caller("mod", view.guild_id)
        self.ask(seating.end, by, view.id, how == "refund")

    @precondition(lambda self: self.closed_tables)
    @rule(table=which, hand=which)
    def void_hand(self, table, hand):
        view = self.view(pick(self.closed_tables, table))
        number = 1 + hand % max(view.hand_number, 1)
        what = f"table {view.id} hand {number}"
        self.ask(voiding.void, caller("referee", view.guild_id), what, "Collusion")

    @precondition(lambda self: self.played_nights)
    @rule(night=which, round=st.sampled_from([1, 1, 2]))
    def void_round(self, night, round):
        what = f"night {pick(self.played_nights, night)} round {round}"
        self.ask(voiding.void, referee(), what, "Collusion")

    @precondition(lambda self: self.closed_rounds)
    @rule(round=which)
    def void_open_round(self, round):
        self.ask(voiding.void, referee(), f"round {pick(self.closed_rounds, round)}", "Collusion")

    @rule(name=someone)
    def erase(self, name):
        """The command gives up their roles first, while it still knows whose they are."""
        self.ask(seating.leave, caller(name, None))
        if self.ask(erase.check_erasable, caller(name, None)):
            for guild, role, member in self.world.read(champions.held_by, name):
                self.world.roles[guild, role].discard(name)
                self.world.do(champions.note_taken, role, member)
            self.ask(erase.erase, caller(name, None))

    # Discord

    @rule(name=someone, timed_out=st.booleans(), noticed=st.booleans())
    def go_away(self, name, timed_out, noticed):
        until = self.world.now + 3_600
        seen = Sighting(True, name, timed_out_until=until) if timed_out else Sighting(False)
        self.world.absent[GUILD, name] = seen
        if noticed:
            self.world.notice(GUILD, name)

    @rule(others=st.sampled_from([[CHANNEL + 1], []]))
    def delete_the_channel(self, others):
        self.world.do(deletions.channel_gone, GUILD, CHANNEL, others)

    @rule()
    def all_come_back(self):
        self.world.absent.clear()
        for guild in sorted(self.world.servers_left):
            self.world.do(welcome.joined, guild, f"Server {guild}", [CHANNEL])
        self.world.servers_left.clear()

    @precondition(lambda self: self.closed_tables)
    @rule(guild=st.sampled_from([GUILD + 1, GUILD]), sweeps=st.sampled_from([3, 0, 9]), back=mostly)
    def remove_the_bot(self, guild, sweeps, back):
        """A day later its deletion begins, and gets a few steps in."""
        self.world.servers_left.add(guild)
        self.world.do(retention.removed, guild, 1)
        self.world.wait(DAY * bool(sweeps))
        for _ in range(sweeps):
            self.world.sweep()
        if back:
            self.all_come_back()

    # Time

    @rule(seconds=st.sampled_from([46, 4, 10, 91, 601, 7 * 3_600, DAY, 3 * DAY]))
    def time_passes(self, seconds):
        self.world.deliver()
        self.world.wait(seconds)
        self.world.settle()

    @rule()
    def catch_up(self):
        self.world.catch_up()

    @rule(seconds=st.sampled_from([46, 601, DAY, 9 * DAY]), sweep=st.booleans())
    def time_passes_while_we_lag(self, seconds, sweep):
        """Nothing is shown, and the next request finds chores still to be done."""
        self.world.wait(seconds)
        if sweep:
            self.world.sweep()

    @rule(seconds=st.sampled_from([20, 1_020]))
    def restart(self, seconds):
        self.world.do(outages.heartbeat, False)
        self.world.wait(seconds)
        self.world.do(outages.heartbeat, True)

    @precondition(lambda self: self.tables)
    @rule(late=st.sampled_from([25, 55]))
    def deliver_late(self, late):
        """Whoever is waiting for their prompt still gets their whole time once it comes."""
        waiting = [each for each in map(self.world.snapshot, self.tables) if each.timer_waits]
        self.world.wait(late)
        self.world.deliver()
        for table in (each.table for each in waiting if not each.table.hand.paced):
            bound = table.due_at + LONGEST_DELIVERY_SECONDS
            (due_at,) = self.world.ids(f"SELECT due_at FROM tables WHERE id = {table.id}")
            assert due_at == min(bound, self.world.now + table.step_seconds)

    def sit(self, insist, service, who, *args):
        """Takes a seat. One in a contest is given up for it only after a question."""
        held = [each for each in self.world.read(checks.seats) if each.user == who.user]
        result = self.ask(service, who, *args)
        for seat in held:
            if seat.contest_id and not seat.forfeited:
                assert self.world.read(tables.table_of, who.user) == seat.table_id
        if insist and isinstance(question := self.world.refusal, seating.WouldLeave):
            return self.ask(service, replace(who, leaves=question.table_id), *args)
        return result

    def view(self, table):
        return self.world.snapshot(table).table

    def host(self, view):
        user = next(each.user for each in view.sitters if each.member_id == view.host_id)
        return caller(user or "mod", view.guild_id)

    def sitter(self, table, seat):
        view = self.view(pick(self.tables, table))
        return pick(view.sitters, seat).user or "mod", view

    def play_round(self, night, move):
        """Returns whether it had any table."""
        self.time_passes(90)
        its_tables = self.world.ids(
            "SELECT tables.id FROM tables JOIN contests ON contests.id = contest_id"
            f" WHERE night_id = {night} AND phase != 'closed'"
        )
        for table in its_tables:
            self.play_out(table, move)
        self.time_passes(4)  # A drum roll.
        return bool(its_tables)

    def play_night_out(self, night, move):
        for turn in range(9):
            if not self.play_round(night, move + turn):
                return

    def play_out(self, table, move):
        for turn in range(100):
            if not self.take_turn(table, move + turn):
                return

    def take_turn(self, table, move, only=None):
        """Those who are asked move. Returns whether anyone did."""
        snapshot = self.world.snapshot(table)
        view, acted = snapshot.table, False
        for place, seat in enumerate(snapshot.seats.values()):
            if seat.sitter.user is None or only not in (None, seat.sitter.user):
                continue
            who, hand = caller(seat.sitter.user, None), seat.hand
            if hand and hand.ask:
                chosen = pick(list(hand.ask.quick.values()), move + place * (1 + move // 4))
                turn = TurnId(table, hand.number, hand.step)
                acted |= bool(self.ask(moves.move, who, turn, written(chosen)))
        if view.hand and view.hand.paced and only is None:
            self.time_passes(4)
        elif only is None and (view.phase == Phase.PAUSE or (view.hand and not view.hand.waiting)):
            self.time_passes(4)
            return True
        return acted
