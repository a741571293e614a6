"""Autocomplete for the commands' options."""

import re
from collections.abc import Mapping

from discord.app_commands import Choice

from bot.chat.request import Interaction
from bot.services import seating
from engine import options
from engine.coach.lessons import LESSONS
from engine.game import AnyGame
from engine.games import DEFAULT_GAME, GAMES, PRESETS, make_game
from engine.opponents import OPPONENTS, opponents_for
from engine.reading import BadInput, slug

MOST_CHOICES = 25
LONGEST_CHOICE = 100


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
    able = opponents_for(game) if (game := _chosen_game(interaction)) else OPPONENTS
    matching = {name: OPPONENTS[name] for name in able if slug(last) in name}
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


async def open_tables(interaction: Interaction, typed: str) -> list[Choice[int]]:
    rows = await interaction.client.runner.read(seating.open_tables, interaction.guild_id)
    return [
        Choice(name=f"Table {row.id} · {GAMES[row.game].title}", value=row.id)
        for row in rows
        if str(typed) in str(row.id)
    ][:MOST_CHOICES]
