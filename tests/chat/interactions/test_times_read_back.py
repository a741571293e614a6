"""Seeded moments, lengths and zones, written in each form and language and read back."""

import random
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from babel import Locale
from babel.dates import format_datetime

from bot.chat.interactions.typed import as_meant
from bot.screens.core.language import say, speaking
from bot.services.core import when, zones
from bot.services.core.typed import places
from engine.reading import BadInput
from tests.club import NOON

LOCALES = ("en-US", "en-GB", "es-ES", "es-419", "pt-BR")
HOMES = """UTC Europe/London Europe/Madrid America/New_York America/Sao_Paulo America/Santiago
    Asia/Kolkata Australia/Lord_Howe Pacific/Auckland UTC-3:30"""
# Some days before the clocks change in those zones, before a new year, and before a leap day.
EVES = "2027-03-11 2027-03-25 2027-04-01 2027-09-02 2027-09-23 2027-09-30 2027-10-28 2027-11-04"
EVES += " 2027-12-29 2028-02-26"
NAMED = {"EST": "America/New_York", "London": "Europe/London", "UTC+2": "Etc/GMT-2"}
NAMED |= {"UTC-3:30": "UTC-3:30", "El Salvador": "America/El_Salvador", "India": "Asia/Kolkata"}

# Babel's patterns, by language. English is read in every locale.
DATES = {
    "en": "d MMM|MMM d|d MMMM|MMMM d, y|d-MMM-y|y-MM-dd|EEE d MMM|EEEE, MMMM d|d MMM yy",
    "es": "d MMM|d 'de' MMMM|'el' d 'de' MMMM 'de' y|EEE, d MMM|EEEE d 'de' MMMM|d-MMM-y|dd/MM",
    "pt": "d MMM|d 'de' MMMM|'dia' dd/MM|EEE, d 'de' MMM|EEEE, d 'de' MMMM 'de' y|dd.MM.|dd/MM/y",
}
WEEKDAYS = {"en": "EEE|EEEE|'this' EEEE", "es": "EEE|EEEE|'el' EEEE", "pt": "EEE|EEEE|'na' EEEE"}
CLOCKS = {
    "en": "h:mma|'at' h:mm a|h.mm a",
    "es": "h:mm a|'a las' h:mm a",
    "pt": "h:mm a|'às' h:mm a",
}
EVENINGS = {
    "en": "HH:mm|HH'h'mm|'evening at' h:mm|'at' h:mm 'in the evening'",
    "es": "HH:mm|'a las' HH:mm|'a las' h:mm 'de la noche'|HH:mm 'h'",
    "pt": "HH:mm|'às' HH'h'mm|'às' h:mm 'da noite'|HH'h'mm",
}
ON_THE_HOUR = {"en": "|ha|h a", "es": "|h a", "pt": "|ha"}


def cases(locale, count, most_days):
    """Yields a generator, the present, the server's zone and a later time on the wall."""
    choices = random.Random(f"{locale} {most_days}")
    for _ in range(count):
        day = choices.choice([*map(date.fromisoformat, EVES.split()), date(2027, 1, 1)])
        day += timedelta(choices.randrange(choices.choice([4, 365])))
        home = zones.load(choices.choice(HOMES.split()))
        now = datetime.combine(day, time(choices.randrange(24), 7), home).timestamp()
        day += timedelta(choices.randint(2, choices.choice([6, most_days])) - (most_days == 6))
        hour = time(choices.choice([20, *range(24)]), choices.choice([0, 0, 5, 10, 30, 45]))
        yield choices, now, home, datetime.combine(day, hour)


def write(choices, wall, locale, days):
    """A day in one of these forms and an hour, in the locale's language or in English."""
    is_english = locale.startswith("en") or (days is DATES and choices.random() < 0.2)
    code = "en_US" if is_english else locale.replace("-", "_")
    clocks = CLOCKS[code[:2]] + ("" if wall.minute else ON_THE_HOUR[code[:2]])
    clocks += f"|{EVENINGS[code[:2]]}" if wall.hour >= 19 else ""
    forms = [choices.choice(each.split("|")) for each in (days[code[:2]], clocks)]
    if choices.random() < 0.2:
        forms.reverse()
    return format_datetime(wall, " ".join(forms), locale=code)


