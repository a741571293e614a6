"""A club's history, played by commands and buttons, from which a release makes its fixture."""

import json
from types import SimpleNamespace

import discord
import pytest
from sqlalchemy import select

from bot.services.competitions import dailies
from bot.services.rounds import scoring
from bot.storage.schema.rounds import open_rounds
from tests.chat.server import Person, Server, labels, text

DAY = 86_400


async def cast(first_server):
    """Makes the same server and people, with the same ids, on every commit."""
    await first_server.wait(1)  # An id is made from the time, and starting up used some.
    server = Server(first_server.env, first_server.new_client)
    powers = discord.Permissions(manage_guild=True, manage_roles=True)
    mod = Person(server, "Mod", [server.guild.create_role("Keeper", permissions=powers)])
    names = ["Ann", "Bob", "Cy", "Dee", "Eve", "Flo", "Gus", "Hal", "Ivy", "Zoë"]
    people = {"mod": mod} | dict(zip(map(str.lower, names), server.people(*names), strict=True))
    for each in people.values():
        assert each.user.dm_channel.id
    role = server.guild.create_role("Champion")
    return SimpleNamespace(server=server, role=role, people=people, **people)


async def play(club):
    """Leaves a row in every table. Returns the forms that were opened."""
    club.rivals = club.server.people("Jo", "Kit", "Lou")
    await _settings(club)
    await _first_day(club)
    await _skip(club.server, DAY)
    await _first_season(club)
    await _odd_corners(club)
    await _promises(club)
    midnight = await _second_server(club)
    await _skip(club.server, midnight - club.server.env.now().timestamp() - 35)
    forms = await _still_open(club)
    await _score_half(club.server, midnight)
    return forms


async def _skip(server, seconds):
    server.env.bot.sweeper.stop()
    await server.wait(seconds)
    await server.restart()
    await server.wait(2)


async def _settings(club):
    await club.mod.slash("admin settings", timezone="Europe/London", daily="150", reason="Set-up")
    await club.mod.slash("admin gates", role=club.server.guild.default_role)
    await club.mod.slash("admin grant", member=club.ann.member, amount="500", reason="A prize")
    await club.mod.slash("admin bar", member=club.ivy.member, reason="Spam")
    for person in (club.gus, club.hal):
        await club.mod.slash("admin take", member=person.member, amount="900", reason="A test")
    for _ in range(4):  # Enough for a second page of the log.
        await club.mod.slash("admin channels", allow=club.server.channel)
        await club.mod.slash("admin channels", anywhere=True)


async def _first_day(club):
    server, ann, bob, zoe = club.server, club.ann, club.bob, club.people["zoë"]
    games = "sealed-poker smallest-number blinds clairvoyant clock duel two-thirds"
    for game in games.split():
        await server.start(ann, bob, game=game, hands=2)
        await _press_on(server, ann, bob)
    await server.start(zoe, club.eve, game="unique-bid", hands=1)
    await _press_on(server, zoe, club.eve)
    await server.start(ann, game="sealed-poker", seats=2, hands=1, bots="shark")
    await _press_on(server, ann)
    await club.mod.slash("admin void", what="table 1 hand 1", reason="A misdeal")
    await club.mod.slash("admin settings", puzzle="showdown")
    await ann.press("Remind me", (await ann.slash("daily")).response.message)
    await _showdown(ann, bob, zoe, club.eve)
    await ann.slash("round", game="two-thirds", minutes=1)
    for person, number in ((ann, "20"), (bob, "33"), (zoe, "50")):
        await person.slash("pick", number=number)
    await server.wait(61)
    await ann.slash("learn", lesson="feel-a-collusion")
    for number in "1121121121121":
        await ann.slash("pick", number=number)
        await server.wait(4.5)


async def _showdown(*people):
    for folds, person in enumerate(people, 1):
        await person.slash("daily", entry="ante " * folds + "all-in " * (8 - folds))


async def _press_on(server, *people):
    """Presses each one's first button, or drops, until their table closes."""
    for _ in range(20):
        for person in people:
            if "Time runs out" in text(person.dm) or "Stay in" in labels(person.dm):
                drops = [label for label in labels(person.dm) if label.startswith("Drop")]
                await person.press([*drops, *labels(person.dm)][0], person.dm)
        await server.wait(4.5)
        if "Table closed" in text(people[0].dm):
            return
    raise AssertionError(text(people[0].dm))


async def _first_season(club):
    server, mod = club.server, club.mod
    await mod.slash("season start", length="weekly", role=club.role)
    await _night(club, mod, club.ann, club.bob, games="duel, Limp or fold", ranked=True)
    for _ in range(2):
        await _press_on(server, club.ann, club.bob)
        await server.wait(13)
    for _ in range(11):  # Enough for a second page of the archive.
        await _end_season(mod)
        await mod.slash("season start", length="monthly")
    await _night(club, mod, club.ann, club.cy, games="duel", ranked=True)
    await _press_on(server, club.ann, club.cy)
    await server.wait(13)
    server.guild.remove_member(club.cy.member)  # So that the season closes with an absence.
    await _end_season(mod)
    await mod.slash("season start", name="Friday Cup", prize="A hat", role=club.role)
    club.cy.member = server.guild.add_member(club.cy.user)
    await _night(club, mod, club.bob, club.dee, games="duel", ranked=True)
    await _press_on(server, club.bob, club.dee)
    await server.wait(13)


