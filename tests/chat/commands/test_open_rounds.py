import csv
import io

from tests.chat.server import labels, private, text

DAY = 86_400


async def rows_in(result):
    (attached,) = result.response.message.attachments
    return list(csv.DictReader(io.StringIO((await attached.read()).decode("utf-8-sig"))))


async def test_a_showdown_is_entered_by_one_press_by_cards_or_by_typing(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await ann.slash("showdown")
    await ann.press("Bold", ann.ephemerals[-1])
    assert "`7–10`\u00a0**10**" in text(ann.ephemerals[-1])
    await bob.slash("showdown")
    await bob.press("Card by card", bob.ephemerals[-1])
    for _ in range(8):
        await bob.press("20", bob.ephemerals[-1])
    assert "`7–A`\u00a0**20**" in text(bob.ephemerals[-1]) and "Bold" in labels(bob.ephemerals[-1])
    await cy.slash("showdown")
    await cy.fill(await cy.press("Type bets", cy.ephemerals[-1]), bets="ante " * 8)
    assert "it takes 8" in private(await cy.slash("showdown", bets="40 40"))
    assert "`7–A`\u00a0**10**" in private(await cy.slash("showdown"))
    assert server.public == []
    await server.skip(DAY)
    await server.wait(1)
    (result,) = server.public
    assert "Cy · **0**" in text(result) and "`7–A`\u00a0**10**" not in text(result)
    assert "You lost to 2" in private(await cy.press("My result"))
    assert "Cy · 0 · 1 day · you" in private(await cy.press("Season")).replace("*", "")
    await cy.press("Enter today's")
    await cy.press("As last time", cy.ephemerals[-1])
    assert "✅" in text(cy.ephemerals[-1])
    assert "has closed" in private(await ann.press("Sly", ann.ephemerals[0]))


async def test_one_card_a_day_has_both_results_and_both_buttons(server):
    mod, people = server.moderator(), server.people("Ann", "Bob", "Cy")
    daily = server.guild.create_text_channel("daily")
    await mod.slash("admin settings", daily_channel=daily)
    await mod.slash("admin channels", allow=server.channel)
    for person, style, number in zip(people, ("bold", "sly", "steady"), "112", strict=True):
        await person.slash("showdown", bets=style)
        await person.slash("number", number=number)
    await server.skip(DAY)
    await server.wait(1)
    (card,) = daily.history()
    assert "The winning entr" in text(card) and "**Cy** won 20 chips" in text(card)
    assert server.public == []
    await server.skip(DAY)
    await server.wait(1)
    assert len(daily.history()) == 1
    answer = await people[0].fill(await people[0].press("Today's number", card), number="5")
    assert "secret pick is **5**" in private(answer)
    assert "**Off**" in private(await mod.slash("admin settings", daily_card=False))


async def test_a_round_for_the_channel_is_revealed_by_its_host(server):
    host, *others = people = server.people("Ann", "=1+1", "Cy", "Dee")
    assert "needs a table" in private(await host.slash("round", game="duel"))
    await host.slash("round", game="two-thirds", minutes=5)
    await server.wait(1)
    assert labels(server.table) == ["Enter", "Reveal now"]
    assert "is open here" in private(await others[0].slash("round", game="two-thirds"))
    for person, pick in zip(people, ("0", "30", "99"), strict=False):
        await person.fill(await person.press("Enter"), number=pick)
    assert "**60**" in private(await people[2].slash("pick", number="60"))
    assert "0 to 100" in private(await people[2].slash("pick", number="101"))
    await server.wait(4)
    assert (
        "**3 entrants**" in text(server.table) and "60" not in text(server.table).split("Closes")[0]
    )
    assert "host" in private(await others[0].press("Reveal now"))
    late = await people[3].press("Enter")
    await host.press("Reveal now")
    assert "has closed" in private(await people[3].fill(late, number="20"))
    await server.wait(1)
    (reveal,) = server.public
    assert "=1+1** won with **30**" in text(reveal) and "a target of 20" in text(reveal)
    assert reveal.attachments[0].description.startswith("Histogram")
    assert "3rd of 3" in private(await people[2].press("How close was I?"))
    assert "host" in private(await others[0].press("Download data"))
    rows = await rows_in(await host.press("Download data"))
    assert [(row["name"], row["pick"]) for row in rows] == [
        ("Ann", "0"),
        ("'=1+1", "30"),
        ("Cy", "60"),
    ]


async def test_a_round_closes_by_its_timer_across_a_restart(server):
    people = server.people("Ann", "Bob", "Cy")
    await people[0].slash("round", game="unique-bid", minutes=1)
    for person, pick in zip(people, "113", strict=True):
        await person.slash("pick", number=pick)
    await server.skip(61)
    await server.wait(1)
    assert ["**Cy** won with **3**" in text(each) for each in server.public] == [True]
    assert "not at a table" in private(await people[0].slash("pick", number="1"))


async def play(server, people, picks):
    for person, pick in zip(people, picks.split(), strict=True):
        await person.slash("pick", number=pick)
    await server.wait(1)
    await people[0].press("Reveal now", server.public[-1])
    await server.wait(1)
    return server.public[-1]


async def test_again_repeats_a_round_and_shows_how_the_crowd_moved(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    assert "free" in private(await ann.slash("round", game="two-thirds", options="stake=5"))
    await ann.slash("round", game="two-thirds", minutes=7)
    first = await play(server, [ann, bob, cy], "50 30 10")
    assert "crowd moved" not in text(first)
    await bob.press("Again", first)
    assert "is open here" in private(await cy.press("Again", first))
    second = await play(server, [bob, ann, cy], "20 15 10")
    assert "Average: 30 → **15**" in text(second)
    assert "Lower: 2 · higher: 0 · the same: 1" in text(second)
    row, *_ = await rows_in(await bob.press("Download data", second))
    assert (row["player"], row["repeats"], row["score"]) == (f"'{cy.user.id}", "1", "100.0")
    assert row["entered_at"] <= row["closed_at"] and row["entered_at"].endswith("+00:00")


async def test_a_moderator_disqualifies_from_a_round_and_then_voids_it(server):
    mod, people = server.moderator(), server.people("Ann", "Bob", "Cy")
    await people[0].slash("round", game="smallest-number")
    assert "**Ann** won" in text(await play(server, people, "1 2 3"))
    cheat = people[0].member
    assert "`round 1`" in private(await mod.slash("admin matches", member=cheat))
    for command, option in (("admin void", "what"), ("admin disqualify", "season")):
        offered = await mod.member.autocomplete(server.channel, command, option, "")
        assert "round 1" in [each["value"] for each in offered]
    await mod.slash("admin disqualify", member=cheat, reason="A ring", season="round 1")
    await server.wait(2)
    (reveal,) = server.public
    assert "**Bob** won" in text(reveal) and "Corrected" in text(reveal)
    assert "disqualified you from round 1" in text(people[0].dm)
    assert "does not count" in private(await people[0].press("How close was I?", reveal))
    await mod.slash("admin void", what="round 1", reason="All in on it")
    await server.wait(2)
    (reveal,) = server.public
    assert "voided this round" in text(reveal) and "won" not in text(reveal)


async def test_a_round_of_lists_keeps_its_options_when_it_is_repeated(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await ann.slash("round", game="castles", options="troops=40 worth=1,2,4")
    await server.wait(1)
    assert "not a move here" in private(await cy.slash("pick", number="1 2 3"))
    assert "`0 0 40`" in private(await ann.slash("pick", number="0/0/40"))
    await bob.fill(await bob.press("Enter"), number="10, 10, 20")
    assert "`40 0 0`" in private(await cy.slash("pick", number="40 0 0"))
    await ann.press("Reveal now")
    await server.wait(1)
    assert "Ann · **100**" in text(server.table) and "`0 0 40`" in text(server.table)
    assert "You lost to 2" in private(await cy.press("My result"))
    assert len(await rows_in(await ann.press("Download data"))) == 3
    await ann.press("Again")
    await server.wait(1)
    assert "**40 troops**, in secret, among castles worth 1, 2 and 4" in text(server.public[-1])
    await play(server, [ann, bob], "0,10,30 0,20,20")
    assert "Average now: `0 15 25`" in text(server.public[-1])
