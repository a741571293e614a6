"""Autocomplete for the commands' options."""

import re
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from discord.app_commands import Choice

from bot.chat.interactions.app import Interaction
from bot.screens.core.words import bare, signed
from bot.services.core import zones
from bot.services.core.runner import Service
from bot.services.play import moves, seating
from bot.services.records import choices
from bot.services.records.choices import Numbered
from engine import options
from engine.coach.lessons import LESSONS
from engine.game import AnyGame
from engine.games import DEFAULT_GAME, GAMES, PRESETS, make_game
from engine.opponents import opponents_for
from engine.reading import BadInput, slug

Suggest = Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[int]]]]

MOST_CHOICES = 25
LONGEST_CHOICE = 100
MOMENTS = ("in 1h", "8pm", "tomorrow 8pm", "fri 8pm", "sat 8pm")
LENGTHS = ("15 minutes", "30 minutes", "45 minutes", "1 hour")


def _choices(labels: Mapping[str, str], typed: str = "") -> list[Choice[str]]:
    """`labels` is by value."""
    return [
        Choice(name=label[:LONGEST_CHOICE], value=value)
        for value, label in labels.items()
        if len(value) <= LONGEST_CHOICE and slug(typed) in slug(f"{value} {label}")
    ][:MOST_CHOICES]


def _chosen_game(interaction: Interaction) -> AnyGame | None:
    try:
        return make_game(interaction.namespace.game or DEFAULT_GAME)
    except BadInput:
        return None


def _chosen_table(interaction: Interaction) -> int | None:
    """The `table` option, if it is a number. Discord checks it only when the command is sent."""
    table = interaction.namespace.table
    return table if isinstance(table, int) else None


async def lessons(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return _choices({key: lesson.title for key, lesson in LESSONS.items()}, typed)


async def games(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return _choices({key: f"{key}: {rules.pitch}" for key, rules in GAMES.items()}, typed)


async def games_and_presets(interaction: Interaction, typed: str) -> list[Choice[str]]:
    presets = {
        name: f"{name}: {rules.key} with {rules.presets[name]}" for name, rules in PRESETS.items()
    }
    return [*await games(interaction, typed), *_choices(presets, typed)][:MOST_CHOICES]


async def programme(interaction: Interaction, typed: str) -> list[Choice[str]]:
    done, _, last = typed.rpartition(",")
    lists = (
        f"{done}, {name}".lstrip(", ") for name in [*GAMES, *PRESETS] if slug(last) in slug(name)
    )
    return _choices({each: each for each in lists})


async def bots(interaction: Interaction, typed: str) -> list[Choice[str]]:
    done, _, last = typed.rpartition(",")
    done += ", " * bool(done)
    able = opponents_for(_chosen_game(interaction) or make_game(DEFAULT_GAME))
    matching = {name: bot.about for name, bot in able.items() if slug(last) in name}
    return _choices({done + name: f"{done}{name}: {about}" for name, about in matching.items()})


async def game_options(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """Completes the option being typed. Discord replaces the whole text, so each repeats it."""
    specs = options.declared(type(game)) if (game := _chosen_game(interaction)) else {}
    *done, last = re.split(r"\s+", typed.lstrip().lower())
    labels = {typed.strip(): typed.strip()} if re.search(r"=\S", last) else {}
    for name, spec in specs.items():
        for pair in (f"{name}={example}" for example in spec.examples):
            if pair.startswith(last) and not any(each.startswith(f"{name}=") for each in done):
                value = " ".join([*done, pair])
                labels[value] = value
    return _choices(labels)


async def legal_moves(interaction: Interaction, typed: str) -> list[Choice[str]]:
    ask = await interaction.client.runner.read(moves.open_ask_of, str(interaction.user.id))
    return _typed_or(typed, {str(move): label for label, move in ask.quick.items()} if ask else {})


async def moments(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return _typed_or(typed, {each: each for each in MOMENTS})


async def lengths(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return _typed_or(typed, {each: each for each in LENGTHS})


def _typed_or(typed: str, labels: Mapping[str, str]) -> list[Choice[str]]:
    """Suggests what was typed, then the labels. Enter takes the first, and `4` must not be `40`."""
    if len(typed) > LONGEST_CHOICE:
        return []
    own = {typed.strip(): typed.strip()} if typed.strip() else {}
    return _choices(own | {value: label for value, label in labels.items() if value not in own})


async def open_tables(interaction: Interaction, typed: str) -> list[Choice[int]]:
    rows = await interaction.client.runner.read(seating.open_tables, interaction.guild_id)
    return _numbers("Table", [(row.id, row.game) for row in rows], typed)


def own_tables(closed_only: bool) -> Suggest:
    async def suggest(interaction: Interaction, typed: str) -> list[Choice[int]]:
        whose = interaction.guild_id, str(interaction.user.id)
        rows = await interaction.client.runner.read(choices.own_tables, *whose, closed_only)
        return _numbers("Table", rows, typed)

    return suggest


async def own_hands(interaction: Interaction, typed: str) -> list[Choice[int]]:
    whose = interaction.guild_id, str(interaction.user.id), _chosen_table(interaction)
    rows = await interaction.client.runner.read(choices.own_hands, *whose)
    return _numbers("Hand", [(each.number, signed(each.payoff)) for each in rows], typed)


async def voidable_hands(interaction: Interaction, typed: str) -> list[Choice[int]]:
    where = interaction.guild_id, _chosen_table(interaction)
    rows = await interaction.client.runner.read(choices.voidable_hands, *where)
    return _numbers("Hand", rows, typed)


async def nights(interaction: Interaction, typed: str) -> list[Choice[int]]:
    rows = await interaction.client.runner.read(choices.planned_nights, interaction.guild_id)
    return _numbers("Game night", [(each, f"hosted by {bare(host)}") for each, host in rows], typed)


async def time_zones(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return [Choice(name=name, value=name) for name in zones.matching(typed)[:MOST_CHOICES]]


def _in_server(noun: str, listing: Service[[int | None], Numbered]) -> Suggest:
    async def suggest(interaction: Interaction, typed: str) -> list[Choice[int]]:
        rows = await interaction.client.runner.read(listing, interaction.guild_id)
        return _numbers(noun, rows, typed)

    return suggest


voidable_tables = _in_server("Table", choices.voidable_tables)
voidable_matches = _in_server("Match", choices.voidable_matches)
seasons = _in_server("Season", choices.all_seasons)


def _numbers(noun: str, rows: Numbered, typed: str) -> list[Choice[int]]:
    """Suggests numbers that start as typed. Enter takes the first, so the exact one leads."""
    wanted = str(typed).strip()
    if wanted and all(str(number) != wanted for number, _ in rows):
        return []
    return [
        Choice(name=f"{noun} {number} · {GAMES[key].title if key in GAMES else key}", value=number)
        for number, key in sorted(rows, key=lambda row: str(row[0]) != wanted)
        if str(number).startswith(wanted)
    ][:MOST_CHOICES]
