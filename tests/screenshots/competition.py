"""Scenes of a competition: the showdown and its league, a crowd's round, and a knockout."""

import random

import discord

from tests.chat.commands.test_following import begin, pairs
from tests.chat.server import Person, labels

DAY = 86_400
NAMES = [
    "Ann",
    "Bob",
    "Cy",
    "Dee",
    "Eve",
    "Fay",
    "Gus",
    "Hal",
    "Ida",
    "Jonathan Featherstone",
    "Kit",
]


async def showdown(server, shoot):
    mod, people, choices = server.moderator(), server.people(*NAMES[:7]), random.Random(1)
    ann = people[0]

    async def play_a_day():
        for person in people[1:]:
            bets = sorted(choices.choices([10, 20, 40], k=5))
            await person.slash("daily", entry=" ".join(map(str, bets)) + " all-in" * 3)
        await server.skip(DAY)
        await server.wait(2)

    await server.fix_puzzle("showdown")
    await shoot("first", ann, await ann.slash("daily"))
    await ann.press("Improve it", ann.ephemerals[-1])
    await ann.press("20", ann.ephemerals[-1])
    await shoot("editor", ann, ann.ephemerals[-1])
    await shoot("form", ann, await ann.press("Type it", ann.ephemerals[-1]))
    await ann.press("Send", ann.ephemerals[-1])
    await shoot("entered", ann, ann.ephemerals[-1])
    await play_a_day()
    await shoot("result", ann, server.table)
    await shoot("mine", ann, await ann.press("My result"))
    await shoot("settings", mod, await mod.slash("admin settings", daily_channel=server.channel))
    await mod.slash("season start", length="custom", ends="2 days")
    await server.wait(1)
    await shoot("opening", ann, server.table)
    await play_a_day()
    await shoot("league", people[1], await people[1].slash("leaderboard"))
    await shoot("record", mod, await mod.slash("admin matches", member=people[1].member))
    await play_a_day()
    await shoot("champion", ann, server.table)


async def daily_alone(server, shoot):
    (ann,) = server.people("Ann")
    await server.fix_puzzle("castles")
    await shoot("first", ann, await ann.slash("daily"))
    await ann.press("Remind me", ann.ephemerals[-1])
    await ann.press("Send as it is", ann.ephemerals[-1])
    await ann.press("Try again", ann.ephemerals[-1])
    await shoot("editor", ann, ann.ephemerals[-1])
    await shoot("tried", ann, await ann.slash("daily", entry="even"))
    await server.wait(1)
    await shoot("card", ann, server.table)
    await shoot("shared", ann, await ann.press("Share", ann.ephemerals[-1]))
    await server.skip(DAY + 19 * 3_600)
    await server.wait(2)
    await shoot("result", ann, server.table)
    await shoot("settings", ann, await ann.slash("settings"))


async def crowd(server, shoot):
    people, choices = server.people(*NAMES, *(f"Student {n}" for n in range(50))), random.Random(1)
    ann = people[0]
    await ann.slash("round", game="two-thirds")
    for person in people:
        await person.slash(
            "pick",
            number=str(choices.choice([0, 22, 33, 33, 50, 67]) + choices.choice([0, 0, 1, 3, 8])),
        )
    await server.wait(4)
    await shoot("open", ann, server.table)
    await ann.press("Reveal now")
    await server.wait(2)
    await shoot("reveal", ann, server.table)
    await shoot("mine", ann, await ann.press("How close was I?"))
    await ann.press("Again")
    for person in people[:50]:
        await person.slash("pick", number=str(choices.choice([0, 10, 15, 15, 22, 33])))
    await server.wait(4)
    await ann.press("Reveal now")
    await server.wait(2)
    await shoot("again", ann, server.table)
    mod = server.moderator()
    await mod.slash("admin disqualify", member=ann.member, reason="A ring", season="round 2")
    await server.wait(2)
    await shoot("corrected", ann, server.table)
    await shoot("record", mod, await mod.slash("admin matches", member=ann.member))


async def knockout(server, shoot):
    powers = server.guild.create_role("Mods", permissions=discord.Permissions(manage_roles=True))
    people = [Person(server, name, [powers]) for name in NAMES]
    ann, role = people[0], server.guild.create_role("Game night", mentionable=True)
    await ann.slash("night start", format="knockout", repeat="weekly", role=role, hands=1)
    await server.wait(1)
    board = server.table
    for person in people[1:]:
        await person.press("Join", board)
    await server.wait(1)
    await shoot("sign-up", ann, server.table)
    await ann.press("Start", board)
    await server.wait(10)
    await shoot("draw", ann, next(each for each in server.public if each.id == board.id))
    for number in range(4):
        for _ in range(2):
            for nth, person in enumerate(people):
                await person.slash("bet", amount=str(10 * max(nth, 1)))
            await server.wait(3)
        if number == 1:
            await shoot("through", people[-1], people[-1].dm)
            await shoot("round-post", ann, server.table)
        await server.wait(12)
    await shoot(
        "champion",
        ann,
        next(each for each in server.public if each.embeds and "is over" in each.embeds[0].title),
    )


async def following(server, shoot):
    """One match ends early, and its players follow the other."""
    people = server.people(*NAMES[:4])
    await begin(server, people, format="knockout", games="cave, Thirteen cards", hands=2)
    done, playing = await pairs(server, people)
    for pair, hands in ((done, 3), (playing, 1)):
        for _ in range(hands):
            for person in pair:
                if "Go home" in labels(person.dm):  # A hand can end at its deal.
                    await person.press("Go home", person.dm)
            await server.wait(3)
    await server.wait(10)
    await shoot("reveal", done[0], done[0].dm)
    for person in playing:
        await person.press("Go deeper", person.dm)
    await server.wait(10)
    await shoot("so-far", done[0], done[0].dm)
    (board,) = [each for each in server.public if _has_a_host_menu(each)]
    await shoot("scoreboard", done[0], board)


def _has_a_host_menu(message):
    ids = (button.custom_id or "" for row in message.components for button in row.children)
    return any(each.startswith("night-host:") for each in ids)


SCENES = [daily_alone, showdown, crowd, knockout, following]
