from tests.chat.server import private, text


async def test_a_review_is_private_and_never_scolds_a_tie(server):
    ann, eve = server.people("Ann", "Eve")
    await server.start(ann, game="smallest-number", hands=2)
    for _ in range(2):
        await ann.slash("pick", number="7")
        await server.wait(4.5)
    review = await ann.press("Review")
    assert "A sound move" in private(review)
    assert "1 (50%), 2 (25%)" in private(review)
    await ann.press("Earlier hand", review.response.message)
    assert "Hand 1: " in private(review)
    assert "no finished hand" in private(await eve.press("Review"))
    (chart,) = (await ann.hands()).attachments
    assert chart.description


async def test_strategy_has_a_chart_with_alt_text_and_buttons_for_the_others(server):
    (ann,) = server.people("Ann")
    shown = await ann.slash("strategy", game="clairvoyant", options="chance=1/3 redraw=false")
    (first,) = shown.response.attachments
    assert (shown.response.ephemeral, len(shown.response.embeds[0].description.splitlines())) == (
        True,
        3,
    )
    other = shown.response.message.components[0].children[1].label
    await ann.press(other, shown.response.message)
    (second,) = shown.response.attachments
    assert first.description != second.description
    assert "1/3 of cards win · no fresh cards" in private(shown)


async def test_ten_blind_all_ins_cost_nothing_against_nash_and_much_against_anyone_else(server):
    (ann,) = server.people("Ann")
    await server.start(ann, seats=2, hands=10)
    for _ in range(10):
        await ann.slash("bet", amount="100")
        await server.wait(4.5)
    review = private(await ann.slash("review"))
    for said in (
        "Against perfect play: **0**.",
        "Against these rivals: **0**. They were all bots",
        "You go all-in with every hand: 10 of 10",
        "about **20 chips** a hand",
    ):
        assert said in review


async def test_robbing_timid_friends_is_credited_to_the_read(server):
    ann, *friends = server.people("Ann", "Bob", "Cy")
    await server.start(ann, *friends, seats=3, hands=8)
    for _ in range(8):
        await ann.slash("bet", amount="100")
        for friend in friends:
            await friend.slash("bet", amount="10")
        await server.wait(4.5)
    review = private(await ann.slash("review"))
    assert "Against these rivals: **+160**" in review and "Luck: **0**" in review


async def test_a_drop_is_reviewed_at_its_price(server):
    (ann,) = server.people("Ann")
    await server.start(ann, game="clock", hands=1, bots="maniac")
    await ann.slash("bet", amount="30")
    await server.wait(15)
    review = private(await ann.slash("review"))
    assert "You dropped at 30 with 0." in review and "as you met it" in review


async def test_strategy_gives_the_move_for_a_typed_hand(server):
    (ann,) = server.people("Ann")
    table = private(await ann.slash("strategy", game="duel"))
    assert "**6 bullets to 10 bullets** → go all-in" in table
    assert "go all-in" in private(await ann.slash("strategy", game="duel", hand="7 bullets"))
    assert "**Drop at " in private(await ann.slash("strategy", game="clock", hand="0.0675"))
    assert "`0 bullets` to" in private(await ann.slash("strategy", game="duel", hand="Q"))


async def test_a_practice_table_says_so(server):
    (ann,) = server.people("Ann")
    assert "does not play Sealed poker. Choose from: Hoot" in private(
        await ann.slash("play", game="sealed-poker", bots="eager")
    )
    await server.start(ann, bots="maniac, rock")
    assert "Practice table" in text(server.table)
    assert "🤖 Pebble 2" in text(server.table)
