"""Autocomplete for the commands' options."""

import asyncio
import re
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any
from zoneinfo import ZoneInfo

from discord.app_commands import Choice

from bot.chat.interactions.app import Interaction
from bot.chat.interactions.callers import caller_of
from bot.chat.interactions.typed import as_meant
from bot.screens.competitions.standings import caption
from bot.screens.core.catalogues import CATALOGUES, name_of
from bot.screens.core.characters import names_of, rival_at
from bot.screens.core.language import SPOKEN, say
from bot.screens.core.words import bare, day, dotted, duration, signed
from bot.services.core import when, zones
from bot.services.core.typed.lengths import MARK
from bot.services.core.typed.names import unaccented
from bot.services.people.servers import settings_of
from bot.services.play import moves, seating
from bot.services.records import choices
from bot.services.records.choices import Numbered
from engine import options
from engine.circuit.stages import STAGES
from engine.formats import open_round
from engine.game import AnyGame
from engine.games import FIRST_GAME, GAMES, abouts, make_game, read_games, titles
from engine.moves import written
from engine.opponents import opponents_for, read_bots
from engine.outside import stored_game
from engine.phrases import phrase
from engine.reading import BadInput, slug

MOST_CHOICES = 25
LONGEST_CHOICE = 100
MOMENTS = (
    phrase("in 1h"),
    phrase("8pm"),
    phrase("tomorrow 8pm"),
    phrase("fri 8pm"),
    phrase("sat 8pm"),
)
ENDS = (phrase("sunday"), phrase("in 1 week"), phrase("in 2 weeks"), phrase("in 1 month"))
LENGTHS = (15 * 60, 30 * 60, 45 * 60, 60 * 60)


def _choices(labels: Mapping[str, str], typed: str = "") -> list[Choice[str]]:
    """`labels` is by value. Discord may send back a label in its place, so each must read back."""
    if len(typed) > LONGEST_CHOICE:
        return []
    return [
        Choice(name=say(label)[:LONGEST_CHOICE], value=value)
        for value, label in labels.items()
        if len(value) <= LONGEST_CHOICE and _bare(typed) in _bare(f"{value} {say(label)}")
    ][:MOST_CHOICES]


def _bare(text: str) -> str:
    return slug(unaccented(text))


def _chosen_game(interaction: Interaction) -> AnyGame | None:
    try:
        return make_game(_game_name(interaction))
    except BadInput:
        return None


def _game_name(interaction: Interaction) -> str:
    return as_meant("game", interaction.namespace.game or FIRST_GAME, interaction.locale.value)


def _chosen_table(interaction: Interaction) -> int | None:
    """The `table` option, if it is a number. Discord checks it only when the command is sent."""
    table = interaction.namespace.table
    return table if isinstance(table, int) else None


async def rivals(interaction: Interaction, typed: str) -> list[Choice[str]]:
    games = {key: say(stage.game.title) for key, stage in STAGES.items()}
    return _choices({key: f"{rival_at(key).name}: {game}" for key, game in games.items()}, typed)


def _game_choices(names: Iterable[str], typed: str) -> list[Choice[str]]:
    """Those with what was typed in their name come before those with it in their pitch."""
    title, about = titles(), abouts()
    ranked = sorted(names, key=lambda name: _bare(typed) not in _bare(name + say(title[name])))
    return _choices({name: f"{say(title[name])}: {say(about[name])}" for name in ranked}, typed)


