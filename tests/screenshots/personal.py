"""Scenes of what one person sees alone: chips, the coach, privacy and moderation."""

from engine.games import GAMES
from tests.chat.commands.test_nights import night_won_by
from tests.chat.commands.test_profile import bargain
from tests.chat.commands.test_rivals import duel


async def chips(server, shoot):
    (ann,) = server.people("Ann")
    await server.start(ann, hands=12)
    for _ in range(12):
        await ann.slash("bet", amount="70")
        await server.wait(4.5)
    for command in ("balance", "daily", "stats", "leaderboard", "settings", "rules"):
        await shoot(command, ann, await ann.slash(command))
    await shoot("hands", ann, await ann.hands())
    await shoot("receipt", ann, await ann.fair_deal())


async def profile(server, shoot):
    people = ann, bob, _ = server.people("Ann", "Bob", "Cy")
    await shoot("new", ann, await ann.slash("stats"))
    await server.start(*people, game="split-or-steal", seats=3, hands=3)
    await bargain(server, people, [ann], [ann], [])
    for pair in ((ann, bob), (bob, ann)):
        await duel(server, *pair)
    await night_won_by(server, ann, bob)
    await shoot("own", ann, own := await ann.slash("stats"))
    await ann.press("Share", own.response.message)
    await shoot("shared", bob, server.table)
    await shoot("hands", ann, await ann.hands())


async def coach(server, shoot):
    (ann,) = server.people("Ann")
    await shoot("lessons", ann, await ann.slash("learn"))
    await ann.press("Play solo", (await ann.slash("help")).response.message)
    await shoot("lesson", ann, ann.ephemerals[-1])
    for bet in ["40", "20", *["70"] * 10]:
        await ann.slash("bet", amount=bet)
        await server.wait(4.5)
    await shoot("debrief", ann, ann.ephemerals[-1])
    await shoot("review", ann, await ann.slash("review"))


async def strategy(server, shoot):
    (ann,) = server.people("Ann")
    for game in GAMES:
        await shoot(game, ann, await ann.slash("strategy", game=game))


async def privacy(server, shoot):
    (ann,) = server.people("Ann")
    await ann.slash("daily")
    await shoot("policy", ann, await ann.slash("privacy"))
    await shoot("export", ann, await ann.press("Export my data", ann.ephemerals[-1]))
    await ann.press("Erase my data", ann.ephemerals[-2])
    await shoot("confirm", ann, ann.ephemerals[-2])
    await ann.press("Erase it", ann.ephemerals[-2])
    await shoot("erased", ann, ann.ephemerals[-2])


async def admin(server, shoot):
    mod, (ann,) = server.moderator(), server.people("Ann")
    await shoot("settings", mod, await mod.slash("admin settings", timezone="london", daily="50"))
    await mod.slash("admin gates", account_days=7)
    await mod.slash("admin channels", allow=server.channel)
    await mod.slash("admin grant", member=ann.member, amount="500", reason="Quiz prize")
    await shoot("bar", mod, await mod.slash("admin bar", member=ann.member, reason="Spam"))
    await shoot("log", mod, await mod.slash("admin log"))
    await shoot("export", mod, await mod.slash("admin export"))


SCENES = [profile, chips, coach, strategy, privacy, admin]
