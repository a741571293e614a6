import re

import discord
import pytest
from simcord.backend import serializers

from bot.chat.commands import COMMANDS
from bot.chat.commands.suggestions import LENGTHS, MOMENTS, duration
from bot.services.core import when
from bot.services.people.servers import UTC
from tests.chat.server import labels, private, text
from tests.club import NOON


async def invite_again(server, *events):
    backend = server.env.backend
    payload = serializers.guild_create_payload(backend, backend.guilds[server.guild.id])
    del payload["unavailable"]  # Which is how Discord tells an invitation from a recovery.
    for event in events:
        backend.emit(event, {"id": payload["id"]} if event == "GUILD_DELETE" else dict(payload))
        await server.wait(1)


async def test_a_server_is_welcomed_once_and_two_presses_deal_a_hand(server):
    (ann,) = server.people("Ann")
    await invite_again(server, "GUILD_DELETE", "GUILD_CREATE", "GUILD_CREATE")
    (welcome,) = server.public
    assert "Clairvoyant" in private(await ann.press("All games", welcome))
    await ann.press("Play with friends", welcome)
    await ann.press("Start")
    assert "All-in 100" in labels(ann.dm)


async def test_the_welcome_keeps_out_of_channels_where_nobody_could_play(server):
    moderator = server.moderator()
    muted = {server.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
    barred = server.guild.create_text_channel("rules", overwrites=muted)
    allowed = server.guild.create_text_channel("casino")
    for channel in (barred, allowed):
        await moderator.slash("admin channels", allow=channel)
    await invite_again(server, "GUILD_DELETE", "GUILD_CREATE")
    assert [len(each.history()) for each in (barred, allowed)] + [len(server.public)] == [0, 1, 0]


@pytest.mark.parametrize("dms", ["open", "closed", "turned off"])
async def test_help_leads_to_a_hand_in_two_presses(server, dms):
    (ann,) = server.people("Ann")
    if dms == "closed":
        ann.close_dms()
    elif dms == "turned off":
        await ann.slash("settings", dms=False)
    await ann.press("Play with friends", (await ann.slash("help")).response.message)
    await ann.press("Start")
    (hand,) = [each for each in (*ann.dms, *ann.ephemerals) if "Your hand" in text(each)]
    assert hand.flags.ephemeral == (dms != "open")
    await ann.press("All-in 100", hand)
    assert "Hand 1 revealed" in text(server.table)
    assert not any("Your hand" in text(each) for each in server.public)


async def test_a_guest_without_dms_gets_their_hand_through_their_join(server):
    ann, bob = server.people("Ann", "Bob")
    bob.close_dms()
    await server.start(ann, bob, hands=1)
    (hand,) = bob.ephemerals
    await ann.press("20", ann.dm)
    await bob.press("40", hand)
    assert "Table closed" in text(bob.ephemerals[0])
    assert ann.ephemerals == []
    left = await server.env.bot.runner.read(
        lambda tx: tx.connection.exec_driver_sql(
            "SELECT kind FROM messages WHERE table_id > 0"
        ).all()
    )
    assert left == []


async def test_help_and_the_welcome_open_on_three_choices_and_a_route_for_organisers(server):
    (ann,) = server.people("Ann")
    await invite_again(server, "GUILD_DELETE", "GUILD_CREATE")
    (welcome,) = server.public
    assert labels(welcome) == labels((await ann.slash("help")).response.message)
    assert labels(welcome)[:3] == ["Play solo", "Play with friends", "Today's puzzle"]
    assert "Rival 1" in private(await ann.press("Play solo", welcome))
    assert "/season start" in private(await ann.press("For organisers", welcome))
    await ann.press("Hold a night", ann.ephemerals[-1])
    await server.wait(1)
    assert "Game night" in text(server.table)


async def test_rules_without_a_game_lists_them_all(server):
    (ann,) = server.people("Ann")
    listed = (await ann.slash("rules")).response.message
    assert "1. Everyone picks" in private(await ann.press("Smallest number", listed))


async def test_help_names_every_command_and_no_other(server):
    (ann,) = server.people("Ann")
    await ann.press("All commands", (await ann.slash("help")).response.message)
    named = set(re.findall(r"`/(\w+)", text(ann.ephemerals[-1])))
    assert named | {"help", "Challenge"} == {command.name for command in COMMANDS}


async def offered(person, command, option, typed="", **filled):
    channel = person.server.channel
    choices = await person.member.autocomplete(channel, command, option, typed, **filled)
    return [choice["value"] for choice in choices]


async def test_games_options_and_bots_are_suggested(server):
    (ann,) = server.people("Ann")
    poker = {"game": "sealed-poker"}
    assert await offered(ann, "play", "game", "smallest-n") == ["smallest-number"]
    assert "ante=5 stack=200" in await offered(ann, "play", "options", "ante=5 st", **poker)
    assert await offered(ann, "play", "options", "x" * 500 + "=1", **poker) == []
    assert "nash, nash" in await offered(ann, "play", "bots", "nash,n")


async def test_moves_are_suggested_after_whatever_was_typed(server):
    (ann,) = server.people("Ann")
    assert await offered(ann, "bet", "amount") == []
    await server.start(ann)
    assert await offered(ann, "bet", "amount") == ["10", "20", "40", "70", "100"]
    assert (await offered(ann, "bet", "amount", "4"))[0] == "4"


async def test_tables_nights_and_seasons_are_suggested(server):
    ann, bob = server.people("Ann", "Bob")
    moderator = server.moderator()
    for hands in (1, 2):
        await server.start(ann, hands=hands)
        await ann.slash("bet", amount="10")
    await bob.slash("night start", when="in 2h")
    await moderator.slash("season start", name="Cup")
    assert await offered(ann, "review", "table") == [2, 1]
    assert await offered(bob, "review", "table") == []
    assert await offered(bob, "table show", "table") == [2]
    assert await offered(moderator, "admin void", "what") == ["table 1 hand 1"]
    assert await offered(ann, "night show", "night") == [1]
    assert await offered(ann, "leaderboard", "season") == [1]
    assert await offered(ann, "leaderboard", "season", "7") == []


async def test_only_finished_hands_of_ones_own_are_suggested(server):
    ann, bob = server.people("Ann", "Bob")
    moderator = server.moderator()
    for hands, played in ((3, 3), (2, 1)):
        await server.start(ann, hands=hands)
        for _ in range(played):
            await ann.slash("bet", amount="10")
            await server.wait(5)
    assert await offered(ann, "review", "hand") == [1]
    assert await offered(ann, "review", "hand", table=1) == [3, 2, 1]
    assert await offered(ann, "review", "hand", "2", table=1) == [2]
    assert await offered(ann, "review", "hand", table=2**53 - 1) == []
    assert await offered(bob, "review", "hand", table=1) == []
    assert await offered(bob, "review", "hand") == []
    await moderator.slash("admin void", what="table 1 hand 2 · Sealed poker", reason="A test")
    for typed, hands in (("table 1", [3, 1]), ("1", [3, 1]), ("2", [])):
        found = await offered(moderator, "admin void", "what", typed)
        assert found == [f"table 1 hand {each}" for each in hands]


def test_suggested_times_can_be_read():
    assert all(when.read_moment(each, NOON, UTC) > NOON for each in MOMENTS)
    assert [when.read_duration(duration(each)) // 60 for each in LENGTHS] == [15, 30, 45, 60]


def test_every_command_and_option_has_a_description_within_discords_limit():
    for top in (each for each in COMMANDS if hasattr(each, "description")):  # A menu has none.
        for command in getattr(top, "commands", [top]):
            for described in (command, *command.parameters):
                assert 8 < len(described.description) <= 100, described.name
