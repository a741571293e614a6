import csv
import io

from tests.chat.server import labels, private, text

DAY = 86_400


async def rows_in(result):
    (attached,) = result.response.message.attachments
    return list(csv.DictReader(io.StringIO((await attached.read()).decode("utf-8-sig"))))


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


async def test_pick_takes_a_buttons_label_in_the_readers_language(server):
    ann, eva, rui = map(server.speaker, ("Ann", "Eva", "Rui"), ("en-US", "es-ES", "pt-BR"))
    await ann.slash("round", game="castles")
    for person, label in ((ann, "By points"), (eva, "segun los puntos"), (rui, "Pelos pontos")):
        assert "1 3 4 5 7" in private(await person.slash("pick", number=label))
