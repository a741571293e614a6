"""Holds the manual to the code: its length, links, commands, games and numbers."""

import re

import discord
import pytest
import typer

from bot import config
from bot.chat.api.permissions import INVITED_WITH
from bot.chat.commands import COMMANDS
from bot.chat.interactions import relay, request
from bot.cli import simulating
from bot.cli.main import app
from bot.services.admin import server_setup
from bot.services.competitions import night_actions
from bot.services.core import rate_limits
from bot.services.nights import advancing, nights, programmes, series
from bot.services.party import challenges
from bot.services.people import servers
from bot.services.play import clock as timers
from bot.services.play import dealer, lobbies, terms
from bot.services.privacy import personal_data
from bot.services.rounds import crowd_rounds, entering, open_rounds
from bot.services.schedule import outages
from bot.storage import postgresql
from engine import options
from engine.circuit.stages import STAGES
from engine.coach import decisions, habits
from engine.formats import knockout, open_round
from engine.games import GAMES, PRESETS, clock
from engine.opponents import opponents_for
from tests.manual import PAGES, ROOT, USERS_PAGES, actions, blocks, example, prose, source

MOST_WORDS, MOST_FOR_PLAYERS = 18_000, 1_000
CHIPS, DAILY = config.ChipsConfig(), open_rounds.OCCASIONS[open_rounds.Kind.DAILY]

STATED = {
    "players": [
        f"usually have {terms.DEFAULT_TIMER} seconds",
        f"{servers.USUAL_REBUYS} times a day",
        f"start with {CHIPS.starting:,}",
        f"gives {CHIPS.daily} more",
        f"**Rebuy** up to {CHIPS.rebuy}",
        f"at least {DAILY.fewest} people entered",
        f"first of {len(STAGES)} rivals",
    ],
    "organisers": [
        f"silent for {lobbies.HOST_PATIENCE_SECONDS // 60} minutes",
        f"idle for {dealer.IDLE_SECONDS // 60} minutes",
        f"timer of over {timers.LIVE_TIMER_SECONDS // 60} minutes",
        f"has {timers.READING_SECONDS} more seconds",
        f"after {timers.LONGEST_DELIVERY_SECONDS} seconds at the latest",
        f"at most {CHIPS.stake_limit:,} of a player's chips",
        f"send {challenges.MOST_SENT} challenges an hour",
        f"and receive {challenges.MOST_RECEIVED}",
        f"{open_round.PRIZE_PER_RIVAL} chips for each other entrant, "
        f"up to {open_round.LARGEST_PRIZE:,}",
        f"up to {entering.MOST_ENTRIES:,} entries",
        f"about {programmes.DEFAULT_MINUTES} minutes",
        f"up to {night_actions.MOST_PLAYERS} players",
        f"each {programmes.ROUND_SECONDS // 60} minutes of its `length`, "
        f"at most {programmes.MOST_ROUNDS}",
        f"after {series.MOST_EMPTY} nights in a row",
        f"up to {knockout.TIE_BREAKS} tie-breaks of {knockout.TIE_BREAK_HANDS} hands",
        f"two players {advancing.FINAL_PATIENCE // 60} minutes after",
        f"Wait {crowd_rounds.USUAL_MINUTES} minutes",
        f"A move has {advancing.TIMER} seconds",
        f"reminder {nights.REMINDER_SECONDS // 60} minutes before",
        f"one check-in, of up to {advancing.CHECK_IN_SECONDS} seconds",
        f"After {nights.LONGEST_PAUSE // 3_600} hours paused",
        f"at most {server_setup.MOST_CHANNELS} channels",
        f"more than {advancing.LATEST_START // 60} minutes late",
        f"after {config.PrivacyConfig().retention_days} days",
    ],
    "first-run": [f"{config.Config().discord.new_dms_a_minute} first DMs a minute"],
    "operators": [
        f"up to {2 * postgresql.CONNECTIONS} connections",
        f"up to {outages.WAIT_FOR_DMS_SECONDS // 60} minutes past their deadlines",
    ],
    "games": [f"exceeds {options.MOST_CHIPS:,}", f"A rung lasts {clock.RUNG_SECONDS} seconds"],
    "opponents": [
        f"1 to {simulating.MOST_HANDS:,}, and {simulating.DEFAULT_HANDS:,} by default",
        f"A loss under {decisions.TIE}",
        f"From {habits.FEWEST_HANDS} hands",
    ],
    "architecture": [
        f"takes {request.DEFER_AFTER_SECONDS} seconds",
        f"within {relay.PATIENCE_SECONDS} seconds",
        f"paced at {rate_limits.GLOBAL.per_second} a second",
    ],
    "privacy-policy": [f"newest {personal_data.MOST_ROWS:,} rows"],
}

