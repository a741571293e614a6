"""**Follow the play**, for someone who is waiting or knocked out."""

from bot.services.play import tables
from tests.chat.commands.test_nights import scoreboard
from tests.chat.server import hand_in, labels, text


async def begin(server, people, **options):
    await people[0].slash("night start", **options)
    await server.wait(0.5)
    for person in people[1:]:
        await person.press("Join", scoreboard(server))
    await people[0].press("Start", scoreboard(server))
    await server.wait(10)


def followed(server, message):
    """The message that its link leads to, as it is now."""
    buttons = (button for row in message.components for button in row.children)
    url = next(each.url for each in buttons if each.label == "Follow the play")
    return next(each for each in server.public if url.endswith(f"/{each.id}"))


def glimpse(message):
    fields = message.embeds[0].fields
    return "\n".join(f"{each.name}\n{each.value}" for each in fields if "👀" in each.name)


async def play_hand(server, winner, loser):
    await winner.press("All-in 100", winner.dm)
    await loser.press("20", loser.dm)
    await server.wait(2)


async def pairs(server, people):
    tables = {}
    for person in people:
        tables.setdefault(await table_of(server, person), []).append(person)
    return [tables[each] for each in sorted(tables.keys() - {None})]


async def table_of(server, person):
    return await server.env.bot.runner.read(tables.table_of, str(person.user.id))


async def test_a_knockout_is_followed_by_who_waits_and_then_by_who_is_out(server):
    people = server.people("Ann", "Bob", "Cy", "Dee")
    await begin(server, people, format="knockout", hands=2)
    (through, out), (strong, weak) = await pairs(server, people)
    for _ in range(3):
        await play_hand(server, through, out)
    waiting, board = through.dm.id, followed(server, through.dm).id

    for heading in ("Warm-up: not scored", "Hand 2 revealed"):
        await play_hand(server, strong, weak)
        await strong.press("70", strong.dm)
        await server.wait(10)
        for message in (through.dm, followed(server, through.dm)):
            assert strong.user.global_name in glimpse(message).splitlines()[0]
            assert heading in glimpse(message)
            assert "bet 20" in glimpse(message) and "70" not in glimpse(message)
        assert (through.dm.id, followed(server, through.dm).id) == (waiting, board)
    await play_hand(server, strong, weak)
    await server.wait(14)
    assert "You are out" in text(out.dm) and not glimpse(out.dm)

    await play_hand(server, through, strong)
    await server.wait(10)
    final = followed(server, out.dm)
    assert final.id == board and f"**{through.user.global_name}** wins" in glimpse(final)
    asked = await out.press("My hand", final)
    assert followed(server, asked.response.message).id == board


async def test_whoever_follows_sees_a_hand_unfold_and_no_card_that_stays_hidden(server):
    people = server.people("Ann", "Bob", "Cy", "Dee")
    await begin(server, people, games="Min-raise", hands=2)
    done, playing = await pairs(server, people)

    async def press(move, pair):
        offered = ((each, label) for each in pair for label in labels(each.dm))
        person, label = next(each for each in offered if each[1].startswith(move))
        await person.press(label, person.dm)
        await server.wait(1)

    for _ in range(4):
        await press("Fold", done)
    held = [hand_in(each.dm) for each in playing]
    await press("Fold", playing)
    held += [hand_in(each.dm) for each in playing]
    await press(("Raise", "Min-raise"), playing)
    await server.wait(10)
    for message in (done[0].dm, followed(server, done[0].dm)):
        assert "folded" in glimpse(message) and "Hand 2 so far" in glimpse(message)
        assert not any(hand in text(message) for hand in held)


async def test_in_the_room_a_waiting_player_follows_in_one_private_message(server):
    people = server.people(*"ABCDEF")
    await begin(server, people, games="Thirteen cards", format="knockout", hands=2, where="here")
    done, playing = await pairs(server, people)

    async def play(pair):
        for person, amount in zip(pair, ("100", "20"), strict=True):
            await person.slash("bet", amount=amount)
        await server.wait(3)

    for _ in range(3):
        await play(done)
    shown_in = set()
    for heading in ("Warm-up: not scored", "Hand 2 revealed"):
        await play(playing)
        await server.wait(10)
        assert heading in glimpse(done[0].ephemerals[-1])
        shown_in.add(done[0].ephemerals[-1].id)
    assert len(shown_in) == 1 and not done[0].dms
