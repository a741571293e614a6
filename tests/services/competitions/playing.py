"""Plays whole days and nights with a chosen result, through the real services."""

from bot.services.admin import disqualifying, moderation, voiding
from bot.services.admin.moderation import Target
from bot.services.competitions import (
    archive,
    night_actions,
    night_hosting,
    night_orders,
    season_actions,
)
from bot.services.competitions.night_hosting import Plan
from bot.services.competitions.season_actions import Wishes
from bot.services.nights import nights
from bot.services.play import tables
from bot.services.play.tables import Phase
from tests.club import CHANNEL, GUILD, person
from tests.dailies import enter_puzzle

HOUR, DAY = 3_600, 86_400


def mod(guild=GUILD, name="Mod"):
    return person(name, guild, is_moderator=True)


async def set_up(club, guild=GUILD, **wishes):
    return await club.do(season_actions.start, mod(guild), CHANNEL, Wishes(**wishes))


async def enter_day(club, order, guild=GUILD):
    """`order` has the best first. On every ladder, more bets of 40 beat fewer."""
    for nth, name in enumerate(order.split()):
        bets = "40 " * (8 - nth) + "10 " * nth
        await club.do(enter_puzzle, person(name, guild), CHANNEL, "showdown", bets)


async def day(club, order):
    await enter_day(club, order)
    await club.pass_time(DAY)


async def begin_night(club, names, guild=GUILD, rounds=1, **plan):
    """Hosted by a moderator who does not play."""
    plan = Plan(**{"games": ",".join(["sealed-poker"] * rounds), "hands": 1, "ranked": True} | plan)
    night = await club.do(night_hosting.host, mod(guild), CHANNEL, plan)
    await club.do(night_actions.drop_out, mod(guild), night)
    for name in names:
        await club.do(night_actions.join, person(name, guild), night)
    await club.do(night_orders.give_order, mod(guild), night, "start")
    await club.pass_time(8)
    return night


async def play_round(club, order):
    """At each table the first named takes the pot, and each later one loses more."""
    bets = {name: 10 * nth if nth else 100 for nth, name in enumerate(order.split())}
    for table in sorted({await club.read(tables.table_of, name) for name in bets} - {None}):
        here = [name for name in bets if name in await club.statuses(table)]
        while (await club.view(table)).phase != Phase.CLOSED:
            await club.move(table, **{name: bets[name] for name in here} | {here[0]: 100})
            await club.wait(1)
    await club.pass_time(0)
    await club.pass_time(12)


async def night(club, *orders, guild=GUILD, **plan):
    """A round for each order. Returns the night."""
    night_id = await begin_night(club, sorted(orders[0].split()), guild, len(orders), **plan)
    for order in orders:
        await play_round(club, order)
    return night_id


async def until_the_final(club):
    ((night_id,),) = await club.sql("SELECT max(final_id) FROM seasons")
    final = await club.read(nights.load, night_id)
    await club.pass_time(final.starts_at - club.runner.clock.now)
    return night_id


async def check_in(club, night_id, names):
    for name in names.split():
        await club.do(night_actions.join, person(name), night_id)
    await club.pass_time(90)


async def page(club, number=0, guild=GUILD):
    return await club.read(archive.season_page, await club.member("Mod", guild), number)


async def table(club, number=0, guild=GUILD):
    return {each.name: each.points for each in (await page(club, number, guild)).board.entries}


async def champions(club, number=1):
    """As the season's page has them. The archive, the export and the profile must agree."""
    named = [each.name for each in (await page(club, number)).title.champions]
    (listed,) = (
        t for t in (await club.read(archive.past, GUILD)).titles if t.season.number == number
    )
    rows = [row for row in await club.read(archive.export, GUILD) if row["season"] == number]
    assert [each.name for each in listed.champions] == named
    assert {row["name"] for row in rows if row["champion"]} == set(named)
    for row in rows:
        if row["player"]:
            won = await club.read(archive.won_by, await club.member(row["name"]))
            assert (number in [each.number for each in won]) == row["champion"]
    return named


async def strike(club, name, which=None, undo=False, by="Mod"):
    whom = mod(name=by), Target(name, name)
    entry = await club.do(disqualifying.disqualify, *whom, "a ring", which, undo)
    await club.pass_time(0)
    return entry


async def void(club, what, by="Mod"):
    await club.do(voiding.void, mod(name=by), what, "a fix")
    await club.pass_time(0)


async def bar(club, name, by="Mod"):
    await club.do(moderation.bar, mod(name=by), Target(name, name), "cheating")


async def posts(club, kind):
    return await club.sql(
        f"SELECT subject, revision FROM bulletins WHERE kind = '{kind}' ORDER BY id"
    )
