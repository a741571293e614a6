"""Those who are barred, banned, timed out or gone: what they can do, and what they can win."""

from datetime import timedelta

import discord
import pytest

from tests.chat.server import Person, labels, private, text

pytestmark = pytest.mark.slow


async def ann_beats_bob(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, seats=2, hands=1)
    await ann.slash("bet", amount="50")
    await bob.slash("bet", amount="20")
    return ann, bob


def ban(server, person):
    """The bot has no intent that would tell it."""
    del server.env.backend.get_guild(server.guild.id).members[person.user.id]


def time_out(server, person):
    until = server.env.now() + timedelta(hours=1)
    server.env.backend.get_member(
        server.guild.id, person.user.id
    ).timed_out_until = until.isoformat()


def look_ups(server):
    return sum("/members/" in each.path for each in server.counted_requests())


@pytest.mark.parametrize(("fate", "why"), [(ban, "no longer in"), (time_out, "timed out")])
async def test_an_old_dm_is_no_way_back_in(server, fate, why):
    ann, _ = await ann_beats_bob(server)
    fate(server, ann)
    await server.wait(61)
    posts = len(server.public)
    assert why in private(await ann.press("Play again", ann.dm))
    for command in ("daily", "leaderboard", "stats", "balance"):
        assert why in private(await ann.user.slash(command))
    assert (len(server.public), look_ups(server)) == (posts, 1)


async def test_a_gate_is_checked_from_a_dm_too(server):
    ann, _ = await ann_beats_bob(server)
    await server.moderator().slash("admin gates", role=server.guild.create_role("Players"))
    assert "role to play" in private(await ann.press("Play again", ann.dm))


async def test_moves_by_dm_ask_discord_nothing(server):
    (ann,) = server.people("Ann")
    await server.start(ann, hands=4)
    for _ in range(4):
        await server.wait(25)
        await ann.press("40", ann.dm)
    assert "Table closed" in text(ann.dm)
    assert look_ups(server) == 0


async def test_someone_banned_at_a_slow_table_loses_the_seat_at_their_next_move(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, seats=2, timer=86_400)
    ban(server, ann)
    server.env.bot.sweeper.stop()
    await server.wait(601)
    await ann.press("40", ann.dm)
    assert "You have left" in text(ann.dm)


@pytest.mark.parametrize("how", ["bar", "ban"])
async def test_the_leader_is_off_the_board_and_out_of_the_prize_until_they_are_back(server, how):
    ann, bob = await ann_beats_bob(server)
    mod = server.moderator()
    await server.fix_puzzle("number")
    for person, number in ((ann, "1"), (bob, "2"), (mod, "3")):
        await person.slash("daily", entry=number)
    if how == "bar":
        await mod.slash("admin bar", member=ann.member, reason="Spam")
        assert "barred" in private(await ann.slash("leaderboard", share=True))
        assert "barred" in private(await ann.slash("daily"))
    else:
        ban(server, ann)
    server.env.bot.sweeper.stop()
    await server.wait(86_400)
    await server.restart()
    await server.wait(2)
    assert "**Bob** won 10 chips" in text(server.table)
    board = private(await bob.slash("leaderboard"))
    assert "Ann" not in board
    assert "🥇 Bob · **−20** in 1 hand · you" in board
    if how == "bar":
        await mod.slash("admin unbar", member=ann.member, reason="Forgiven")
    else:
        ann.member = server.guild.add_member(ann.user)
        await ann.slash("help")
    assert "🥇 Ann" in private(await bob.slash("leaderboard"))


async def ranked_night(server, mod, winner, loser):
    await mod.slash("night start", games="sealed-poker", hands=1, ranked=True)
    await server.wait(0.5)
    scoreboard = server.table
    for person, label in ((mod, "Leave"), (winner, "Join"), (loser, "Join"), (mod, "Start")):
        await person.press(label, scoreboard)
    await server.wait(9)
    for _ in range(2):
        await winner.slash("bet", amount="20")
        await loser.slash("bet", amount="10")
        await server.wait(1.5)


async def season_that_ann_leads(server):
    powers = discord.Permissions(manage_guild=True, manage_roles=True)
    mod = Person(server, "Mod", [server.guild.create_role("Keeper", permissions=powers)])
    role = server.guild.create_role("Champion")
    ann, bob = server.people("Ann", "Bob")
    await mod.slash("season start", role=role)
    await ranked_night(server, mod, ann, bob)
    return mod, ann, bob, role


def announced(server):
    return next(text(each) for each in reversed(server.public) if "Season 1 is over" in text(each))


def holders(server, role):
    members = server.env.backend.get_guild(server.guild.id).members
    return [user for user, member in members.items() if role.id in member.role_ids]


async def test_a_banned_leader_is_not_crowned(server):
    mod, ann, bob, role = await season_that_ann_leads(server)
    ban(server, ann)
    await mod.press("End the season", (await mod.slash("season end")).response.message)
    await server.wait(1)
    assert "🏆 **Bob** won" in announced(server)
    assert holders(server, role) == [bob.user.id]


async def test_a_bar_takes_the_crown_and_lifting_it_gives_it_back(server):
    mod, ann, bob, role = await season_that_ann_leads(server)
    await mod.press("End the season", (await mod.slash("season end")).response.message)
    for deed, champion, name in (("bar", bob, "Bob"), ("unbar", ann, "Ann")):
        await mod.slash(f"admin {deed}", member=ann.member, reason="A test")
        await server.wait(1)
        assert f"🏆 **{name}** won" in announced(server)
        assert holders(server, role) == [champion.user.id]


