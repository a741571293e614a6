"""No command, option, flag or key that a release's manual shows has gone."""

from bot import config
from bot.chat.client import Nashville
from bot.services.core.runner import Runner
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


async def test_slash_commands(release, sqlite_config):
    async with Nashville(Runner(sqlite_config)) as client:
        check_still_accepted(release.json("commands"), surface.slash_commands(client.tree))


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
