"""Discord may send a choice's label in place of its value, so both must mean the same."""

from zoneinfo import ZoneInfo

import pytest

from bot.chat.interactions.typed import as_meant
from bot.screens.core.characters import read_stage
from bot.services.core import when, zones
from bot.services.play.terms import read_terms
from engine.games import GAMES, make_game, read_games
from engine.reading import one_of
from tests.chat.server import private, text
from tests.club import NOON


async def choices(person, command, option, typed="", **filled):
    found = await person.member.autocomplete(
        person.server.channel, command, option, typed, **filled
    )
    return {choice["name"]: choice["value"] for choice in found}


async def test_every_label_means_what_its_value_does(server):
    mod = server.moderator()

    async def check(command, option, typed, read, **filled):
        offered = await choices(mod, command, option, typed, **filled)
        assert offered
        for label, value in offered.items():
            assert len(label) <= 100
            assert read(as_meant(option, label, "de")) == read(value), label

    def moment(text):
        return when.read_moment(text, NOON, ZoneInfo("UTC"))

    await check("play", "game", "", make_game)
    await check("leaderboard", "game", "", lambda text: one_of("game", text, GAMES))
    await check("learn", "lesson", "", read_stage)
    await check("night start", "games", "duel clock, ", read_games)
    await check("night start", "when", "", moment)
    for typed in ("8pm EST", "08.30"):
        await check("night start", "when", typed, moment)
    await check("night start", "length", "1,5h", when.read_duration)
    for typed in ("", "USA", "UTC+2", "ind"):
        await check("admin settings", "timezone", typed, zones.read_zone)
    for game in GAMES:
        await check("play", "options", "", lambda text, g=game: make_game(g, text), game=game)
    for typed in ("", "shark: learns your habits, and punishes them, ", "nash, " * 14):
        await check("play", "bots", typed, lambda text: read_terms("sealed-poker", bots=text))


async def test_a_game_a_bot_and_a_bet_are_played_by_their_labels(server):
    (ann,) = server.people("Ann")
    (game,) = await choices(ann, "play", "game", "Sealed poker: The biggest")
    await ann.slash("play", game=game, bots="Hoot: plays the equilibrium")
    await ann.press("Start")
    assert "All-in 100" in await choices(ann, "bet", "amount")
    assert "bet 100" in private(await ann.slash("bet", amount="All-in 100"))


async def test_what_was_understood_is_shown_as_one_types(server):
    mod = server.moderator()
    await mod.slash("admin settings", timezone="India")
    first, *_ = await choices(mod, "night start", "when", "20:00 UTC")
    assert first.startswith("20:00 UTC · ") and first.endswith(" 01:30 Asia/Kolkata")
    in_doubt = await choices(mod, "night start", "when", "8:30")
    assert [*in_doubt.values()][:3] == ["8:30", "8:30pm", "8:30am"]
    assert "90 · 90 minutes" in await choices(mod, "night start", "length", "90")
    assert await choices(mod, "admin settings", "timezone", "Seattle") == {}


async def test_a_numbers_label_finds_its_choice_again(server):
    ann, bob = server.people("Ann", "Bob")
    await ann.slash("play", game="duel")
    offered = await choices(bob, "table show", "table")
    (label,) = offered
    assert await choices(bob, "table show", "table", label) == offered


@pytest.mark.parametrize("locale", ["en-US", "es-ES", "pt-BR"])
async def test_every_name_on_offer_is_understood_in_its_readers_language(server, locale):
    ann = server.speaker("Ann", locale)
    for label, value in (await choices(ann, "play", "game")).items():
        for typed in (label, label.partition(":")[0], value):
            assert as_meant("game", typed, locale) == value
    for label, value in (await choices(ann, "night start", "games", "poker, ")).items():
        assert read_games(as_meant("games", label, locale)) == read_games(value)
    for game in GAMES:
        for label, value in (await choices(ann, "play", "bots", game=game)).items():
            for typed in (label, label.partition(":")[0], value):
                assert as_meant("bots", typed, locale) == value


async def test_games_and_bots_go_by_the_names_on_screen(server):
    ann, eva = server.speaker("Ann", "en-US"), server.speaker("Eva", "es-ES")
    await ann.slash("play", game="poker", bots="Hoot, finn")
    assert "Sealed poker" in text(server.table) and "Finn" in text(server.table)
    assert "Póker sellado" in private(await eva.slash("rules", game="póker"))
    assert "La cueva" in private(await eva.slash("rules", game="cueva"))
    assert "There is no game" in private(await ann.slash("rules", game="the"))
    assert [*await choices(ann, "play", "bots", "hoo")] == ["Hoot: plays the equilibrium"]
    assert next(iter(await choices(eva, "play", "game", "castil"))).startswith("Castillos: ")
