"""Holds the manual to the code: its links, its commands, its games and its numbers."""

import re
from pathlib import Path

import pytest
import typer

from bot import config
from bot.chat.commands import COMMANDS
from bot.chat.interactions import flood, relay, request
from bot.cli import simulating
from bot.cli.main import app
from bot.services.admin import server_setup
from bot.services.competitions import finals, night_actions, season_actions
from bot.services.core import rate_limits
from bot.services.nights import advancing, nights, programmes, series, titles
from bot.services.party import challenges, rivalries
from bot.services.people import moderator_log, servers
from bot.services.play import clock as timers
from bot.services.play import dealer, lobbies, terms
from bot.services.privacy import personal_data
from bot.services.rounds import crowd_rounds, entering, open_rounds
from bot.services.schedule import outages
from bot.storage import postgresql
from engine import drama, options
from engine.coach import decisions, habits
from engine.formats import knockout, open_round
from engine.games import GAMES, PRESETS, clock
from engine.opponents import opponents_for
from tests.manual import example

ROOT = Path(__file__).parents[1]
PAGES = {path.stem: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
CHIPS, DAILY = config.ChipsConfig(), open_rounds.OCCASIONS[open_rounds.Kind.DAILY]

STATED = {
    "players": [
        f"1 to {terms.MOST_HANDS}, rounded up to whole rounds; {terms.DEFAULT_HANDS} by default",
        f"{terms.SHORTEST_TIMER} to {terms.LONGEST_TIMER:,}; {terms.DEFAULT_TIMER} by default",
        f"deals in {dealer.PAUSE_SECONDS} seconds",
        f"silent for {lobbies.HOST_PATIENCE_SECONDS // 60} minutes",
        f"sit out, for {dealer.IDLE_SECONDS // 60} minutes",
        f"at most {timers.LAST_CALL_SECONDS} more seconds",
        f"timer is over {timers.LIVE_TIMER_SECONDS // 60} minutes",
        f"over {flood.BURST} commands in a burst | You are held to {flood.PER_SECOND} a second",
        f"after {timers.LONGEST_DELIVERY_SECONDS} seconds at the latest",
        f"{servers.USUAL_REBUYS} times a day",
        f"start with {CHIPS.starting:,}",
        f"gives {CHIPS.daily} more",
        f"**Rebuy** up to {CHIPS.rebuy}",
        f"at most {CHIPS.stake_limit:,} of your chips",
        f"{open_round.PRIZE_PER_RIVAL} chips for each other entrant, "
        f"up to {open_round.LARGEST_PRIZE:,}",
        f"{challenges.MOST_SENT} sent, and {challenges.MOST_RECEIVED} received",
        f"your latest {rivalries.MOST_TABLES} tables",
        f"from {DAILY.fewest} entrants, and takes up to {entering.MOST_ENTRIES:,}",
        f"weakest {drama.WEAK:.0%}",
        f"A loss under {decisions.TIE}",
        f"From {habits.FEWEST_HANDS} hands",
    ],
    "organisers": [
        f"about {programmes.DEFAULT_MINUTES} minutes",
        f"up to {night_actions.MOST_PLAYERS} players",
        f"each {programmes.ROUND_SECONDS // 60} minutes, at most {programmes.MOST_ROUNDS}",
        f"1 to {programmes.MOST_HANDS}. It is {programmes.DEFAULT_HANDS} if",
        f"after {programmes.BREAK_SECONDS} seconds",
        f"over the latest {titles.MOST_NIGHTS}",
        f"after {series.MOST_EMPTY} nights in a row",
        f"Up to {knockout.TIE_BREAKS} tie-breaks of {knockout.TIE_BREAK_HANDS} hands",
        f"2 to {finals.MOST_FINALISTS}; {finals.USUAL_FINALISTS} by default",
        f"two players {advancing.FINAL_PATIENCE // 60} minutes after",
        f"up to {season_actions.LONGEST_NAME} and {season_actions.LONGEST_PRIZE} characters",
        f"after {crowd_rounds.USUAL_MINUTES} minutes, or up to {crowd_rounds.MOST_MINUTES:,}",
        f"A move has {advancing.TIMER} seconds",
        f"reminder {nights.REMINDER_SECONDS // 60} minutes before",
        f"one check-in, of up to {advancing.CHECK_IN_SECONDS} seconds",
        f"After {nights.LONGEST_PAUSE // 3_600} hours paused",
        f"Up to {server_setup.MOST_CHANNELS} channels",
        f"more than {advancing.LATEST_START // 60} minutes late",
        f"up to {moderator_log.LONGEST_REASON} characters",
        f"after {config.PrivacyConfig().retention_days} days",
    ],
    "operators": [
        f"over {config.LARGEST_FILE // 1024} KiB",
        f"up to {2 * postgresql.CONNECTIONS} connections",
        f"up to {outages.WAIT_FOR_DMS_SECONDS // 60} minutes past its deadline",
    ],
    "games": [f"exceeds {options.MOST_CHIPS:,}", f"A rung lasts {clock.RUNG_SECONDS} seconds"],
    "opponents": [f"1 to {simulating.MOST_HANDS:,}; {simulating.DEFAULT_HANDS:,} by default"],
    "architecture": [
        f"takes {request.DEFER_AFTER_SECONDS} seconds",
        f"within {relay.PATIENCE_SECONDS} seconds",
        f"paced at {rate_limits.GLOBAL.per_second} a second",
    ],
    "privacy-policy": [f"newest {personal_data.MOST_ROWS:,} rows"],
}


def prose(page):
    return " ".join(PAGES[page].read_text(encoding="utf-8").split())


def anchors(path):
    headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", STATED)
def test_stated_limits_are_the_codes(page):
    assert [each for each in STATED[page] if each not in prose(page)] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = PAGES[page].parent / name if name else PAGES[page]
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), anchor


