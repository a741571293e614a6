"""Random runs of a whole club. `pytest -s` prints how far they got.

`-m slow` makes longer ones. With `NASHVILLE_TEST_RUNS=100` it makes that many new ones, and cuts a
failure down to its fewest steps.
"""

import os
import random
import shutil
import sys
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from bot.config import Config
from bot.services.core.policies import Policies
from bot.services.play.terms import read_terms
from bot.services.seasons.calendar import Length
from bot.services.views import snapshots
from engine.games.cave import Cave
from tests.club import GUILD
from tests.databases import POSTGRESQL, postgresql_database
from tests.services.state_machine.depths import DEPTHS
from tests.services.state_machine.machine import DAY, NAMES, ROLE, ClubMachine
from tests.services.state_machine.world import World

LONG_RUNS = int(os.environ.get("NASHVILLE_TEST_RUNS", 0))
SETTINGS = settings(
    derandomize=not LONG_RUNS,
    phases=[Phase.generate, Phase.shrink] if LONG_RUNS else [Phase.generate],
    suppress_health_check=list(HealthCheck),
    report_multiple_bugs=False,
)
_FINALISTS = "SELECT name FROM night_players JOIN members ON id = member_id WHERE is_invited"


@contextmanager
def sqlite_database(template):
    with TemporaryDirectory() as folder:
        yield f"sqlite:///{shutil.copy(template, folder)}"


@pytest.fixture
def machine(request, monkeypatch):
    """A class, each of whose instances has an empty database."""
    empty = request.getfixturevalue("postgresql_template" if POSTGRESQL else "empty_database")
    database, policies = postgresql_database if POSTGRESQL else sqlite_database, Policies()
    # So that even this small a club's long jobs take many steps.
    monkeypatch.setattr("bot.services.privacy.purge.ROWS_A_STEP", 40)
    monkeypatch.setattr("bot.services.nights.ratings.PLACINGS_A_STEP", 1)

    class Run(ClubMachine):
        def __init__(self):
            # Each run gets the same deals, so that one which fails can be replayed.
            deals = SimpleNamespace(token_bytes=random.Random(0).randbytes)
            monkeypatch.setattr("bot.services.play.lobbies.secrets", deals)
            days = SimpleNamespace(token_bytes=random.Random(1).randbytes)
            monkeypatch.setattr("bot.services.rounds.open_rounds.secrets", days)
            monkeypatch.setattr("tests.club._requests", count(1))
            self.exits = ExitStack()
            config = Config(database={"url": self.exits.enter_context(database(empty))})
            super().__init__(self.exits.enter_context(closing(World(config, policies))))

        def teardown(self):
            with self.exits:
                if sys.exception() is None:
                    self.let_everything_end()
                    self.runs_reaching.update(self.reached)

    Run.runs_reaching = Counter()
    return Run


@pytest.mark.parametrize(
    ("runs", "steps"),
    [(2, 8), pytest.param(LONG_RUNS or 6, 120 if LONG_RUNS else 40, marks=pytest.mark.slow)],
)
def test_whatever_happens_a_club_stays_sound(machine, runs, steps):
    size = settings(SETTINGS, max_examples=runs, stateful_step_count=steps)
    run_state_machine_as_test(machine, settings=size)
    print("", *(f"{machine.runs_reaching[name]:4} runs: {name}" for name in DEPTHS), sep="\n")


@pytest.mark.slow
def test_a_club_stays_sound_in_the_states_that_a_few_random_runs_may_miss(machine):
    club = machine()
    try:
        for _ in tour(club):
            club.all_is_well()
    finally:
        club.teardown()
    assert club.reached == DEPTHS.keys()


@pytest.mark.parametrize("game", ["cave", "split-or-steal", "castles"])
def test_a_sealed_move_that_shows_is_found(machine, monkeypatch, game):
    def telling(game, hand, *more):
        views = hand_views(game, hand, *more)
        for seat, played in hand.moves[hand.step].items() if hand else ():
            if hand.players[seat].bot:
                views[None] = views[None]._replace(move=played.text)
        return views

    hand_views = snapshots.hand_views
    monkeypatch.setattr(snapshots, "hand_views", telling)
    assert_is_found(machine(), game, "A sealed move shows")


