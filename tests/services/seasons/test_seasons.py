import csv
import random
from datetime import datetime
from itertools import combinations, count
from zoneinfo import ZoneInfo

import pytest

from bot.screens.core.spreadsheets import sheet
from bot.screens.seasons.standings import COLUMNS
from bot.services.core.transaction import Refusal
from bot.services.events import night_actions
from bot.services.seasons import boards, calendar, matches, ratings, scoring
from bot.services.seasons.calendar import Length, bounds
from bot.services.seasons.ratings import Rating
from bot.services.seasons.scoring import Placing, Rules
from engine.reading import BadInput
from tests.club import CHANNEL, GUILD, person

DAY = 86_400
QUICK = Rules(20, 1, 3)
_contests = count(1)


async def start(club, length=Length.weekly, rules=QUICK, guild=GUILD, **more):
    moderator = person("Mod", guild, is_moderator=True)
    return await club.do(calendar.start, moderator, CHANNEL, length, rules=rules, **more)


async def match(club, contest=None, guild=GUILD, **nets):
    by_id = {(await club.member(name, guild)).id: net for name, net in nets.items()}
    rivals = {member: by_id.keys() - {member} for member in by_id}
    contest = contest or next(_contests)
    await club.do(matches.record_match, guild, contest, "duel", by_id, rivals)
    return contest


async def table(club, season=1, guild=GUILD):
    rows = await club.read(boards.export_standings, guild)
    return [
        (r["rank"], r["name"], r["points"], r["counted"]) for r in rows if r["season"] == season
    ]


@pytest.mark.parametrize(
    ("length", "zone", "day", "hours"),
    [
        (Length.weekly, "America/Chicago", "2027-03-10", 167),
        (Length.weekly, "Europe/London", "2027-10-31 23:59", 169),
        (Length.monthly, "Europe/Berlin", "2027-03-01", 31 * 24 - 1),
        (Length.monthly, "Asia/Tokyo", "2027-12-31", 31 * 24),
        (Length.monthly, "UTC", "2028-02-29", 29 * 24),
    ],
)
def test_seasons_turn_at_local_midnight(length, zone, day, hours):
    at = datetime.fromisoformat(day).replace(tzinfo=ZoneInfo(zone))
    first, last = bounds(length, at.timestamp(), at.tzinfo)
    assert first <= at.timestamp() < last == first + hours * 3_600
    assert datetime.fromtimestamp(last, at.tzinfo).hour == 0


async def test_a_close_missed_for_weeks_happens_once_and_takes_no_late_match(club):
    await start(club)
    await match(club, Ann=5, Bob=-5)
    club.runner.clock.now += 30 * DAY
    assert await club.read(matches.is_running, GUILD)
    await match(club, Ann=-5, Bob=5)
    await club.do_chores()
    assert await table(club, 1) == [(1, "Ann", 100, 1), (2, "Bob", 0, 1)]
    assert await table(club, 2) == [(1, "Bob", 100, 1), (2, "Ann", 0, 1)]
    latest = await club.read(calendar.latest, GUILD)
    assert (latest.number, latest.ends_at - latest.starts_at) == (2, 7 * DAY)
    assert await club.sql("SELECT revision FROM bulletins WHERE kind = 'season closed'") == [(1,)]


async def test_a_custom_season_counts_only_between_its_dates(club):
    await start(club, Length.custom, starts="in 1h", ends="in 2h")
    for running in (False, True, False):
        assert await club.read(matches.is_running, GUILD) == running
        await match(club, Ann=1, Bob=-1)
        club.runner.clock.now += 3_600
    assert await table(club) == [(1, "Ann", 100, 1), (2, "Bob", 0, 1)]
    assert (await club.read(boards.profile, await club.member("Ann"))).skills[0].played == 3


async def test_a_bad_start_is_refused_with_its_cause(club):
    with pytest.raises(Refusal, match="Manage Server"):
        await club.do(calendar.start, person("Ann"), CHANNEL, Length.weekly)
    for cause, terms in {
        "needs `ends`": {"length": Length.custom},
        "later end": {"length": Length.custom, "starts": "in 2h", "ends": "in 1h"},
        "choose custom": {"ends": "in 2h"},
        "minimum": {"rules": Rules(5, 6, 3)},
    }.items():
        with pytest.raises(BadInput, match=cause):
            await start(club, **terms)
    await start(club)
    with pytest.raises(Refusal, match="Season 1 runs until"):
        await start(club)


async def test_only_a_moderator_ends_a_season(club):
    season = await start(club)
    with pytest.raises(Refusal, match="Manage Server"):
        await club.do(calendar.end, person("Ann"), season.id)


async def test_only_a_moderator_hosts_or_directs_a_ranked_night(club):
    await start(club)
    with pytest.raises(Refusal, match="Manage Server"):
        await club.do(night_actions.host, person("Ann"), CHANNEL, ranked=True)
    moderator = person("Ann", is_moderator=True)
    night = await club.do(night_actions.host, moderator, CHANNEL, ranked=True)
    with pytest.raises(Refusal, match="moderator"):  # She is still its host.
        await club.do(night_actions.give_order, person("Ann"), night, "cancel")
    await club.do(night_actions.give_order, moderator, night, "cancel")


