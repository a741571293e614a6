"""What one member asks for takes no more work because of how much others have done."""

import threading
from contextlib import suppress

import pytest
from sqlalchemy import insert, select

from bot.screens.rounds.results import own_screen
from bot.services.admin import disqualifying, moderation
from bot.services.admin.moderation import Target
from bot.services.competitions import dailies
from bot.services.core.runner import running
from bot.services.core.transaction import Refusal
from bot.services.nights import titles
from bot.services.people import standing
from bot.services.people.members import Caller, member_of
from bot.services.people.servers import MOST_IN_SMALL
from bot.services.play import lessons, lobbies, moves
from bot.services.privacy import erase
from bot.services.rounds import open_rounds, results, scoring
from bot.storage.schema import members
from bot.storage.schema.rounds import entries
from engine.circuit import stars
from engine.moves import written
from tests.age.work import work_of
from tests.club import CHANNEL, GUILD, Clock, Club, person
from tests.dailies import fix_puzzle
from tests.services.competitions.playing import DAY, bar, begin_night, mod, strike

pytestmark = pytest.mark.usefixtures("plans_for_large_tables")
SLACK = 100


def enter_crowd(tx, size, puzzle, guild=GUILD):
    fix_puzzle(tx, guild, puzzle)
    for nth in range(size):
        member_of(tx, person(f"p{nth}", guild))
    today = open_rounds.lock_today(tx, guild)
    start = open_rounds.puzzle_of(tx, today).rough_start
    who = tx.run(select(members.c.id).filter_by(guild_id=guild).order_by(members.c.id)).scalars()
    rows = [
        {"member_id": each, "move": written(nth + 1 if puzzle == "number" else start(each))}
        for nth, each in enumerate(who.all()[:size])
    ]
    same = {"round_id": today.id, "channel_id": CHANNEL, "streak": 1, "best_streak": 1}
    tx.run(insert(entries).values(same), rows)
    return today.id


@pytest.mark.parametrize("puzzle", ["showdown", "number"])
async def test_my_result_does_not_grow_with_the_field(club, monkeypatch, puzzle):
    monkeypatch.setattr(results, "MOST_MET", 10)
    rounds = {g: await club.do(enter_crowd, size, puzzle, g) for g, size in ((1, 15), (2, 90))}
    await club.pass_time(DAY)
    work = []
    for guild, round_id in rounds.items():
        member = await club.member("p3", guild)
        work.append(await work_of(club, club.read(results.own_result, member, round_id)))
    assert work[1] < work[0] + SLACK
    screen = own_screen(await club.read(results.own_result, member, round_id))
    assert "of 90" in screen.lines[-1 - (puzzle == "showdown")]
    assert ("from 10 of your rivals" in screen.lines[-1]) == (puzzle == "showdown")


async def test_a_stored_place_passes_over_whoever_cannot_win(club):
    round_id = await club.do(enter_crowd, 4, "number")
    await club.pass_time(DAY)

    async def place_of_the_last():
        own = await club.read(results.own_result, await club.member("p3"), round_id)
        return own.place, own.result.entrants

    assert await place_of_the_last() == (4, 4)
    await bar(club, "p0")
    assert await place_of_the_last() == (3, 4)
    await strike(club, "p1")
    assert await place_of_the_last() == (2, 3)


async def test_a_step_of_a_close_adds_up_only_its_own_block(club, monkeypatch):
    monkeypatch.setattr(scoring, "SCORES_A_STEP", 10)
    round_id = await club.do(enter_crowd, 25, "number")
    await club.wait(DAY)
    for added_up in (10, 20, 25):
        await club.do(dailies.advance, round_id)
        assert await club.sql("SELECT count(*) FROM standings") == [(added_up,)]


