import io

import numpy as np
import PIL.Image
import pytest
from PIL import ImageColor, ImageFont

from bot.screens.pictures import sketch
from bot.screens.pictures.bracket import bracket_picture
from bot.screens.pictures.lettering import Seat
from bot.screens.pictures.podium import podium_picture
from bot.screens.pictures.race import race_picture
from bot.screens.pictures.reveal import Row, reveal_picture
from bot.screens.pictures.scene import Heading
from bot.screens.play.illustrations import illustration
from bot.services.competitions.scoreboards import Draw
from engine.drama import MoveLook
from engine.formats.base import Berth
from engine.formats.knockout import Bracket
from engine.games import make_game

pytestmark = pytest.mark.filterwarnings("error")
NAMES = ["W" * 200, "שלום", "🎉日本", "", "a\nb", "\u3164", "Sam (@sam_k)", "ß"]


def pixels(image):
    return np.array(PIL.Image.open(io.BytesIO(image.png)).convert("RGB")).astype(int)


def has_a_clear_edge(image):
    paper = (abs(pixels(image) - ImageColor.getrgb(sketch.PAPER)) < 8).all(axis=2)
    return paper[[0, -1]].all() and paper[:, [0, -1]].all() and not paper.all()


def with_hand(game, hand):
    row = Row(
        Seat("Ann", None, 0),
        game.hand_look(hand),
        game.hand_text(hand),
        False,
        MoveLook("bet", "10", 0.1),
        0,
        False,
    )
    return reveal_picture(Heading("", "", False, 1, 1), [row]).png


@pytest.mark.parametrize(
    ("name", "options", "kind"),
    [
        ("sealed-poker", "cards=13", "card"),
        ("sealed-poker", "cards=8", "card"),
        ("sealed-poker", "cards=14", "meter"),
        ("sealed-poker", "cards=52", "meter"),
        ("sealed-poker", "", "meter"),
        ("duel", "", "bullets"),
        ("clairvoyant", "", "word"),
    ],
)
def test_unequal_hands_never_look_equal(name, options, kind):
    game = make_game(name, options)
    hands = range(game.hand_values)[-20:]
    assert {game.hand_look(each).kind for each in hands} == {kind}
    assert len({with_hand(game, each) for each in hands}) == len(hands)


@pytest.mark.parametrize("seats", [2, 5, 10, 11, 25])
@pytest.mark.parametrize(
    "move",
    [MoveLook("bet", "1,000,000", 1), MoveLook("pick", "1,000,000", 1, "shared by 25", True)],
)
def test_a_reveal_takes_any_names_and_amounts_and_is_never_much_taller_than_wide(seats, move):
    rows = [
        Row(Seat(NAMES[n % len(NAMES)], None, n, n == 1), None, "", False, move, -9_000_000, n == 0)
        for n in range(seats)
    ]
    image = reveal_picture(
        Heading(
            "A bluff takes 10,000,000",
            "A bet of 1,000,000 edged 999,999 on a target",
            True,
            100,
            100,
        ),
        rows,
    )
    height, width, _ = pixels(image).shape
    assert height < 1.05 * width and has_a_clear_edge(image)
    assert 0 < len(image.alt) <= 1024


@pytest.mark.parametrize(
    ("players", "hands", "step"), [(2, 2, 0), (4, 100, 1), (25, 10, 1_000_000)]
)
def test_a_race_takes_any_field(players, hands, step):
    runners = [
        (Seat(NAMES[n % len(NAMES)], None, n), [step * hand * (1 - n) for hand in range(hands + 1)])
        for n in range(players)
    ]
    assert has_a_clear_edge(race_picture(runners))


def every_picture(name):
    seat, move = Seat(name, "some_one", 0), MoveLook("bet", "10", 0.1)
    bracket = Bracket([Berth(1, 0, 1, 1), Berth(1, 1, 2, 2), Berth(2, 0, 1, 1)])
    return [
        reveal_picture(Heading("", "", False, 1, 1), [Row(seat, None, "", False, move, 10, True)]),
        race_picture([(seat, [0, 5, 10])]),
        podium_picture("Season 1", [(1, name, "80", "some_one")]),
        bracket_picture("Night 1", Draw(bracket, {1: (name, "some_one"), 2: ("Bob", "bob")}, 1)),
    ]


@pytest.mark.parametrize("name", ["דניאל", "مريم علي", "Dan דן", "प्रिया", "さくら"])
def test_a_name_that_would_be_drawn_wrongly_gives_way_to_the_username(name):
    for picture, plain in zip(every_picture(name), every_picture("@some_one"), strict=True):
        assert picture.png == plain.png and name in picture.alt


def test_no_other_words_are_drawn_backwards_or_as_empty_boxes():
    def headed(text):
        sheet = sketch.Sketch(30)
        sheet.write((10, 15), text, sketch.NORMAL, sketch.INK)
        return sheet.finish("").png

    assert headed("ניצחון") == headed("勝利") == headed("") != headed("Won")
    assert headed("Won 🏆") == headed("Won")
    assert podium_picture("עונה 1", []).png == podium_picture("The podium", []).png


def test_letters_are_set_alike_with_or_without_raqm():
    assert sketch.font(sketch.NORMAL).layout_engine == ImageFont.Layout.BASIC


def test_every_colour_of_lettering_stands_out_from_its_ground():
    def luminance(colour):
        parts = np.divide(ImageColor.getrgb(colour), 255)
        return np.where(parts > 0.04045, ((parts + 0.055) / 1.055) ** 2.4, parts / 12.92) @ [
            0.2126,
            0.7152,
            0.0722,
        ]

    for light in (sketch.INK, sketch.FAINT, sketch.GOLD, *sketch.SEATS):
        assert (luminance(light) + 0.05) / (luminance(sketch.PAPER) + 0.05) > 4.5


async def test_a_picture_is_the_same_whatever_a_folded_hand_was(club):
    pictures = set()
    for _ in range(3):
        table = await club.table("Ann", "Bob", game="blinds", hands=2)
        await club.move(table, Ann="fold")
        pictures.add(illustration(await club.view(table)).draw())
        await club.leave("Ann")
        await club.leave("Bob")
    ((_, alt),) = pictures
    assert alt == ("Hand 1 of 2. Bob wins 5. Bob: hand hidden, +5. Ann: hand hidden, folded, −5.")
