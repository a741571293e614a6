import subprocess
import sys
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import discord
import pytest
from babel.dates import format_skeleton
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from bot.chat.interactions.typed import as_meant
from bot.services.core.when import read_moment
from bot.services.core.zones import read_zone
from engine.games import make_game
from engine.reading import BadInput, whole_number
from tests.club import NOON
from tests.typed import anything_like

LOCALES = [each.value for each in discord.Locale]
UTC = ZoneInfo("UTC")


def moment(text, locale):
    at = read_moment(as_meant("when", text, locale), NOON, UTC)
    return f"{datetime.fromtimestamp(at, UTC):%m-%d %H:%M}"


@given(st.sampled_from(LOCALES), st.integers(0, 10**9))
def test_a_number_is_read_as_each_locale_writes_it_and_as_we_do(locale, number):
    for text in (format_decimal(number, locale=locale.replace("-", "_")), f"{number:,}"):
        assert whole_number(as_meant("amount", text, locale)) == number


@pytest.mark.parametrize("locale", ["en-US", "es-419", "ja", "unheard-of"])
def test_a_dot_stays_in_doubt_where_it_could_start_a_fraction(locale):
    assert whole_number(as_meant("amount", "1.000", locale)) is None


def test_only_thousands_change_among_options():
    game = make_game("clairvoyant", as_meant("options", "ante=1.000,chance=0.250", "de"))
    assert (game.ante, game.chance) == (1000, 0.25)
    assert make_game("clairvoyant", as_meant("options", "chance=12.500%", "de")).chance == 0.125


def test_other_text_is_left_alone():
    assert as_meant("reason", "Morgen 1.000 Chips", "de") == "Morgen 1.000 Chips"


@pytest.mark.parametrize("locale", sorted(set(LOCALES) - {"en-US"}))
def test_a_day_and_month_are_read_in_the_order_that_each_locale_writes_them(locale):
    text = format_skeleton("Md", date(2027, 2, 5), locale=locale.replace("-", "_"))
    assert moment(f"{text} 20:00", locale) == "02-05 20:00", text


def test_a_date_with_its_year():
    assert moment("5/2/27 8pm", "en-GB") == moment("5.2.2027 20.00", "de") == "02-05 20:00"
    assert moment("2027. 2. 5. 20:00", "de") == "02-05 20:00"


def test_what_is_in_no_doubt_is_the_same_in_every_locale():
    for locale in LOCALES:
        assert moment("sat 8.10 pm", locale) == moment("2027-01-16 20:10", locale) == "01-16 20:10"
        assert moment("16/1 20.10", locale) == moment("1/16 20:10", locale) == "01-16 20:10"
        assert moment("in 1 1/2 hours", locale) == "01-15 13:30"
        with pytest.raises(BadInput, match="months or minutes"):
            moment("in 1M", locale)


def test_discords_default_locale_does_not_settle_which_is_the_month():
    with pytest.raises(BadInput, match="which is the month"):
        moment("05/02 8pm", "en-US")


def test_places_in_the_members_language():
    assert read_zone(as_meant("timezone", "Wien", "de")) == "Europe/Vienna"
    assert read_zone(as_meant("timezone", "日本", "ja")) == "Asia/Tokyo"


@given(anything_like("5/2 5.2. 1.000 pm h Wien duel:"), st.sampled_from(["de", "ja", "en-GB"]))
def test_any_text_in_any_locale_is_read_or_refused(text, locale):
    for name in ("amount", "length", "timezone", "game"):
        assert isinstance(as_meant(name, text, locale), str)
    with suppress(BadInput):
        assert read_moment(as_meant("when", text, locale), NOON, UTC) > NOON


def test_babel_is_not_loaded_at_start_up():
    check = "import sys, bot.chat.interactions.typed, bot.services.core.when; print(*sys.modules)"
    root = Path(__file__).parents[3]
    loaded = subprocess.check_output([sys.executable, "-c", check], cwd=root, text=True).split()
    assert "bot.services.core.zones" in loaded and "babel" not in loaded


@pytest.mark.parametrize(
    ("locale", "typed", "english"),
    [
        ("es-ES", "Con todo", "all-in"),
        ("es-419", "me retiro", "fold"),
        ("es-ES", "MINIMO", "min"),
        ("es-ES", "all-in", "all-in"),
        ("pt-BR", "com tudo", "all-in"),
        ("pt-BR", "pago", "call"),
        ("pt-BR", "1.000 fichas", "1000 chips"),
        ("en-US", "con todo", "con todo"),
    ],
)
def test_a_move_is_read_in_the_members_language_and_in_english(locale, typed, english):
    assert as_meant("amount", typed, locale) == english


@pytest.mark.parametrize(
    ("locale", "typed", "english"),
    [
        ("es-ES", "mañana a las 8 de la noche", "tomorrow 8pm"),
        ("es-ES", "mañana a las 9 de la mañana", "tomorrow 9am"),
        ("es-419", "en media hora", "in 30m"),
        ("es-ES", "el viernes a las 20:30", "friday 20:30"),
        ("es-ES", "tomorrow 8pm", "tomorrow 8pm"),
        ("pt-BR", "amanhã às 20h", "tomorrow 8pm"),
        ("pt-BR", "daqui a duas horas", "in 2h"),
        ("pt-BR", "sexta às 8 da noite", "friday 8pm"),
    ],
)
def test_a_time_is_read_in_the_members_language_and_in_english(locale, typed, english):
    assert moment(typed, locale) == moment(english, "en-US")
