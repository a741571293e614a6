import pytest

from bot.screens.core.language import speaking
from bot.screens.pictures.lettering import Seat
from bot.screens.pictures.podium import Placed, names_on_a_step, podium_picture

pytestmark = pytest.mark.filterwarnings("error")


def test_a_podium_takes_any_names_and_ties():
    names = ["W" * 200, "שלום", "🎉日本", r"$\frac{$", "", "a\nb"]
    chart = podium_picture("$x^$ 🎉", [(1, name, "$9^$") for name in names] + [(7, "Low", "0")])
    assert "🎉日本" in chart.alt
    assert "Low" not in chart.alt


@pytest.mark.parametrize(
    ("name", "username", "lines"),
    [
        ("Zoë", "zoe", ["Zoë"]),
        ("Zoë 🎲 B", "zoe", ["Zoë B"]),
        ("🎲", "dice", ["@dice"]),
        ("Дмитрий", "dima", ["Дмитрий"]),
        ("𝓐𝓷𝓷", "ann", ["Ann"]),
        ("さくら", "sakura", ["@sakura"]),
        ("김민준", "minjun", ["@minjun"]),
        ("प्रिया", "priya", ["@priya"]),
        ("דניאל", "daniel", ["@daniel"]),
        ("مريم علي", "maryam", ["@maryam"]),
        ("ﻣﺮﻳﻢ", "joined", ["@joined"]),
        ("ߒߞߏ", "nko", ["@nko"]),
        ("Ann ١٢", "digits", ["@digits"]),
        ("ສົມ", "som", ["@som"]),
        ("Z\u0351\u036bed", "zed", ["@zed"]),
        ("Zoe\u0308", "zoe", ["Zoë"]),
        ("Nguyễn", "nguyen", ["Nguyễn"]),
        ("\u202eAnn\u200f\u061c \u2067B\u200d", "ann", ["Ann B"]),
        ("Ann ❤\ufe0f", "ann", ["Ann ❤"]),
        ("Ann 李", "ann_li", ["@ann_li"]),
        ("\u3164", "blank", ["@blank"]),
        ("\u2800\u200b", "blank", ["@blank"]),
        ("さくら", None, ["2nd place"]),
        ("Sam (@sam_k)", "sam_k", ["Sam", "@sam_k"]),
        ("さくら (@sakura)", "sakura", ["@sakura"]),
    ],
)
def test_a_podium_shows_the_name_or_else_the_username(name, username, lines):
    assert names_on_a_step([Placed(2, name, "9", username)]) == lines


@pytest.mark.parametrize("tied", [2, 3, 4, 9])
def test_namesakes_on_one_step_can_be_told_apart(tied):
    usernames = [f"alexander_the_great_{number}" for number in range(tied)]
    lines = names_on_a_step([Placed(1, f"Alex (@{each})", "9", each) for each in usernames])
    shown = {line for line in lines if line.startswith("@alex")}
    assert len(lines) <= 4
    assert len(shown) == tied or (len(shown), lines[-1]) == (3, "+6 more")


def test_the_username_is_drawn_and_the_alt_text_keeps_the_name():
    chart = podium_picture("Season 1", [(1, "さくら", "80", "sakura")])
    assert chart.png == podium_picture("Season 1", [(1, "@sakura", "80")]).png
    assert "1. さくら, 80." in chart.alt


def test_an_erased_player_is_named_in_the_readers_language():
    erased = Placed(1, "Erased player", "9")
    with speaking("pt-BR"):
        seat = Seat(erased.name, None, 0)
        shown = (
            seat.label,
            seat.spoken,
            podium_picture("A", [erased]).alt,
            *names_on_a_step([erased]),
        )
    assert all("Jogador" in each for each in shown)