@pytest.mark.parametrize(
    ("rivals", "counts"), [({1}, False), ({2}, True), ({1, 2}, False), ({1, 2, 3}, True)]
)
def test_a_match_counts_while_under_half_the_rivals_are_at_the_cap(rivals, counts):
    earlier = [Placing(n, 50, 1, {0, 1}, counted=True) for n in range(Rules().most_meetings)]
    assert scoring.counts(Rules(), earlier, rivals) == counts


async def test_repeats_leavers_the_cap_and_the_minimum(club):
    await start(club, rules=Rules(4, 2, 3))
    first = await match(club, Ann=-90, Bob=None)
    await match(club, first, Ann=-90, Bob=None)
    assert await table(club) == [(None, "Bob", 0, 1), (None, "Ann", 100, 1)]
    for _ in range(4):
        await match(club, Ann=1, Bob=-1)
    await match(club, Ann=-1, Cat=1)
    await match(club, Ann=-1, Cat=1)
    assert await table(club) == [(1, "Cat", 100, 2), (2, "Ann", 75, 4), (3, "Bob", 0, 3)]
    pair = [(await club.member(name)).id for name in ("Ann", "Bob")]
    assert await club.read(matches.times_met, GUILD, pair) == {frozenset(pair): 5}


def test_eight_friends_can_fill_a_season_at_one_table_or_in_pairs():
    together = [range(8)] * 25
    in_pairs = [pair for pair in combinations(range(8), 2) if 0 in pair] * 4
    for tables in (together, in_pairs):
        results = [Placing(n, 50, len(each) - 1, each) for n, each in enumerate(tables)]
        assert scoring.score(Rules(), scoring.recount(Rules(), 0, results)).counted == 20


async def test_ties_go_to_more_matches_then_to_the_earlier(club):
    await start(club)
    for winner in ("Ann", "Bob", "Cat", "Cat"):
        await match(club, **{winner: 1, "Zed": -1})
    assert [row[:2] for row in await table(club)][:3] == [(1, "Cat"), (2, "Ann"), (3, "Bob")]


async def test_pages_and_own_ranks_agree_with_the_whole_table(club):
    await start(club)
    rng, names = random.Random(1), [f"P{n}" for n in range(35)]
    for _ in range(2):
        await match(club, **{name: rng.randrange(4) for name in names})
    whole, paged = [row[:2] for row in await table(club)], []
    for page in range(4):
        place, name = whole[page * 11]
        board = await club.read(boards.board, await club.member(name), None, page)
        assert (board.mine.place, board.pages) == (place, 4)
        paged += [(each.place, each.name) for each in board.entries]
    assert paged == whole


async def test_a_void_leaves_all_as_if_the_match_was_never_played(club):
    rng, names = random.Random(2), ["Ann", "Bob", "Cat", "Dan", "Eve"]
    played = [{name: rng.randrange(9) for name in rng.sample(names, 2 + n % 2)} for n in range(14)]
    for guild in (1, 2):
        await start(club, rules=Rules(5, 2, 1), guild=guild)
    ids = [await match(club, **nets) for nets in played]
    for n, nets in enumerate(played):
        if n not in (1, 4):
            await match(club, guild=2, **nets)
    club.runner.clock.now += 7 * DAY
    await club.do_chores()
    for n in (1, 4):
        await club.do(matches.void_match, GUILD, ids[n])
    assert sorted(await table(club), key=str) == sorted(await table(club, guild=2), key=str)
    for name in names:
        voided, fresh = [
            await club.read(ratings.of_member, (await club.member(name, g)).id) for g in (1, 2)
        ]
        assert (*voided[0].rating, voided[0].played) == pytest.approx(
            (*fresh[0].rating, fresh[0].played)
        )
    for guild, contest in ((2, ids[0]), (1, ids[1]), (1, 2**70)):
        with pytest.raises(Refusal):
            await club.do(matches.void_match, guild, contest)


@pytest.mark.parametrize("seats", [2, 8, 50])
def test_a_rating_settles_at_the_same_pace_at_any_table(seats):
    rated, provisional = dict.fromkeys(range(seats), Rating()), []
    for turn in range(20):
        rated = ratings.rate(rated, {n: n * (-1) ** turn for n in rated}, [range(seats)])
        provisional.append(rated[0].provisional)
    assert 10 <= sum(provisional) <= 15


def test_the_csv_keeps_names_and_ids_as_text():
    names = ["=1+1", "@x", "\t-2", "007", "TRUE", "Mar 1", "Zoë", 'a,"b"']
    made = sheet(COLUMNS, ({"guild": "1", "player": "9" * 18, "name": name} for name in names))
    assert made.startswith(b"\xef\xbb\xbfguild,")
    assert made.count(b"\r\n") == made.count(b"\n") == 9
    rows = list(csv.DictReader(made.decode("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == [f"'{n.strip()}" for n in names[:6]] + names[6:]
    assert rows[0]["player"] == "'" + "9" * 18
