import sqlite3
from contextlib import closing

import pytest
from aiohttp import web
from discord.http import Route

from bot.cli.doctor import doctor
from tests.wire.stand_in import PERMISSIONS, TOKEN, StandIn, reply


class WithServers(StandIn):
    def __init__(self):
        super().__init__()
        self.granted = []
        self.methods = set()

    @web.middleware
    async def guard(self, request, handler):
        self.methods.add(request.method)
        listing = request.path.endswith("/users/@me/guilds")
        return await super().guard(request, self.list_servers if listing else handler)

    async def list_servers(self, request):
        servers = [
            {"id": str(number), "name": f"Club {number}", "permissions": granted}
            for number, granted in enumerate(self.granted, 1)
        ]
        return reply(servers[int(request.query.get("after", 0)) :][: int(request.query["limit"])])


@pytest.fixture
async def discord(monkeypatch):
    monkeypatch.setattr(Route, "BASE", Route.BASE)  # So that it is put back.
    async with WithServers() as stand_in:
        for variable, value in stand_in.environment.items():
            monkeypatch.setenv(variable, value)
        yield stand_in


async def test_a_new_installation_is_healthy_and_left_alone(discord, tmp_path, capsys):
    assert await doctor(None)
    said = capsys.readouterr().out
    assert "Invite it" in said and "not there yet" in said and TOKEN not in said
    assert (list(tmp_path.iterdir()), discord.methods) == ([], {"GET"})


async def test_a_server_that_withholds_a_permission_is_named(discord, capsys):
    administrator, without_files = "8", str(int(PERMISSIONS) & ~(1 << 15))
    discord.granted = [administrator, *[PERMISSIONS] * 200, without_files]
    assert not await doctor(None)
    said = capsys.readouterr().out
    assert "'Club 202' (202) withholds Attach Files." in said and "201 of 202" in said


async def test_each_fault_is_listed(discord, sqlite_config, tmp_path, monkeypatch, capsys):
    path = tmp_path / "nashville.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    monkeypatch.setenv("NASHVILLE_DATABASE_URL", sqlite_config.database.url)
    monkeypatch.setenv("DISCORD_TOKEN", "wrong")
    assert not await doctor(None)
    said = capsys.readouterr().out
    assert "newer Nashville" in said and "Discord refused" in said
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


async def test_a_bad_config_is_a_fault(discord, tmp_path, capsys):
    assert not await doctor(tmp_path / "absent.toml")
    assert capsys.readouterr().out.startswith("FAULT Config: Cannot read")


@pytest.mark.parametrize(
    ("setting", "mend"),
    [
        ({"interactions_endpoint_url": "https://old.example/k3y"}, "Clear Interactions Endpoint"),
        ({"bot_require_code_grant": True}, "Turn off Requires OAuth2 Code Grant"),
    ],
)
async def test_a_setting_that_stops_the_bot_is_a_fault(discord, setting, mend, capsys):
    discord.application |= setting
    assert not await doctor(None)
    (fault,) = [line for line in capsys.readouterr().out.splitlines() if "FAULT" in line]
    assert mend in fault and "k3y" not in fault


@pytest.mark.parametrize("is_public", [True, False])
async def test_it_says_who_can_add_the_bot(discord, is_public, capsys):
    discord.application["bot_public"] = is_public
    assert await doctor(None)
    said = capsys.readouterr().out
    assert ("bot is public" in said, "bot is private" in said) == (is_public, not is_public)
    assert ("adds only the commands" in said) == is_public
