"""`/stats`: what is kept for it, what a newcomer sees, and sharing it."""

import json

from bot.services.core.when import DAY
from tests.chat.commands.test_circuit import press_through
from tests.chat.commands.test_rivals import duel
from tests.chat.server import labels, private, text


async def bargain(server, people, *hands):
    """All promise to split. In each hand, those listed then steal."""
    for thieves in hands:
        for person in people:
            await person.slash("pick", number="split")
        for person in people:
            await person.slash("pick", number="steal" if person in thieves else "split")
        await server.wait(5)


async def ann_betrays_twice(server):
    people = ann, _, _ = server.people("Ann", "Bob", "Cy")
    await server.start(*people, game="split-or-steal", seats=3, hands=3)
    await bargain(server, people, [ann], [ann], [])
    return people


async def card(person):
    return private(await person.slash("stats"))


async def kept(server):
    def count(tx):
        sql = "SELECT (SELECT count(*) FROM awards), (SELECT count(*) FROM promises)"
        return tuple(tx.connection.exec_driver_sql(sql).one())

    return await server.env.bot.runner.read(count)


async def test_a_newcomer_sees_what_to_try_and_no_figures(server):
    (ann,) = server.people("Ann")
    shown = (await ann.slash("stats")).response.message
    assert labels(shown) == ["Play solo", "Today's puzzle", "Play with friends"]
    assert not any(map(str.isdigit, text(shown))) and not shown.attachments
    await ann.press("Play with friends", shown)
    assert "Start" in labels(server.table)
    assert labels((await ann.user.slash("stats")).response.message) == ["Play solo"]


async def test_awards_and_promises_are_kept_and_a_void_takes_them_back(server):
    ann, bob, _ = await ann_betrays_twice(server)
    assert "Silver tongue" in text(server.table)
    assert "Silver tongue" in await card(ann) and "kept: **1** of 3" in await card(ann)
    assert "kept: **3** of 3" in await card(bob) and "🏅" not in await card(bob)
    mod = server.moderator()
    for hand in (1, 2):
        await mod.slash("admin void", what=f"table 1 hand {hand}", reason="Collusion")
    assert "🏅" not in await card(ann) and "kept: **1** of 1" in await card(ann)


async def test_a_nights_warm_up_and_its_void_round_leave_nothing(server):
    people = ann, *others = server.people("Ann", "Bob", "Cy")
    await ann.slash("night start", games="split-or-steal", hands=2)
    await server.wait(1)
    for person in others:
        await person.press("Join")
    await ann.press("Start")
    await server.wait(10)
    await bargain(server, people, [ann], [ann], [ann])
    assert "kept: **0** of 2" in await card(ann) and "Silver tongue" in await card(ann)
    await server.moderator().slash("admin void", what="night 1 round 1", reason="Collusion")
    assert await kept(server) == (0, 0)


async def test_a_practice_table_leaves_nothing(server):
    people = ann, _, _ = server.people("Ann", "Bob", "Cy")
    await server.start(*people, game="split-or-steal", seats=3, hands=2, bots="honest")
    await bargain(server, people, [ann], [ann])
    assert "Silver tongue" in text(server.table) and "(practice)" in text(await ann.hands())
    assert await kept(server) == (0, 0)


async def test_the_export_has_them_and_erasing_removes_them_for_good(server):
    ann, bob, _ = await ann_betrays_twice(server)
    await ann.slash("privacy")
    (file,) = (await ann.press("Export my data", ann.ephemerals[-1])).response.attachments
    exported = server.env.backend.cdn.get(file.url).decode()
    assert '"Silver tongue"' in exported and exported.count('"is_kept"') == 3
    await ann.erase()
    assert await kept(server) == (0, 6) and "rival: Cy" in await card(bob)
    await server.moderator().slash("admin void", what="table 1 hand 3", reason="Collusion")
    assert await kept(server) == (0, 4)


async def test_the_closest_rival_trades_wins_and_is_not_shown_to_others(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    for pair in ((ann, bob), (bob, ann), (ann, cy), (ann, cy), (ann, cy)):
        await duel(server, *pair)
    assert "Closest rival: Bob · **1–1**" in await card(ann)
    theirs = (await cy.slash("stats", member=ann.member)).response.message
    assert "Bob" not in text(theirs) + theirs.attachments[0].description and not labels(theirs)
    await server.moderator().slash("admin bar", member=bob.member, reason="Collusion")
    assert "Closest rival: Cy · **3–0**" in await card(ann)


async def test_share_posts_the_card_in_the_servers_language_unless_barred(server):
    ann, bob = server.speaker("Ann", "es-ES"), server.people("Bob")[0]
    await server.start(bob, ann, seats=2, hands=1)
    await ann.slash("bet", amount="40")
    await bob.slash("bet", amount="20")
    own = (await ann.slash("stats")).response.message
    await ann.press("Compartir", own)
    shared = server.table
    assert "**+20** in 1 hand" in text(shared) and not labels(shared)
    assert "+20, chips in 1 hand" in shared.attachments[0].description
    await server.moderator().slash("admin bar", member=ann.member, reason="Spam")
    assert (await ann.press("Compartir", own)).response.ephemeral
    assert server.table.id == shared.id


async def test_hands_has_a_fair_deal_for_each_closed_table_and_a_way_back(server):
    ann, bob = server.people("Ann", "Bob")
    await duel(server, ann, bob)
    await duel(server, bob, ann)
    await server.start(ann, hands=2)
    await ann.slash("bet", amount="20")
    page = await ann.hands()
    assert labels(page) == ["Fair deal · Table 2", "Fair deal · Table 1", "Back"]
    (file,) = (await ann.press("Fair deal · Table 1", page)).response.attachments
    assert json.loads(server.env.backend.cdn.get(file.url))["table"] == "1"
    await ann.press("Back", page)
    (again,) = [each for each in ann.ephemerals if each.id == page.id]
    assert "Share" in labels(again) and len(again.attachments) == 1


async def test_a_puzzle_shows_at_once_and_a_lapsed_streak_leaves_its_record(server):
    (ann,) = server.people("Ann")
    await server.fix_puzzle("number")
    await ann.slash("daily", entry="3")
    shown = (await ann.slash("stats")).response.message
    assert "A streak of **1 day**" in text(shown) and "Played: 1 puzzle" in text(shown)
    assert labels(shown) == ["Share", "Play solo", "Play with friends"]
    await server.skip(DAY)
    await ann.slash("daily", entry="3")
    await server.skip(2 * DAY)
    assert "Best streak: 2 days" in await card(ann) and "A streak" not in await card(ann)


async def test_stars_from_the_circuit_show(server):
    (ann,) = server.people("Ann")
    await ann.press("Play solo", (await ann.slash("stats")).response.message)
    await press_through(ann, ["20", *["All-in 70"] * 11])
    shown = (await ann.slash("stats")).response.message
    assert "**3** stars on the circuit" in text(shown) and "Play solo" not in labels(shown)
    assert "★ 3, on the circuit" in shown.attachments[0].description