def check(text, locale, now, home, meant):
    """It reads as `meant`, unless the clocks are changing or `mar 2` is typed in Spanish."""
    try:
        at = when.read_moment(as_meant("when", text, locale), now, home)
    except BadInput as question:
        if "a month or a weekday" in str(question):
            assert locale.startswith("es") and "Mar " in text
        else:
            assert meant.utcoffset() != meant.replace(fold=1).utcoffset(), (text, str(question))
            assert "skip or repeat" in str(question)
    else:
        assert at == meant.timestamp(), text
        assert meant.utcoffset() == meant.replace(fold=1).utcoffset(), text


@pytest.mark.parametrize("locale", LOCALES)
def test_a_date_and_hour_read_back_in_the_servers_zone_or_in_one_that_is_named(locale):
    for choices, now, home, wall in cases(locale, 1_000, 350):
        text, zone = write(choices, wall, locale, DATES), home
        if choices.random() < 0.3:
            name = choices.choice([*NAMED])
            text, zone = f"{text} {name}", zones.load(NAMED[name])
        check(text, locale, now, home, wall.replace(tzinfo=zone))


@pytest.mark.parametrize("locale", LOCALES)
def test_a_weekday_and_hour_read_back(locale):
    for choices, now, home, wall in cases(locale, 500, 6):
        check(write(choices, wall, locale, WEEKDAYS), locale, now, home, wall.replace(tzinfo=home))


@pytest.mark.parametrize("locale", LOCALES)
def test_forms_without_words_read_back_and_so_does_what_we_write(locale):
    for _, now, home, wall in cases(locale, 200, 350):
        at = wall.replace(tzinfo=home).timestamp()
        local, utc = datetime.fromtimestamp(at, home), datetime.fromtimestamp(at, UTC)
        for text in (f"<t:{at:.0f}:F>", f"{utc:%Y-%m-%dT%H:%M}Z", local.isoformat(), str(local)):
            check(text, locale, now, home, utc)
        with speaking(locale):
            check(say(when.written(at, home)), locale, now, home, local)


@pytest.mark.parametrize("locale", LOCALES)
def test_a_date_alone_is_the_whole_of_that_day(locale):
    for choices, now, home, wall in cases(locale, 300, 350):
        form = choices.choice(DATES[locale[:2]].split("|"))
        text = format_datetime(wall, form, locale=locale.replace("-", "_"))
        first = when.read_start(as_meant("starts", text, locale), now, home)
        last = when.read_end(as_meant("ends", text, locale), now, home) - 1
        days = [
            when.day_of(at, home) - wall.toordinal() for at in (first - 1, first, last, last + 1)
        ]
        assert days == [-1, 0, 0, 1], text


@pytest.mark.parametrize(
    ("locale", "ahead", "form"),
    [
        ("en-US", "in", "{} hours and {} minutes"),
        ("es-ES", "dentro de", "{} horas y {} minutos"),
        ("pt-BR", "daqui a", "{} horas e {} minutos"),
    ],
)
def test_a_length_reads_back(locale, ahead, form):
    for choices, now, home, _ in cases(locale, 200, 6):
        hours, minutes = choices.randrange(1, 30), choices.choice([30, *range(60)])
        texts = [each.format(hours, minutes) for each in (form, "{}h{:02}", "{}h {} min.")]
        texts += [f"{hours},5h", f"{hours}.5 h"] if minutes == 30 else [f"{60 * hours + minutes}"]
        for text in texts:
            seconds = when.read_duration(as_meant("length", text, locale))
            at = when.read_moment(as_meant("when", f"{ahead} {text}", locale), now, home)
            assert seconds == at - now == 3_600 * hours + 60 * minutes, text


