from collections import Counter

import pytest

from bot.screens.competitions import night_menu, night_posts
from bot.services.competitions import night_actions, night_hosting, night_orders, scoreboards
from bot.services.competitions.scoreboards import Entrant
from bot.services.core.transaction import Refusal
from bot.services.nights import nights, programmes
from bot.services.nights.recaps import BestRound
from bot.services.party.progress import Progress, Standing
from engine.games import make_game
from engine.programme import fitted, night_programme
from tests.club import person
from tests.services.nights.test_nights import begin, board, check_in, order, play, tick


@pytest.mark.parametrize("players", range(2, 13))
def test_the_default_games_all_differ_and_seat_everyone(players):
    games = [make_game(name) for name in fitted(night_programme(6), 0, players)]
    assert len(set(games)) == 6 and all(players in game.seat_range for game in games)


async def test_a_latecomer_changes_the_games_to_come_and_all_sit_together(club):
    night = await begin(club, "ab", hands=None)
    assert (await board(club, night)).night.planned[:3] == ("blinds", "cave", "clairvoyant")
    await check_in(club, night, "cdefghijkl")
    await order(club, night, "skip")
    await tick(club, 90)
    first, *later = (await board(club, night)).night.games
    assert first.key == "blinds" and all(12 in game.seat_range for game in later)
    assert max(Counter(game.key for game in later).values()) == 1
    assert len(await club.statuses(2)) == 12


@pytest.mark.parametrize(
    ("how", "hands"), [({}, 4), ({"length": "5 minutes"}, 4), ({"hands": 9}, 10)]
)
async def test_a_game_has_a_cap_unless_the_host_names_the_hands(club, how, hands):
    await begin(club, "abc", **{"games": "two-thirds", "hands": None} | how)
    assert (await club.view(1)).terms.hands == hands


def test_who_can_still_win():
    rows = [(300, False), (250, False), (100, True), (99, True)]
    field = [Standing(n, n, None, p, 0, here, here) for n, (p, here) in enumerate(rows, 1)]
    assert Progress(1, 0, 0, tuple(field)).can_win(200) == [1, 3]


async def a_short_night(club):
    night = await begin(club, "abc", games="sealed-poker")
    await play(club, a=10, b=100, c=99)
    await play(club, a=30, b=20, c=10)
    return night


@pytest.mark.parametrize("next_week", [False, True])
async def test_a_second_press_joins_the_night_that_the_first_planned(club, next_week):
    old = await club.read(nights.load, await a_short_night(club))
    made = [await club.do(night_hosting.host_again, person(n), old.id, next_week) for n in "bbc"]
    assert made == [2, 2, 2]
    new = await board(club, 2)
    assert [each.name for each in new.standings] == ["b", "c"] and new.host_name == "b"
    assert (new.night.planned, new.night.hands) == (old.planned, old.hands)
    wanted = old.starts_at + 7 * 86_400 if next_week else club.runner.clock.now + 600
    assert new.night.starts_at == pytest.approx(wanted, abs=60)


async def test_another_night_is_refused_to_someone_who_may_not_host(club):
    night = await a_short_night(club)
    for _ in range(5):
        await club.do(night_hosting.host, person("b"), 999)
    with pytest.raises(Refusal, match="five nights"):
        await club.do(night_hosting.host_again, person("b"), night, True)


async def test_whoever_missed_the_last_round_is_sent_the_result(club):
    night = await begin(club, "abc", games="sealed-poker, sealed-poker")
    await play(club, a=10, b=100, c=99)
    await play(club, a=30, b=20, c=10)
    await club.do(night_actions.drop_out, person("c"), night)
    await tick(club, 12)
    await play(club, a=20, b=30)
    told = "SELECT name FROM bulletins JOIN members ON members.id = member_id WHERE kind ="
    assert await club.sql(f"{told} 'night result'") == [("c",)]


async def test_the_recap_of_a_crowd_names_everyone_on_pages_that_fit(club):
    recap = await club.read(scoreboards.of_podium, await a_short_night(club))
    assert night_posts.podium_screen(recap).sections[0].lines == [
        "🥇 **a** · 100 points\n↳ came top at Sealed poker",
        "🥈 **c** · 50 points\n↳ came 2nd at Sealed poker",
        "🥉 **b** · 0 points\n↳ came 3rd at Sealed poker",
    ]
    crowd = [
        Entrant(n, f"{n}{'_' * 30}", None, 700, True, True, 0, member_id=n) for n in range(1, 251)
    ]
    recap.board.standings[:] = crowd
    best = dict.fromkeys(range(1, 251), BestRound("smallest-number", 250, 0))
    recap = recap._replace(best_rounds=best)
    pages = [night_posts.places_screen(recap, page).lines for page in range(10)]
    assert len({line for page in pages for line in page}) == 250
    assert max(len("\n".join(page)) for page in pages) < 3_000
    assert night_posts.podium_screen(recap).buttons[1][0].label == "More places"


@pytest.mark.parametrize("players", [13, 20, 250])
def test_a_crowd_plays_the_same_games_as_a_table_of_friends(players):
    assert fitted(night_programme(6), 0, players) == night_programme(6)


def test_a_default_night_has_at_most_60_hands_and_time_for_each_games_own():
    games = [make_game(name) for name in night_programme(6)]
    assert sum(game.night_hands + game.round_hands for game in games) <= 60
    for nth, game in enumerate(games):
        share = programmes.share_of(games[nth:] + games[:nth], 60 * programmes.DEFAULT_MINUTES)
        assert programmes.hands_for(game, share, game.round_hands) >= game.night_hands


def test_the_default_nights_poker_deals_cards():
    assert make_game(night_programme(6)[-1]).cards == 13


async def test_joint_winners_are_told_why_they_have_under_100_points(club):
    night = await begin(club, "abcde", games="two-thirds")
    for _ in range(2):
        await play(club, a=30, b=30, c=60, d=60, e=60)
    podium = night_posts.podium_screen(await club.read(scoreboards.of_podium, night))
    assert "88 points" in podium.sections[0].lines[0] and "split the points" in podium.lines[1]


async def test_the_hosts_menu_says_what_cancelling_does_before_and_after_the_start(club):
    async def offer():
        menu = await club.do(night_orders.open_to, person("a"), night)
        return night_menu.menu_screen(*menu).lines[-1]

    night = await club.do(night_hosting.host, person("a"), 999)
    assert "will not be played" in await offer()
    await order(club, night, "start")
    assert "It ends now" in await offer()
