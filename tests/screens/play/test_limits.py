import pytest
from discord import Embed

from bot.chat.api.render import payload
from bot.screens.core.words import plain
from bot.screens.play.seat import seat_screen
from bot.screens.play.table import table_screen
from bot.services.play import lobbies
from bot.services.views import snapshots
from tests.club import person


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("__a__", r"\_\_a\_\_"),
        ("@everyone", "@\u200beveryone"),
        ("[x](y)", r"\[x\]\(y\)"),
        ("<@1>", "\\<@\u200b1\\>"),
        ("https://a.b", r"https\://a.b"),
        ("# big\n`a`", r"\# big \`a\`"),
        ("=1+1", "=1+1"),
        ("1. Mod", r"1\. Mod"),
        ("1.5 pints", "1.5 pints"),
        ("\u202eabc", "abc"),
        ("שלום", "\u2068שלום\u2069"),
        ("🤖 nash", "nash"),
    ],
)
def test_a_name_stays_text(name, shown):
    assert plain(name) == shown


def units(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize(
    ("game", "seats"),
    [("smallest-number", 25), ("two-thirds", 25), ("duel", 10), ("sealed-poker", 10)],
)
async def test_a_full_table_of_long_names_fits_one_message(club, game, seats):
    names = [f"{'_' * 29}א{number:02}" for number in range(seats + 12)]
    table = await club.lobby(*names[:seats], game=game, hands=2)

    async def check():
        snapshot = await club.read(snapshots.snapshot, table)
        for screen in (
            table_screen(snapshot.table),
            seat_screen(snapshot.table, snapshot.seats[1]),
        ):
            (embed,) = map(Embed.from_dict, payload(screen)["embeds"])
            parts = [part for field in embed.fields for part in (field.name, field.value)]
            assert max(map(units, parts)) <= 1024
            parts += filter(None, [embed.title, embed.description, embed.footer.text])
            assert units("".join(parts)) <= 6000

    await check()
    await club.do(lobbies.start, person(names[0]), table)
    for old, new in zip(names[1:seats], names[seats:], strict=False):
        await club.leave(old)
        await club.join(new, table)
    for _ in range(2):
        await check()
        hand = (await club.view(table)).hand
        largest = 1_000_000 if game == "smallest-number" else 100
        await club.move(table, **{hand.players[seat].user: largest for seat in hand.waiting})
        await check()
        await club.wait(2)
        await check()
        await club.wait(2)
