"""Scenes at casual tables."""

from engine.games import GAMES
from tests.chat.commands.test_first_minutes import invite_again


async def newcomer(server, shoot):
    """With DMs closed, from the welcome to the end of a table."""
    (cy,) = server.people("Cy")
    cy.close_dms()
    await invite_again(server, "GUILD_DELETE", "GUILD_CREATE")
    await shoot("welcome", cy, server.public[0])
    await cy.slash("help")
    await shoot("commands", cy, await cy.press("All commands", cy.ephemerals[-1]))
    await shoot("help", cy, await cy.slash("help"))
    await shoot("games", cy, await cy.press("All games", cy.ephemerals[-1]))
    await cy.press("Sealed poker", cy.ephemerals[-1])
    await shoot("lobby", cy, server.table)
    await cy.press("Start")
    await shoot("started", cy, server.table)
    await shoot("my-hand", cy, cy.ephemerals[-1])
    await shoot("form", cy, await cy.press("Other…", cy.ephemerals[-1]))
    for _ in range(10):
        await cy.press("40", cy.ephemerals[-1])
        await server.wait(1)
    await shoot("closed", cy, cy.ephemerals[-1])
    await shoot("summary", cy, server.table)


async def friends(server, shoot):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await ann.slash("play", game="sealed-poker")
    await bob.press("Join")
    form = await ann.press("Settings")
    await shoot("settings", ann, form)
    await ann.fill(form, options="ante=10", hands="5", timer="45")
    await cy.press("Join")
    await shoot("unagreed", bob, server.table)
    await bob.press("Join")
    await ann.press("Start")
    await ann.press("40", ann.dm)
    await shoot("moved", ann, ann.dm)
    await bob.press("All-in 100", bob.dm)
    await cy.slash("bet", amount="25")
    await shoot("reveal", ann, server.table)
    await shoot("next-hand", ann, ann.dm)
    await shoot("typists-dm", cy, cy.dms[-1])


async def absences(server, shoot):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    cy.close_dms()
    await server.moderator().slash("admin take", member=bob.member, amount="900", reason="Demo")
    await server.start(ann, bob, cy)
    await ann.slash("bet", amount="all-in")
    await bob.slash("bet", amount="40")
    await server.wait(32)
    await shoot("nudge", cy, server.public[-1])
    for seconds in (15, 5, 46, 5):
        await server.wait(seconds)
    await shoot("short", bob, bob.dm)
    await shoot("table", ann, server.table)
    await server.wait(46)
    await shoot("sitting-out", ann, ann.dm)
    await shoot("rebuy", bob, await bob.slash("balance"))
    await ann.slash("table leave")
    await shoot("left", ann, ann.dm)


# By game: the moves that bring a hand to its middle, and those that end it. Ann is 0.
PLAYS = {
    "sealed-poker": ([(1, "all-in")], [(0, "all-in")]),
    "smallest-number": ([(1, "1"), (2, "1")], [(0, "3")]),
    "blinds": ([(0, "min-raise"), (1, "raise")], [(0, "call")]),
    "clairvoyant": ([(0, "bet"), (1, "call")], [(0, "bet"), (1, "call")]),
    "castles": ([(1, "even")], [(0, "0 5 5 5 5")]),
    "clock": ([(0, "ready"), (1, "20")], []),
    "cave": ([(1, "home"), (0, "deeper")], [(0, "home")]),
    "duel": ([(1, "all-in")], [(0, "all-in")]),
    "split-or-steal": (
        [(0, "split"), (1, "split"), (2, "steal")],
        [(0, "steal"), (1, "split"), (2, "split")],
    ),
    "two-thirds": ([(1, "0"), (2, "60")], [(0, "30")]),
    "unique-bid": ([(1, "1"), (2, "1")], [(0, "3")]),
}


async def games(server, shoot):
    for game in GAMES:
        people = server.people(*["Ann", "Bob", "Cy"][: GAMES[game].seat_range[0]])
        ann, typed = (
            people[0],
            ("pick", "number") if people[2:] or game == "castles" else ("bet", "amount"),
        )
        await server.start(*people, game=game, seats=len(people))
        await shoot(f"{game}-rules", ann, await ann.press("Rules"))
        for stage, moves in zip(("hand", "reveal"), PLAYS[game], strict=True):
            for who, move in moves:
                await people[who].slash(typed[0], **{typed[1]: move})
            await server.wait(0 if moves else 9)
            await shoot(f"{game}-{stage}", ann, ann.screen if stage == "hand" else server.table)
        await server.wait(2)  # A drum roll has no buttons.
        await ann.host()


async def five(server, shoot):
    """A table of five in the room: a turn, its menus, and a betrayal."""
    ann, bob, *_ = people = server.people("Ann", "Bob", "Cy", "Dee", "Eve")
    await server.start(*people, game="Thirteen cards", where="here")
    await shoot("first-turn", ann, None)
    for person, bet in zip(people, ["All-in 100", "70", "40", "20", "Ante 10"], strict=True):
        await person.press(bet)
    await bob.press("40")
    await shoot("turn", ann, None)
    await shoot("menu", ann, await ann.press("Menu"))
    await shoot("host", ann, await ann.press("Host"))
    await shoot("remove", ann, await ann.host("Remove a player"))
    await server.moderator().host("End and refund")
    await server.start(*people, game="split-or-steal", where="here")
    for person in people:
        await person.press("Promise to split")
    for person in people:
        await person.press("💰 Steal" if person is bob else "🤝 Split")
    await shoot("betrayal", ann, server.table)


async def refusals(server, shoot):
    ann, bob = server.people("Ann", "Bob")
    await shoot("no-table", ann, await ann.slash("bet", amount="40"))
    await shoot("option", ann, await ann.slash("play", game="duel", options="stack=5000"))
    await ann.slash("play", game="duel")
    await bob.press("Join")
    await shoot("not-host", bob, await bob.press("Start"))
    await ann.press("Start")
    await shoot("move", ann, await ann.slash("bet", amount="lots"))
    await shoot("time", ann, await ann.slash("night start", when="8:30"))


async def refused_post(server, shoot):
    mod = server.moderator()
    server.env.inject_error("POST", "/channels/*", status=403, code=50013, times=None)
    await mod.slash("round", game="two-thirds")
    await server.wait(1)
    await shoot("log", mod, await mod.slash("admin log"))


async def leaving(server, shoot):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob)
    await bob.press("Leave", bob.dm)
    await shoot("own", bob, bob.dm)
    await shoot("table", ann, server.table)
    cy, dee = server.people("Cy", "Dee")
    await server.start(cy, dee, where="here")
    await server.wait(1)
    await dee.press("Leave", (await dee.press("Menu")).response.message)
    await server.wait(1)
    await shoot("in-the-room", dee, None)
    await shoot("menu", dee, (await dee.press("Menu")).response.message)
    await shoot("asked-first", bob, (await bob.slash("play")).response.message)
    await shoot("typed", bob, (await bob.slash("table leave")).response.message)
    await server.wait(1)
    await shoot("gone", bob, bob.dm)


SCENES = [leaving, refused_post, newcomer, friends, absences, games, five, refusals]
