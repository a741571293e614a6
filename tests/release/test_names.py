"""No command, option, flag or key that a release's manual shows has gone unannounced."""

import re

from bot import config
from bot.chat.client import Nashville
from bot.services.core.runner import Runner
from tests.manual import source
from tests.release import surface


def check_still_accepted(released, found):
    """Both are by command, then by option. A new option must not be required."""
    for command, options in released.items():
        for name, option in found[command].items():
            assert not option["required"] or options[name]["required"], (command, name)
        for name, option in options.items():
            now = found[command][name]
            assert now.get("type") == option.get("type"), (command, name)
            assert set(now.get("choices", [])) >= set(option.get("choices", [])), (command, name)


async def test_slash_commands_stay_or_the_changelog_says_what_to_use(release, sqlite_config):
    async with Nashville(Runner(sqlite_config)) as client:
        found = surface.slash_commands(client.tree)
    changes = source("CHANGELOG").splitlines()
    gone = [each.split("|")[1] for each in changes if each.startswith("| `/")]
    kept = {
        command: {
            name: option
            for name, option in options.items()
            if not any(f"`/{command}`:" in each and f"`{name}`" in each for each in gone)
        }
        for command, options in release.json("commands").items()
        if not any(re.search(rf"`/{command}`(?!:)", each) for each in gone)
    }
    check_still_accepted(kept, found)


def test_the_command_line(release):
    check_still_accepted(release.json("command-line"), surface.command_line())


def test_config_keys_keep_their_meaning_and_defaults(release):
    released = release.json("settings")
    for settings in (config.Config(), config.load(release.folder / "settings.toml")):
        found = settings.model_dump(mode="json")
        for section, keys in released["keys"].items():
            assert found[section].items() >= keys.items()
    for variable, key in released["environment"].items():
        assert list(config.ENVIRONMENT[variable]) == key


async def test_what_replaces_each_removed_command_is_named_and_exists(sqlite_config):
    async with Nashville(Runner(sqlite_config)) as client:
        found = surface.slash_commands(client.tree)
    rows = [each.split("|") for each in source("CHANGELOG").splitlines() if each.startswith("| `/")]
    assert rows
    for _, gone, use, _ in rows:
        assert not set(re.findall(r"`/([a-z -]+)`(?!:)", gone)) & set(found), gone
        assert use.strip(), gone
        for named in re.findall(r"`/([a-z]+(?: [a-z]+\b(?!:))?)", use):
            assert named in found, named