async def test_a_disqualification_is_in_proportion_to_the_entries(club):
    work = []
    for guild, size in ((1, 20), (2, 80)):
        for _ in range(2):
            await club.do(enter_crowd, size, "showdown", guild)
            await club.pass_time(DAY)

        async def disqualify(guild=guild):
            await club.do(disqualifying.disqualify, mod(guild), Target("p1", "p1"), "A ring")
            await club.pass_time(0)

        work.append(await work_of(club, disqualify()))
    assert work[1] < 4.5 * work[0]


async def test_the_fortieth_namesake_costs_no_more_than_the_fourth(club):
    sams = (Caller(str(nth), "Sam", GUILD, "", username=f"sam{nth}") for nth in range(40))
    work = [await work_of(club, club.do(member_of, each)) for each in sams]
    assert work[-1] < work[3] + SLACK
    assert await club.sql("SELECT count(*) FROM members WHERE name LIKE 'Sam (@sam%%'") == [(40,)]


async def test_bars_and_erasures_in_other_servers_cost_nothing(club):
    def who_is_out(tx):
        return tx.run(standing.cannot_win(GUILD)).all()

    await club.member("Ann")
    before = await work_of(club, club.read(who_is_out))
    for name in map(str, range(30)):
        await club.do(moderation.bar, mod(2), Target(name, name), "Spam")
        await club.do(erase.erase, person(name, 2))
    assert await work_of(club, club.read(who_is_out)) < before + SLACK


async def test_someone_erased_is_out_in_a_server_where_a_moderator_first_names_them(club):
    await club.member("Ann", 2)
    await club.do(erase.erase, person("Ann", 2))
    await club.do(moderation.grant, mod(), Target("Ann", "Ann"), "5", "A prize")
    out = await club.read(lambda tx: tx.run(standing.cannot_win(GUILD)).all())
    assert len(out) == 1
    await club.member("Ann", 2)
    assert await club.read(lambda tx: tx.run(standing.cannot_win(GUILD)).all()) == []


async def test_own_nights_and_the_biggest_round_do_not_grow_with_a_nights_field(club):
    work = []
    for guild, size in ((1, 4), (2, 24)):
        names = [f"g{guild}p{nth}" for nth in range(size)]
        await begin_night(club, names, guild)
        while await club.sql("SELECT id FROM nights WHERE due_at > 0"):
            for nth, name in enumerate(names):
                with suppress(Refusal):
                    await club.do(moves.move_by_command, person(name), "bet", str(10 + nth))
            await club.pass_time(15)
        member = await club.member(names[0], guild)
        own = await work_of(club, club.read(titles.own_nights, member))
        assert await club.read(titles.biggest_round, guild)
        work.append(own + await work_of(club, club.read(titles.biggest_round, guild)))
    assert work[1] < work[0] + 2 * SLACK


async def test_a_stage_is_graded_off_the_event_loop(club, monkeypatch):
    threads = []

    def watched(*arguments):
        threads.append(threading.current_thread())
        return stars.grade(*arguments)

    monkeypatch.setattr(lessons, "grade", watched)
    terms = lessons.terms_of("feel-a-collusion")
    await club.do(lobbies.open_and_start, person("Ann"), CHANNEL, terms)
    for _ in range(terms.hands):
        await club.do(moves.move_by_command, person("Ann"), "pick", "1")
        await club.wait(15)
    assert len(threads) == 1 and threads[0] is not threading.current_thread()
    assert await club.sql("SELECT count(*) FROM lessons") == [(1,)]


async def test_only_a_large_servers_day_is_closed_on_a_thread(sqlite_config, monkeypatch):
    threads, score = [], scoring.score

    def watched(*arguments):
        threads.append(threading.current_thread())
        return score(*arguments)

    monkeypatch.setattr(scoring, "score", watched)
    async with running(sqlite_config, Clock()) as runner:
        for guild, size in ((1, MOST_IN_SMALL), (2, MOST_IN_SMALL + 1)):
            await runner.transact(enter_crowd, size, "number", guild)
            await Club(runner).pass_time(DAY)
    assert [each is threading.current_thread() for each in threads] == [True, False]
