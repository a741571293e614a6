import re

from tests.chat.server import labels, private, simulated_server, text

DAY = 86_400


async def press(person, *names):
    for label in names:
        answer = await person.press(label, person.ephemerals[-1])
    return answer


def seen(person):
    return text(person.ephemerals[-1])


async def test_one_person_has_a_whole_game_and_a_result(server):
    (ann,) = server.people("Ann")
    await server.fix_puzzle("showdown")
    first = private(await ann.slash("daily"))
    assert "**100** chips are yours" in first and "Your rough start" in first
    await press(ann, "Improve it", *["20"] * 8)
    await server.wait(1)
    assert "3 scored tries left" in seen(ann) and server.public == []
    await press(ann, "Send")
    assert "`7–A`\u00a0**20**" in seen(ann) and "2 scored tries left" in seen(ann)
    await ann.fill(await press(ann, "Try again", "Type it"), entry="ante " * 8)
    assert "it takes 8" in private(await ann.slash("daily", entry="40 40"))
    await ann.slash("daily")
    await press(ann, "Back to my best")
    assert "`7–A`\u00a0**20**" in seen(ann) and "1 scored try left" in seen(ann)
    await server.wait(1)
    assert "1 has played today\nAnn" in text(server.table)
    await server.skip(DAY)
    await server.wait(1)
    (card,) = server.public
    assert re.search(r"\*\*Ann\*\* beat \*\*[\d.]+%\*\* of the house", text(card))
    assert "has closed" in private(await press(ann, "Try again"))
    assert "Your streak: 1 day" in private(await ann.press("Today's puzzle"))


async def test_a_plan_with_a_wrong_total_is_mended_in_the_editor_and_costs_no_try(server):
    (ann,) = server.people("Ann")
    await server.fix_puzzle("castles")
    await ann.slash("daily")
    await press(ann, "Improve it")
    castles = seen(ann).count("→")
    await ann.fill(await press(ann, "Type it"), entry="1 " * castles)
    assert "left to place" in seen(ann) and "3 scored tries left" in seen(ann)
    await press(ann, "Start again", "Send")
    assert "of the house" in seen(ann) and "2 scored tries left" in seen(ann)


async def test_the_shared_line_is_in_the_servers_language_and_has_only_scores(config):
    async with simulated_server(config) as server:
        mod, ana = server.moderator(), server.speaker("Ana", "es-ES")
        await mod.slash("admin settings", puzzle="number")
        for pick in ("7777", "8.888"):
            await ana.slash("daily", entry=pick)
        message = ana.ephemerals[-1]
        shared = (await ana.press(labels(message)[1], message)).response
        assert not shared.ephemeral
        line = r"\*\*Ana\*\*\nNashville · 1 Jan · Smallest number [\d.]+ → [\d.]+"
        assert re.fullmatch(line, shared.message.content)


async def test_whoever_cannot_play_gets_their_chips_and_the_reason(server):
    mod, (ann, bob) = server.moderator(), server.people("Ann", "Bob")
    await bob.slash("balance")
    by_dm = text((await bob.user.slash("daily")).response)
    assert "100 chips added" in by_dm and "belongs to a server" in by_dm
    await mod.slash("admin gates", member_days=3_000)
    gated = private(await ann.slash("daily"))
    assert "100 chips added" in gated and "must have been a member" in gated
    await mod.slash("admin gates", member_days=0)
    await mod.slash("admin settings", daily="0")
    without_chips = private(await mod.slash("daily"))
    assert "Your rough start" in without_chips and "chips are yours" not in without_chips


async def test_the_card_goes_to_the_daily_channel_and_the_reminder_to_who_asked(server):
    mod, (ann, bob, cy) = server.moderator(), server.people("Ann", "Bob", "Cy")
    channel = server.guild.create_text_channel("daily")
    await mod.slash("admin settings", daily_channel=channel, puzzle="castles")
    for person in (ann, bob, cy):
        await person.slash("daily")
        await press(person, "Send as it is")
    await ann.slash("settings", dms=False)
    await press(ann, "Remind me")
    await server.wait(16)
    (card,) = channel.history()
    assert "3 have played today\nAnn, Bob" in text(card)
    await server.skip(DAY)
    await server.wait(1)
    await server.skip(19 * 3_600)
    await server.wait(1)
    (card,) = channel.history()
    assert "The winning entr" in text(card) and server.public == []
    assert ("Keep your streak" in text(ann.dm), len(ann.dms), bob.dms) == (True, 1, [])
    assert "reminder is **off**" in text((await ann.press("Stop reminders", ann.dm)).response)