@pytest.mark.parametrize("locale", ["en-US", "es-ES", "pt-BR"])
def test_every_zone_and_country_is_read_after_an_hour(locale):
    def eight(zone):
        return datetime(2027, 7, 1, 20, tzinfo=ZoneInfo(zone)).timestamp()

    def read(name):
        text = as_meant("when", f"1 jul 20:00 {name}", locale)
        return when.read_moment(text, NOON, ZoneInfo("UTC"))

    countries = Locale.parse(locale, sep="-").territories
    for zone in places.inhabited():
        assert read(zone) == eight(zone), zone
        country = countries[places.country_of(zone)]
        offered = zones.matching(as_meant("timezone", country, locale), NOON)
        assert eight(zone) in map(eight, offered), country
        if len(offered) == 1:
            assert read(country) == eight(zone), country


@pytest.mark.parametrize(
    ("locale", "meant", "texts"),
    [
        ("en-US", "04-02 20:00", ["2 apr 8pm", "April 2nd at 8 p.m.", "8pm on the 2nd of april"]),
        ("en-US", "08-20 20:00", ["20 aug 20:00", "aug 20 20h", "Fri 20 Aug, 8PM"]),
        ("en-US", "05-01 20:00", ["may 1 8pm", "sat 1 may 8p.m.", "8 in the evening, may 1"]),
        ("es-ES", "01-19 20:00", ["mar 20:00", "20:00 mar", "mar. 8 pm", "mar 19 ene 20h"]),
        ("es-ES", "03-02 20:00", ["2 mar 20:00", "mar 2 mar 20:00", "el 2 de mar. a las 20"]),
        ("es-ES", "01-16 20:30", ["mañana a las 8 y media de la noche", "el 16 a las 20.30"]),
        ("es-ES", "01-16 19:00", ["mañana 20:00 hora de Madrid", "sábado 19:00 Londres"]),
        ("es-419", "08-02 20:00", ["2 ago 20 hs", "lunes 2 de agosto a las 20 horas"]),
        ("pt-BR", "01-22 20:00", ["dia 22 às 20h", "22/01 - 20h", "próxima sexta feira 20 horas"]),
        ("pt-BR", "09-01 20:00", ["1 set 20h", "1º de setembro às 8 da noite"]),
        ("pt-BR", "12-10 23:00", ["10 dez 23h", "10 de dez. às 20h horário de Brasília"]),
    ],
)
def test_times_as_people_type_them(locale, meant, texts):
    for text in texts:
        check(text, locale, NOON, ZoneInfo("UTC"), datetime.fromisoformat(f"2027-{meant}Z"))


@pytest.mark.parametrize(
    ("locale", "text", "cause"),
    [
        ("es-ES", "mar 2 20:00", "`marzo` or `martes`"),
        ("es-ES", "viernes 22", "a date or a time"),
        ("es-ES", "esta mañana a las 11am", "cannot read"),
        ("es-ES", "2 days ago", "cannot read"),
        ("es-ES", "en 1M", "months or minutes"),
        ("es-ES", "a 8 horas", "cannot read"),
        ("pt-BR", "20 horas", "from now, or a time of day"),
        ("pt-BR", "às dez da noite", "cannot read"),
    ],
)
def test_words_that_collide_are_never_guessed(locale, text, cause):
    with pytest.raises(BadInput, match=cause):
        when.read_moment(as_meant("when", text, locale), NOON, ZoneInfo("UTC"))


@pytest.mark.parametrize(
    ("locale", "meant", "texts"),
    [
        ("es-ES", "01-16 02:00", ["el sábado a las 2 de la madrugada"]),
        ("es-ES", "01-16 05:00", ["a las 5 de la madrugada", "mañana a las 5 en la mañana"]),
        ("es-419", "01-16 21:00", ["mañana a la noche a las 9", "16 de enero del 2027 21h"]),
        ("pt-BR", "01-16 02:00", ["sábado às 2 da madrugada", "hj às 2 da noite"]),
    ],
)
def test_the_small_hours_belong_to_the_day_that_is_named_unless_called_night(locale, meant, texts):
    for text in texts:
        check(text, locale, NOON, ZoneInfo("UTC"), datetime.fromisoformat(f"2027-{meant}Z"))
