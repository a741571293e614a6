"""At each start, the commands are compared with those that Discord has."""

from copy import deepcopy

import pytest
from discord import AppCommandOptionType, AppCommandType, Permissions

from bot.chat.client import Nashville
from tests.wire.stand_in import TOKEN, StandIn


@pytest.fixture
async def discord():
    async with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def start(discord, club, monkeypatch):
    monkeypatch.setattr("discord.http.Route.BASE", discord.environment["NASHVILLE_API_URL"])

    async def log_in():
        async with Nashville(club.runner) as client:
            await client.login(TOKEN)

    return log_in


async def test_unchanged_commands_are_not_written_again(discord, start):
    await start()
    await start()
    assert discord.requests["set_commands"] == 1


CHANGES = {
    "all gone": lambda commands, _: commands.clear(),
    "a stranger": lambda commands, _: commands.append({"name": "ping", "description": "Pong"}),
    "a translation": lambda _, play: play["description_localizations"].update({"es-ES": "Otra"}),
    "an option's": lambda _, play: play["options"][0]["description_localizations"].clear(),
    "a choice": lambda _, play: play["options"][-1]["choices"].pop(),
    "a bound of 0": lambda _, play: play["options"][1].update(min_value=0),
    "for admins": lambda _, play: play.update(default_member_permissions=0),
    "in DMs": lambda _, play: play["contexts"].append(1),
}


@pytest.mark.parametrize("change", CHANGES)
async def test_a_restart_undoes_another_programs_change(discord, start, change):
    await start()
    ours = deepcopy(discord.commands)
    play = next(each for each in discord.commands if each["name"] == "play")
    CHANGES[change](discord.commands, play)
    await start()
    assert discord.commands == ours


async def test_the_bot_starts_all_the_same_and_logs_what_is_wrong(discord, start, caplog):
    discord.refusing["set_commands"] = 400, 30032
    discord.application["interactions_endpoint_url"] = "https://old.example/"
    await start()
    assert discord.requests["set_commands"] == 1
    assert "not registered" in caplog.text and "Interactions Endpoint URL" in caplog.text


FOR_MEMBERS = {
    *("help", "rules", "settings", "privacy", "play", "bet", "pick", "challenge", "balance"),
    *("table show", "table leave", "night start", "night show", "round", "daily"),
    *("leaderboard", "stats", "learn", "review", "strategy"),
}


def as_typed(command):
    """Each command within one, as a person types it, with its options."""
    options = command.get("options") or []
    parts = [each for each in options if each["type"] == AppCommandOptionType.subcommand.value]
    named = {f"{command['name']} {each['name']}": each.get("options") or [] for each in parts}
    return named or {command["name"]: options}


async def test_a_member_sees_twenty_commands_and_none_of_a_moderators(discord, start):
    await start()
    hidden = {each["name"]: each.get("default_member_permissions") for each in discord.commands}
    hidden = {name: int(needed) for name, needed in hidden.items() if needed is not None}
    assert hidden == dict.fromkeys(("admin", "season"), Permissions(manage_guild=True).value)
    shown = [each for each in discord.commands if each["name"] not in hidden]
    slash = [each for each in shown if each["type"] == AppCommandType.chat_input.value]
    seen = {name: options for each in slash for name, options in as_typed(each).items()}
    assert seen.keys() == FOR_MEMBERS and len(seen) == 20
    assert [each["name"] for each in shown if each not in slash] == ["Challenge"]