def test_a_card_that_shows_before_it_is_turned_is_found(machine, monkeypatch):
    def peeking(game, state, seat):
        return view(game, state, seat)._replace(stage=state.deck.cards[state.deck.turned :])

    view = Cave.view
    monkeypatch.setattr(Cave, "view", peeking)
    assert_is_found(machine(), "cave", "The deal shows")


def assert_is_found(club, game, leak):
    with club.exits:
        club.open_table(["ann"], GUILD, read_terms(game, bots="random"), start=True, insist=False)
        with pytest.raises(AssertionError, match=leak):
            club.all_is_well()


def tour(club):
    pair, terms = ["ann", "bob"], read_terms("sealed-poker", hands=4)
    yield club.start_season(Length.weekly, starts=None, finalists=2, role=ROLE)
    yield club.enter_the_daily(NAMES, GUILD, spread=6)
    yield club.open_table(pair, GUILD, terms, start=True, insist=False)
    yield club.one_moves(table=0, seat=0, move=1)
    yield club.deliver_late(25)
    for seconds in (46, 4, 46):
        yield club.time_passes(seconds)
    yield club.join_table("bob", table=0, start=False, insist=False)
    yield club.play_a_table_out(table=0, move=1, sweep=True)
    yield club.void_hand(table=0, hand=0)

    for game in ("cave", "split-or-steal", "castles"):
        terms = read_terms(game, seats=4, hands=1)
        yield club.open_table(NAMES[:3], GUILD, terms, start=True, insist=False)
        yield club.one_moves(table=0, seat=0, move=1)
        yield club.all_play(turns=1, move=0)
        if club.tables:
            yield club.play_a_table_out(table=0, move=1, sweep=True)

    yield club.host_a_night(NAMES[:4], ["duel", "duel"], "ranked", start=True)
    yield club.give_order(night=0, order="pause", by="referee")
    yield club.restart(1_020)
    yield club.give_order(night=0, order="resume", by="referee")
    yield club.play_a_round(night=0, move=1)
    yield club.check_in(night=0, crowd=pair)
    yield club.time_passes(91)
    yield club.leave_table(table=0, seat=0)
    yield club.play_a_round(night=0, move=5)
    yield club.hold_a_night(NAMES[:3], "knockout", move=1)
    yield club.void_round(night=0, round=1)
    yield club.disqualify("di", "night", contest=0, undo=False)

    yield club.let_the_season_end()
    absent = club.world.ids(_FINALISTS)[0]
    yield club.hold_the_final(0, [name for name in NAMES if name != absent], move=1, play=True)
    yield club.catch_up()
    for how in ("bar", "erase", "go", "season", "night"):
        for champion in club.world.roles[GUILD, ROLE].copy():
            club.winners = [champion]
            yield club.a_winner_falls(0, how, contest=2 if how == "night" else 0, undone=True)

    for puzzle in ("number", "castles"):
        yield club.enter_the_daily(NAMES, GUILD, spread=4, puzzle=puzzle)
        yield club.time_passes(86_400)
    yield club.host_a_round(NAMES[:4], ("two-thirds", ""), move=3, reveal=True)
    yield club.again(round=-1, crowd=NAMES[1:], move=5, reveal=True)
    yield club.disqualify("bob", "round", contest=-1, undo=False)
    yield club.catch_up()
    yield club.void_open_round(round=1)
    yield club.catch_up()
    yield club.host_a_round(NAMES[:4], ("castles", "troops=100 worth=2,3,5"), move=3, reveal=False)
    yield club.time_passes(601)

    yield club.open_table(pair, GUILD, terms, start=True, insist=False)
    yield club.end_table(table=0, how="refund")
    yield club.bar("ann")
    yield club.go_away("bob", timed_out=False, noticed=True)
    yield club.erase("cy")
    yield club.disqualify("ed", "season", contest=0, undo=False)
    yield club.time_passes(3 * DAY)
    yield club.remove_the_bot(GUILD, sweeps=3, back=True)
    yield club.time_passes(4)