async def _end_season(mod):
    await mod.press("End the season", (await mod.slash("season end")).response.message)


async def _night(club, host, *players, **options):
    await host.slash("night start", hands=1, **options)
    await club.server.wait(1)
    scoreboard = next(each for each in club.server.public[::-1] if "Start" in labels(each))
    await host.press("Leave", scoreboard)
    for person in players:
        await person.press("Join", scoreboard)
    await host.press("Start", scoreboard)
    await club.server.wait(10)


async def _promises(club):
    thief, *others = people = club.server.people("Max", "Nia", "Oz")
    await club.server.start(*people, game="split-or-steal", seats=3, hands=2)
    for _ in range(2):
        for person in (*people, *others):
            await person.slash("pick", number="split")
        await thief.slash("pick", number="steal")
        await club.server.wait(5)


async def _odd_corners(club):
    server, ann, eve = club.server, club.ann, club.eve
    for command in ("rules", "settings", "leaderboard", "learn", "daily"):
        await ann.slash(command)
    await ann.press("All commands", (await ann.slash("help")).response.message)
    await ann.slash("stats")
    await ann.press("Past seasons", (await ann.slash("leaderboard", tab="season")).response.message)
    await ann.slash("review", table=1)
    await ann.slash("review", table=2)
    await ann.slash("strategy", game="clairvoyant")
    await club.mod.slash("admin log")
    await club.hal.slash("balance")
    await server.start(club.gus, club.dee, seats=2, hands=5, timer=10)
    await club.gus.slash("bet", amount="40")
    await club.dee.slash("bet", amount="all-in")
    for _ in range(8):  # Gus is short of chips, and Dee's time runs out twice.
        await server.wait(5)
    await club.dee.host()
    await club.mod.slash("admin take", member=club.bob.member, amount="all", reason="A test")
    await club.bob.press("Rebuy", (await club.bob.slash("balance")).response.message)
    await eve.slash("privacy")
    await eve.press("Erase my data", eve.ephemerals[-1])
    await eve.press("Erase it", eve.ephemerals[-1])


async def _second_server(club):
    """Ends a season whose final is to come, and runs another. Returns when its showdown closes."""
    other = Server(club.server.env, club.server.new_client)
    powers = discord.Permissions(manage_guild=True, manage_roles=True)
    mod = Person(other, "Max", [other.guild.create_role("Keeper", permissions=powers)])
    role = other.guild.create_role("Champion")
    players = other.people("Nia", "Oz", "Pat", "Quin", "Rae", "Sol")
    await mod.slash("admin settings", timezone="Asia/Tokyo", daily_channel=other.channel)
    for length in ("weekly", "monthly"):
        await mod.slash("season start", length=length, role=role, final="sat 8pm")
        await _showdown(*players)
        await _showdown(club.ann, club.bob, club.cy)
        await _skip(club.server, DAY)
        if length == "weekly":
            await _end_season(mod)
    await mod.slash(
        "admin disqualify", member=players[-1].member, reason="A second account", season="2"
    )
    await _showdown(*players[:-1])
    closes = select(open_rounds.c.closes_at).filter_by(guild_id=other.guild.id, status="open")
    return await other.env.bot.runner.read(lambda tx: tx.run(closes).scalar_one())


async def _score_half(server, midnight):
    """Stops the bot between two steps of a showdown's scoring, made small for the purpose."""
    server.env.bot.sweeper.stop()
    await server.wait(midnight - server.env.now().timestamp() + 0.5)
    due = select(open_rounds.c.id).filter_by(due_at=midnight)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scoring, "SCORES_A_STEP", 2)
        runner = server.env.bot.runner
        assert await runner.transact(lambda tx: dailies.advance(tx, tx.run(due).scalar_one()))


async def _still_open(club):
    server, ann, bob, cy, dee = club.server, club.ann, club.bob, club.cy, club.dee
    elsewhere = server.env.create_guild("A server that has left")
    channel = elsewhere.create_text_channel("games")
    await elsewhere.add_member(club.flo.user).slash(channel, "balance")
    server.env.backend.emit("GUILD_DELETE", {"id": str(elsewhere.id)})
    await server.wait(1)
    await club.mod.slash("admin gates", member_days=1)
    await _showdown(ann, bob)
    await cy.slash("night start", when="in 2h", games="Flush threat, clock")
    await dee.slash("night start", when="fri 8pm", repeat="weekly")
    await ann.slash("round", game="smallest-number", minutes=60)
    await bob.slash("pick", number="3")
    await _night(club, club.rivals[0], *club.rivals, format="knockout")
    await _night(club, club.mod, cy, dee, games="duel, smallest-number")
    await club.hal.slash("challenge", member=club.gus.member, where="here")
    await club.flo.slash("play", game="blinds")
    forms = [await club.flo.press("Settings")]
    await server.start(ann, bob, seats=2, hands=1)
    await ann.press("40", ann.dm)
    return [*forms, await bob.press("Other…", bob.dm)]


async def own_data(person):
    policy = (await person.slash("privacy")).response.message
    (file,) = (await person.press("Export my data", policy)).response.attachments
    return json.loads(person.server.env.backend.cdn.get(file.url))