@pytest.mark.parametrize("page", ["architecture", "contributing", "opponents"])
def test_the_files_that_a_page_names_exist(page):
    named = re.findall(r"`((?:\w+/)+(?:\w+\.py)?)`", prose(page))
    homes = (ROOT, ROOT / "bot", ROOT / "bot/chat")
    assert [each for each in named if not any((home / each).exists() for home in homes)] == []


def test_the_readme_starts_the_bot_with_the_lines_that_are_tested():
    lines = [each.partition("#")[0].strip() for each in example("../README", "init").splitlines()]
    tested = example("first-run", "pipx") + example("first-run", "init")
    assert lines == [each.strip() for each in tested.splitlines() if each.strip()]


def test_the_manual_names_every_slash_command_and_no_other():
    names = {each.qualified_name for top in COMMANDS for each in getattr(top, "commands", [top])}
    groups = {top.name for top in COMMANDS if hasattr(top, "commands")}
    manual = " ".join(prose(page) for page in PAGES if page != "operators")  # It has URL paths.
    named = {
        f"{top} {sub}".strip() if top in groups else top
        for top, sub in re.findall(r"`/([a-z]+) ?([a-z-]*)", manual)
    }
    assert named - groups | {"Challenge"} == names


def test_the_operators_page_names_every_subcommand_and_flag():
    commands, page = typer.main.get_command(app).commands, prose("operators")
    assert set(re.findall(r"`nashville ([a-z][a-z-]+)", page)) == set(commands)
    flags = {flag for each in commands.values() for option in each.params for flag in option.opts}
    assert [flag for flag in flags if flag.startswith("--") and flag not in page] == []


@pytest.mark.parametrize("key", GAMES)
def test_the_table_of_games_has_each_ones_seats_and_options(key):
    game = GAMES[key]()
    seats, unit, listed = re.search(
        rf"\| `{key}` \| (.+?) \| (.+?) \| (.+?) \|", prose("games")
    ).groups()
    fewest, most = game.seat_range[0], game.seat_range[-1]
    assert seats == (f"{fewest}-{most} ({game.default_seats})" if most > fewest else str(most))
    assert unit == game.unit_name
    defaults = {
        name: str(options.values(game).get(name, "off")).lower()
        for name in options.declared(GAMES[key])
    }
    assert dict(re.findall(r"`(\w+)` \(`?([\w/]+(?:,\d+)*)", listed)) == defaults


def test_every_preset_and_opponent_is_listed():
    assert [name for name in PRESETS if name not in prose("games")] == []
    bots = {name for rules in GAMES.values() for name in opponents_for(rules())}
    assert [name for name in bots if f"| `{name}` |" not in prose("opponents")] == []


def test_the_example_config_names_every_environment_variable():
    listed = (ROOT / "config.example.toml").read_text(encoding="utf-8")
    assert set(re.findall(r"[A-Z]+_[A-Z_]+", listed)) == set(config.ENVIRONMENT)