async def test_a_name_is_refreshed_by_any_press(server):
    ann, bob = await ann_beats_bob(server)
    server.env.backend.get_member(server.guild.id, ann.user.id).nick = "Bob"
    await ann.slash("help")
    board = private(await bob.slash("leaderboard")).replace("\\", "").replace("\u200b", "")
    assert f"🥇 Bob (@{ann.user.name})" in board
    assert f"🥈 Bob (@{bob.user.name}) · **−20** in 1 hand · you" in board
    assert "· you" not in text((await bob.slash("leaderboard", share=True)).response)


async def test_what_is_in_a_hidden_channel_is_neither_named_nor_shown(server):
    guests = server.guild.create_role("Guests")
    ann, bob = Person(server, "Ann"), Person(server, "Bob", [guests])
    overwrites = {guests: discord.PermissionOverwrite(view_channel=False)}
    games, server.channel = (
        server.channel,
        server.guild.create_text_channel("staff", overwrites=overwrites),
    )
    await ann.slash("night start", when="in 2h")
    await server.start(ann, hands=1)
    await ann.slash("bet", amount="20")
    await ann.slash("play", game="duel")
    server.channel = games
    for command, option in (("night show", "night"), ("table show", "table")):
        assert await bob.member.autocomplete(games, command, option, "") == []
        assert len(await ann.member.autocomplete(games, command, option, "")) == 1
    assert "No such night" in private(await bob.slash("night show", night=1))
    assert "no open table" in private(await bob.slash("table show", table=2))


def go_elsewhere(server, person):
    """From now on they use the bot in another server. Returns the first one's channel."""
    other = server.env.create_guild("Elsewhere")
    home, server.channel = server.channel, other.create_text_channel("games")
    person.member = other.add_member(person.user)
    return home


async def test_another_server_is_no_way_back_in(server):
    (ann,) = server.people("Ann")
    await server.start(ann, hands=1)
    home = go_elsewhere(server, ann)
    result = (await ann.slash("bet", amount="20")).response.message
    ban(server, ann)
    await server.wait(61)
    posts = len(home.history())
    assert "no longer in" in private(await ann.press("Play again", result))
    await server.wait(1)
    assert len(home.history()) == posts


async def test_a_rematch_asked_for_in_another_server_is_for_the_first_ones_chips(server):
    await server.moderator().slash("admin settings", starting="5000")
    (ann,) = server.people("Ann")
    await server.start(ann, hands=1)
    go_elsewhere(server, ann)
    result = (await ann.slash("bet", amount="20")).response.message
    lobby = (await ann.press("Play again", result)).response.message
    await ann.press("Start", lobby)
    assert "held for the hand in play" not in private(await ann.slash("balance"))


async def test_a_move_from_another_server_costs_a_banned_player_the_seat_too(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, seats=2, timer=86_400)
    ban(server, ann)
    go_elsewhere(server, ann)
    server.env.bot.sweeper.stop()
    await server.wait(601)
    await ann.slash("bet", amount="20")
    assert "You have left" in text(ann.dm)


@pytest.mark.parametrize("deed", ["start", "end"])
async def test_a_banned_host_has_no_power_by_dm(server, deed):
    ann, bob = await ann_beats_bob(server)
    lobby = (await ann.press("Play again", ann.dm)).response.message
    await bob.press("Join")
    menu = (await ann.press("Host", lobby)).response.message
    ban(server, ann)
    await server.wait(61)
    answer = await (ann.press("Start", lobby) if deed == "start" else ann.press("End table", menu))
    assert "no longer in" in private(answer)
    assert "👑 Bob" in text(server.table)
    assert "Start" in labels(server.table)


async def test_a_time_out_costs_only_the_nights_that_begin_during_it(server):
    ann, bob = await ann_beats_bob(server)
    for start in ("in 30m", "in 3d"):
        await ann.slash("night start", when=start)
    time_out(server, ann)
    await server.wait(61)
    await bob.slash("leaderboard")
    await server.wait(1)
    soon, later = sorted(text(each) for each in server.public[-2:])
    assert (soon.count("Ann"), later.count("Ann")) == (1, 2)  # As its host, and as a player.


async def test_a_barred_member_is_promised_no_chips(server):
    (ann,), mod = server.people("Ann"), server.moderator()
    await mod.slash("admin take", member=ann.member, amount="all", reason="A test")
    await mod.slash("admin bar", member=ann.member, reason="A test")
    answer = await ann.slash("balance")
    assert ("/daily" in private(answer), answer.response.components) == (False, [])


@pytest.mark.parametrize("has_gate", [True, False])
async def test_a_dm_lets_nobody_in_while_discord_cannot_say_who_they_are(server, has_gate):
    role = server.guild.create_role("Players")
    ann = Person(server, "Ann", [role])
    if has_gate:
        await server.moderator().slash("admin gates", role=role)
    await server.start(ann, hands=1)
    await ann.press("40", ann.dm)
    await server.wait(61)
    path = f"/guilds/{server.guild.id}/members/{ann.user.id}"
    server.env.inject_error("GET", path, status=403, code=50001, times=None)
    assert "Do this in the server" in text((await ann.press("Play again", ann.dm)).response)


async def test_a_champion_who_erases_their_data_gives_up_the_role(server):
    mod, ann, _, role = await season_that_ann_leads(server)
    await mod.press("End the season", (await mod.slash("season end")).response.message)
    await server.wait(5)
    assert holders(server, role) == [ann.user.id]
    await ann.erase()
    assert holders(server, role) == []
