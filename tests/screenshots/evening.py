"""Four friends' evening: a table and a whole night, in the room and by DM, and the week after."""

import random

from tests.chat.server import text

NAMES = "Ann", "Bob", "Cy", "Dee"


async def room(server, shoot):
    ann, bob, cy, dee = people = server.people(*NAMES)
    await ann.slash("play", game="Thirteen cards", where="here", hands=4)
    await bob.press("Join")
    await shoot("lobby", ann, None)
    for person in (cy, dee):
        await person.press("Join")
    await ann.press("Start")
    await shoot("first-hand", ann, None)
    for number in range(4):
        for person, bet in zip(
            people, ["70", "All-in 100", "40", "20"][number:] + ["70"] * 3, strict=False
        ):
            if person is dee:
                await cy.member.send(server.channel, "Come on, Dee!")
            await person.press(bet)
        await shoot(f"reveal-{number + 1}", ann, server.table)
        await server.wait(4.5)
        if number == 1:
            await shoot("next-hand", ann, None)
    await shoot("fair-deal", ann, await ann.press("Fair deal"))
    await shoot("review", ann, await ann.press("Review"))


async def rivals(server, shoot):
    ann, bob = server.people(*NAMES[:2])
    await ann.slash("challenge", member=bob.member, game="duel")
    await shoot("challenge", bob, server.table)
    await bob.press("Accept")
    await shoot("bullets", ann, ann.dm)
    for person in (ann, bob):
        await person.press("All-in 100", person.dm)
    await shoot("odds", ann, ann.dm)
    await server.wait(2)
    await shoot("shot", ann, ann.dm)
    await ann.host()
    await server.wait(13)  # The last call, and perhaps a drum roll.
    await ann.press("Play again", ann.dm)
    await server.wait(1)
    await shoot("play-again", bob, bob.dms[-1])
    await server.start(ann, bob, game="One street", options="chance=1/100")
    await ann.slash("bet", amount="bet")
    await bob.slash("bet", amount="fold")
    await shoot("hidden-bluff", ann, ann.screen)
    await ann.press("Show my bluff", ann.screen)
    await shoot("shown-bluff", bob, server.table)
    await shoot("stats", ann, await ann.slash("stats", member=bob.member))
    await shoot("settings", ann, await ann.slash("settings"))
    await shoot("strategy", ann, await ann.slash("strategy", game="Thirteen cards"))
    await shoot("strategy-hand", ann, await ann.slash("strategy", game="Thirteen cards", hand="Q"))


async def whole_night(server, shoot):
    """The default programme in the room, and then a week later by DM."""
    ann, *guests = people = server.people(*NAMES)
    choices = random.Random(0)
    for where, length in (("here", "30 minutes"), ("dm", "12 minutes")):
        await ann.slash("night start", where=where, length=length)
        await server.wait(0.5)
        board, seen = server.table, set()
        for person in guests:
            await person.press("Join", board)
        await shoot(f"{where}-sign-up", ann, server.table)
        await ann.press("Start", board)
        await server.wait(9)
        while "is over" not in (server.table.embeds[0].title):
            for person in people:
                own = _own(person, where)
                is_awaited = where == "here" and f"⏳{person.user.global_name}" in text(
                    server.table
                )
                pressed = server.table if is_awaited and not _moves(own) else own
                if (moves := _moves(pressed)) and "✅ You" not in text(own):
                    await person.press(choices.choice(moves), pressed)
            own = _own(ann, where)
            for words in ("Hand 1 of", "Hand 4 of", "so far", "is over"):
                stage = f"{own.embeds[0].title[:7]} {words}".lower().replace(" ", "-")
                if words in text(own) and stage not in seen:
                    seen.add(stage)
                    await shoot(f"{where}-{stage}", ann, None if where == "here" else own)
            await server.wait(1.3)
        await shoot(f"{where}-podium", ann, server.table)
    await shoot("history", ann, await ann.slash("leaderboard", tab="nights"))


def _own(person, where):
    return person.dm if where == "dm" else [each for each in person.ephemerals if each.embeds][-1]


def _moves(message):
    buttons = [
        button for row in message.components for button in row.children if not button.disabled
    ]
    return [each.label for each in buttons if (each.custom_id or "").startswith("move:")]


SCENES = [room, rivals, whole_night]