async def games(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return _game_choices(GAMES, typed)


async def games_and_presets(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return _game_choices(titles(), typed)


async def games_for_crowds(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return _game_choices(open_round.listed_games(), typed)


async def games_for_two(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return _game_choices([name for name in titles() if 2 in make_game(name).seat_range], typed)


async def programme(interaction: Interaction, typed: str) -> list[Choice[str]]:
    shown = {name: say(title) for name, title in titles().items()}
    done, _, last = typed.rpartition(",")
    try:
        before = read_games(as_meant("games", done, interaction.locale.value))
    except BadInput:
        return []
    wanted = _bare(last[:LONGEST_CHOICE])
    lists = [[*before, name] for name in shown if wanted in _bare(name + shown[name])]
    return _choices(_listed(lists, shown))


async def bots(interaction: Interaction, typed: str) -> list[Choice[str]]:
    game = _chosen_game(interaction) or make_game(FIRST_GAME)
    able = opponents_for(game)
    shown = {name: names_of(name)[0] for name in able}
    done, _, last = as_meant("bots", typed, interaction.locale.value).rpartition(",")
    try:
        before = read_bots(game, done)
    except BadInput:
        return []
    wanted = slug(last[:LONGEST_CHOICE])
    lists = _listed([[*before, n] for n in able if wanted in slug(n + shown[n])], shown)
    return _choices(
        {value: f"{label}: {say(able[value.split()[-1]].about)}" for value, label in lists.items()}
    )


def _listed(lists: Iterable[Sequence[str]], shown: Mapping[str, str]) -> dict[str, str]:
    """Each list's label, by its value. One that Discord would cut short could not be read back."""
    labels = {", ".join(each): ", ".join(shown[name] for name in each) for each in lists}
    return {value: label for value, label in labels.items() if len(label) <= LONGEST_CHOICE}


async def game_options(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """Completes the option being typed. Discord replaces the whole text, so each repeats it."""
    if len(typed) > LONGEST_CHOICE:
        return []
    specs = options.declared(type(game)) if (game := _chosen_game(interaction)) else {}
    *done, last = re.split(r"\s+", typed.lstrip().lower())
    labels = {typed.strip(): typed.strip()} if re.search(r"=\S", last) else {}
    for name, spec in specs.items():
        for pair in (f"{name}={example}" for example in spec.examples):
            if pair.startswith(last) and not any(each.startswith(f"{name}=") for each in done):
                value = " ".join([*done, pair])
                with suppress(BadInput):  # An example may not fit the other options.
                    meant = as_meant("options", value, interaction.locale.value)
                    make_game(_game_name(interaction), meant)
                    labels[value] = value
    return _choices(labels)


async def legal_moves(interaction: Interaction, typed: str) -> list[Choice[str]]:
    ask = await interaction.client.runner.read(moves.open_ask_of, str(interaction.user.id))
    quick = ask.quick if ask else {}
    return _typed_or(typed, {written(move): label for label, move in quick.items()})


def _times(
    name: str, read: Callable[[str, float, ZoneInfo], float], examples: Sequence[str]
) -> Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]:
    """Says what each time would mean, and offers ways to finish one that is in doubt."""

    def understood(texts: Sequence[str], locale: str, now: float, zone: ZoneInfo) -> dict[str, str]:
        labels = {}
        for text in texts:
            with suppress(BadInput):
                at = read(as_meant(name, text, locale), now, zone)
                labels[text] = f"{text} {MARK} {say(when.written(at, zone))}"
        return labels

    async def suggest(interaction: Interaction, typed: str) -> list[Choice[str]]:
        runner, typed = interaction.client.runner, _without_label(typed)
        zone = (await runner.read(settings_of, interaction.guild_id or 0)).timezone
        context = interaction.locale.value, runner.clock(), zone
        labels = await asyncio.to_thread(understood, [typed, *map(say, examples)], *context)
        if typed and typed not in labels:
            halves = ("pm", "am") if typed[-1].isdigit() else ()
            finished = [typed + ending for ending in (*halves, " " + say("8pm"))]
            labels = await asyncio.to_thread(understood, finished, *context) | labels
        return _typed_or(typed, labels, labels.get(typed))

    return suggest


moments = _times("when", when.read_moment, MOMENTS)
starts = _times("starts", when.read_start, MOMENTS)
finals = _times("final", when.read_moment, MOMENTS[-2:])
ends = _times("ends", when.read_end, ENDS)


async def lengths(interaction: Interaction, typed: str) -> list[Choice[str]]:
    typed, label = _without_label(typed), None
    with suppress(BadInput):
        seconds = when.read_duration(as_meant("length", typed, interaction.locale.value))
        label = f"{typed} {MARK} {duration(seconds)}"
    return _typed_or(typed, {each: each for each in map(duration, LENGTHS)}, label)


def _without_label(typed: str) -> str:
    return typed.partition(MARK)[0].strip()


def _typed_or(
    typed: str, labels: Mapping[str, str], own_label: str | None = None
) -> list[Choice[str]]:
    """Suggests what was typed, then the labels. Enter takes the first, and `4` must not be `40`."""
    if len(typed) > LONGEST_CHOICE:
        return []
    own = {typed.strip(): own_label or typed.strip()} if typed.strip() else {}
    return _choices(own | {value: label for value, label in labels.items() if value not in own})


async def open_tables(interaction: Interaction, typed: str) -> list[Choice[int]]:
    rows = await interaction.client.runner.read(seating.open_tables, caller_of(interaction))
    return _numbers(say("Table"), [(row.id, row.game) for row in rows], typed)


async def own_tables(interaction: Interaction, typed: str) -> list[Choice[int]]:
    whose = interaction.guild_id, str(interaction.user.id)
    rows = await interaction.client.runner.read(choices.own_tables, *whose)
    return _numbers(say("Table"), rows, typed)


async def own_hands(interaction: Interaction, typed: str) -> list[Choice[int]]:
    whose = interaction.guild_id, str(interaction.user.id), _chosen_table(interaction)
    rows = await interaction.client.runner.read(choices.own_hands, *whose)
    return _numbers(say("Hand"), [(each.number, signed(each.payoff)) for each in rows], typed)


async def voidable(interaction: Interaction, typed: str) -> list[Choice[str]]:
    caller, typed = caller_of(interaction), _without_label(typed)
    number = re.search(r"\d{1,18}", typed)
    if not caller.is_moderator:
        return []
    rows = await interaction.client.runner.read(choices.voidable, caller, number and int(number[0]))
    labels = {what: f"{what} {MARK} {say(stored_game(key).title)}" for what, key in rows}
    of_rounds = await _closed_rounds(interaction, number=number and int(number[0]))
    return _choices({what: f"{what} {MARK} {name}" for what, name in of_rounds} | labels, typed)


async def _closed_rounds(
    interaction: Interaction, user: str | None = None, number: int | None = None
) -> list[tuple[str, str]]:
    caller = caller_of(interaction)
    found = await interaction.client.runner.read(choices.closed_rounds, caller, user, number)
    return [
        (
            f"round {each.id}",
            dotted(say(open_round.title_of(each.terms)), day(each.date) if each.day else ""),
        )
        for each in found
    ]


async def seasons(interaction: Interaction, typed: str) -> list[Choice[int]]:
    found = await interaction.client.runner.read(choices.all_seasons, interaction.guild_id or 0)
    labels = {
        str(each.number): f"{each.number} {MARK} {caption(each)}" for each in found if each.id
    }
    return [Choice(name=each.name, value=int(each.value)) for each in _choices(labels, str(typed))]


async def seasons_and_nights(interaction: Interaction, typed: str) -> list[Choice[str]]:
    if not caller_of(interaction).is_moderator:
        return []
    runner, guild_id, member = (
        interaction.client.runner,
        interaction.guild_id or 0,
        interaction.namespace.member,
    )
    found = await runner.read(choices.all_seasons, guild_id)
    joined = await runner.read(choices.nights_of, guild_id, str(member.id) if member else None)
    of_seasons = [(str(each.number), caption(each)) for each in found]
    of_nights = [(f"night {each}", say("Game night {number}", number=each)) for each in joined]
    of_rounds = await _closed_rounds(interaction, str(member.id) if member else None)
    ordered = [*of_seasons[:6], *of_nights[:10], *of_rounds, *of_nights[10:], *of_seasons[6:]]
    return _choices(
        {value: f"{value} {MARK} {name}" for value, name in ordered}, _without_label(typed)
    )


async def nights(interaction: Interaction, typed: str) -> list[Choice[int]]:
    rows = await interaction.client.runner.read(choices.planned_nights, caller_of(interaction))
    return _numbers(
        say("Game night"),
        [(each, say("hosted by {name}", name=bare(host))) for each, host in rows],
        typed,
    )


async def languages(interaction: Interaction, typed: str) -> list[Choice[str]]:
    named = {code: f"{code} {MARK} {name_of(code)}" for code in ("en", *CATALOGUES)}
    return _choices(named | {"default": dotted("default", say("as the server's own"))}, typed)


async def time_zones(interaction: Interaction, typed: str) -> list[Choice[str]]:
    now = interaction.client.runner.clock()

    def labelled() -> dict[str, str]:
        found = zones.matching(as_meant("timezone", typed, interaction.locale.value), now)
        return {zone: zones.label(zone, now, SPOKEN.get().code) for zone in found[:MOST_CHOICES]}

    return _choices(await asyncio.to_thread(labelled))  # The first use loads every zone.


def _numbers(noun: str, rows: Numbered, typed: str) -> list[Choice[int]]:
    """Suggests numbers that start as typed. Enter takes the first, so the exact one leads."""
    noun = say(noun)
    wanted = _without_label(str(typed)).removeprefix(noun).strip()
    if wanted and all(str(number) != wanted for number, _ in rows):
        return []
    return [
        Choice(
            name=f"{noun} {number} · {say(GAMES[key].title if key in GAMES else key)}", value=number
        )
        for number, key in sorted(rows, key=lambda row: str(row[0]) != wanted)
        if str(number).startswith(wanted)
    ][:MOST_CHOICES]