NEEDS_A_HOST = ("systemctl enable", "docker compose")
"""Blocks that no test can run, as the operators' page admits. See `tests/cli/test_deploy.py`."""


def code(*folders):
    return {path: path.read_text("utf-8") for each in folders for path in ROOT.glob(each)}


def anchors(path):
    headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_the_manual_is_short():
    words = {page: len(source(page).split()) for page in PAGES}
    assert words["players"] <= MOST_FOR_PLAYERS
    assert sum(words.values()) <= MOST_WORDS, words


def test_every_block_of_code_is_run():
    """By a test that takes it with `example`, or line by line in `.ci/installs`."""
    tests = " ".join(code("tests/**/*.py").values())
    taken = re.findall(r"""example\("([\w-]+)", (["'])(.+?)\2\)""", tests)
    run = {example(page, words) for page, _, words in taken}
    installs = re.findall(r"'((?:pipx|uv tool) install[^']*)'", (ROOT / ".ci/installs").read_text())
    left = [
        line
        for page in USERS_PAGES
        for block in blocks(page)
        if block not in run and not any(each in block for each in NEEDS_A_HOST)
        for line in block.splitlines()
        if not any(re.match(each, line) for each in installs)
    ]
    assert left == ["git pull"]


@pytest.mark.parametrize("page", STATED)
def test_stated_limits_are_the_codes(page):
    assert [each for each in STATED[page] if each not in prose(page)] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = PAGES[page].parent / name if name else PAGES[page]
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), anchor


def test_the_pages_that_the_code_names_exist():
    files = code("[bem]*/**/*.py", "deploy/*", ".ci/*", "*.toml", "*.txt")
    named = re.findall(r"docs/([\w-]+)\.md#?([\w-]*)", " ".join(files.values()))
    assert named
    for page, anchor in named:
        assert page in PAGES and (not anchor or anchor in anchors(PAGES[page])), (page, anchor)


@pytest.mark.parametrize("page", [each for each in USERS_PAGES if each != "CHANGELOG"])
def test_the_buttons_that_a_page_names_exist(page):
    catalogue = (ROOT / "bot/screens/locales/es.po").read_text("utf-8")
    worded = {each.split(" {")[0] for each in re.findall(r'msgid "(.+)"', catalogue)}
    worded |= {"Add App", "For operators."}  # Discord's own button, and a note's heading.
    bold = [each for each in actions(source(page)) if each[0].isalpha()]
    assert [each for each in bold if each not in worded] == []


@pytest.mark.parametrize("page", ["architecture", "contributing", "games", "opponents"])
def test_the_files_that_a_page_names_exist(page):
    named = re.findall(r"`((?:\w+/)+(?:\w+\.py)?)`", prose(page))
    homes = (ROOT, ROOT / "bot", ROOT / "bot/chat")
    assert [each for each in named if not any((home / each).exists() for home in homes)] == []


def test_the_readme_starts_the_bot_with_the_lines_that_are_tested():
    lines = [each.partition("#")[0].strip() for each in example("README", "init").splitlines()]
    tested = example("first-run", "pipx") + example("first-run", "init")
    assert lines == [each.strip() for each in tested.splitlines() if each.strip()]


def test_the_manual_names_every_slash_command_and_no_other():
    names = {each.qualified_name for top in COMMANDS for each in getattr(top, "commands", [top])}
    groups = {top.name for top in COMMANDS if hasattr(top, "commands")}
    others = ("operators", "CHANGELOG")  # They have URL paths, and commands that have gone.
    manual = " ".join(prose(page) for page in PAGES if page not in others)
    named = {
        f"{top} {sub}".strip() if top in groups else top
        for top, sub in re.findall(r"`/([a-z]+) ?([a-z-]*)", manual)
    }
    assert named - groups | {"Challenge"} == names


def test_the_operators_page_names_every_subcommand_and_help_explains_every_flag():
    commands, page = typer.main.get_command(app).commands, prose("operators")
    assert set(re.findall(r"`nashville ([a-z][a-z-]+)", page)) == set(commands)
    assert all(option.help for each in commands.values() for option in each.params)


def test_the_log_lines_that_the_operators_page_quotes_are_the_bots():
    quoted = re.findall(r'^\| "(.+?)" \|', source("operators"), re.MULTILINE)
    bot = " ".join(code("bot/**/*.py").values())
    assert quoted and [each for each in quoted if each not in bot] == []


def test_the_operators_page_names_the_invite_links_permissions():
    (table,) = re.findall(r"\| Permissions \|.+?\n\n", source("operators"), re.DOTALL)
    named = [name for row in table.splitlines()[2:-1] for name in row.split("|")[1].split(",")]
    flags = {name.strip().lower().replace(" ", "_"): True for name in named}
    assert discord.Permissions(**flags) == INVITED_WITH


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
