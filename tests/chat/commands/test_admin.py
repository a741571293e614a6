import json

from bot.storage.schema.servers import departures
from tests.chat.server import private, text


async def test_a_moderator_sets_up_a_server(server):
    mod, (ann,) = server.moderator(), server.people("__Ann__")
    found = await mod.member.autocomplete(server.channel, "admin settings", "timezone", "new y")
    assert "America/New_York" in str(found)
    assert "Europe/London" in private(await mod.slash("admin settings", timezone="london"))
    granted = await mod.slash("admin grant", member=ann.member, amount="1k", reason="@everyone")
    assert r"1,000 chips to \_\_Ann\_\_" in private(granted)
    casino, role = server.guild.create_text_channel("casino"), server.guild.create_role("Players")
    await mod.slash("admin channels", allow=casino)
    assert casino.mention in private(await ann.slash("play", game="sealed-poker"))
    await mod.slash("admin channels", remove=casino)
    await mod.slash("admin gates", role=role)
    assert role.mention in private(await ann.slash("play", game="sealed-poker"))
    await mod.slash("admin bar", member=ann.member, reason="spam")
    assert "barred" in private(await ann.slash("play", game="sealed-poker"))
    assert "no table 9" in private(await mod.slash("admin void", what="table 9 hand 1", reason="x"))
    log = private(await mod.slash("admin log"))
    assert "“spam”" in log and "@everyone" not in log
    assert (await mod.slash("admin export")).response.attachments[0].filename == "standings.csv"


async def test_the_bot_itself_checks_every_command_and_button(server):
    mod, (ann,) = server.moderator(), server.people("Ann")
    for _ in range(3):
        await mod.slash("admin settings", starting="1", daily="2", stake_limit="3")
    await mod.slash("admin log")
    await mod.press("Older", mod.ephemerals[-1])
    page = mod.ephemerals[-1]
    assert "Page 2 of 2" in text(page)

    server.env.backend.get_member(server.guild.id, mod.member.id).role_ids.clear()
    assert "Manage Server" in private(await mod.press("Newer", page))

    (admin,) = (each for each in await server.env.bot.tree.fetch_commands() if each.name == "admin")
    server.guild.set_command_permissions(admin, {ann.member: True})
    for name in ("settings", "log", "export"):
        assert "Manage Server" in private(await ann.slash(f"admin {name}"))


async def test_exporting_and_erasing_take_a_press_each_and_erasing_asks_first(server):
    (ann,) = server.people("Ann")
    await ann.slash("daily")
    assert "30 days" in private(await ann.slash("privacy"))
    policy = ann.ephemerals[-1]
    await ann.press("Export my data", policy)
    data = json.loads(await ann.ephemerals[-1].attachments[0].read())
    assert (data["members"][0]["name"], data["accounts"][0]["balance"]) == ("Ann", 1100)
    await ann.press("Erase my data", policy)
    await ann.press("Erase it", ann.ephemerals[-2])
    assert text(ann.ephemerals[-2]).startswith("Erased")
    assert "chips are yours" not in private(await ann.slash("daily"))


async def test_removing_the_bot_starts_the_clock_and_a_restart_alone_does_not(server):
    async def leaving():
        return await server.env.bot.runner.read(lambda tx: tx.run(departures.select()).all())

    await server.people("Ann")[0].slash("daily")
    await server.restart()
    assert await leaving() == []
    server.env.backend.remove_guild(server.guild.id)
    await server.env.settle()
    ((guild_id, removed_at, due_at),) = await leaving()
    assert (guild_id, round(due_at - removed_at)) == (server.guild.id, 30 * 86_400)


async def test_a_balance_promises_no_daily_chips_once_they_are_off(server):
    mod = server.moderator()
    assert "rebuys: **off**" in private(await mod.slash("admin settings", daily="0", rebuys=0))
    assert "/daily" not in private(await mod.slash("balance"))
