"""What only I see is in my language, and what the channel sees is in the server's."""

import pytest

from bot.screens.core import catalogues
from bot.screens.core.language import say, speaking
from bot.services.core.wording import restored, stored
from engine.phrases import listed, phrase, plural
from tests.chat.server import labels, private, simulated_server, text
from tests.languages.catalogues import read, started, updated


@pytest.fixture
async def server(config):
    async with simulated_server(config, "es-ES") as server:
        yield server


@pytest.fixture
def catalogue_for(monkeypatch, tmp_path_factory):
    """Adds or replaces a language, as a file that translates only the given phrases."""

    def add(code, translations):
        catalogue, path = started(code), tmp_path_factory.mktemp("locales") / "new.po"
        for english, translated in translations.items():
            catalogue.add(english, translated)
        path.write_bytes(updated(catalogue))
        assert len(read(path)) > 1_000
        monkeypatch.setitem(catalogues.CATALOGUES, code, path)
        catalogues.language_of.cache_clear()

    yield add
    catalogues.language_of.cache_clear()


async def test_three_languages_at_one_table_and_after_a_restart(server):
    ann, bia = server.speaker("Ann", "en-GB"), server.speaker("Bia", "pt-BR")
    await ann.slash("play", game="sealed-poker", seats=2, hands=2)
    await bia.press("Unirme")
    await ann.press("Empezar")
    assert "Your hand" in text(ann.dm) and "Sua mão" in text(bia.dm)
    assert "Mano 1 de 2" in text(server.table)
    await bia.slash("bet", amount="com tudo")
    await ann.press("Ante 10", ann.dm)
    assert "**Bia** gana" in text(server.table) and "**Bia** wins" in text(ann.dm)
    await server.restart()
    await server.wait(5)
    assert "Mão 2 de 2" in text(bia.screen) and "Mano 2 de 2" in text(server.table)
    assert "Hand 2 of 2" in text(ann.dm)


@pytest.mark.parametrize(
    ("locale", "chips"),
    [
        ("en-US", "**1,000** chips"),
        ("es-ES", "**1.000** fichas"),
        ("es-419", "**1,000** fichas"),
        ("pt-BR", "**1.000** fichas"),
        ("ja", "**1,000** chips"),
    ],
)
async def test_a_private_answer_has_my_words_and_separators_or_else_english(server, locale, chips):
    assert chips in private(await server.speaker("Ann", locale).slash("balance"))


async def test_a_moderator_chooses_the_channels_language_and_gives_it_back(server):
    mod, ana = server.moderator(), server.speaker("Ana", "es-ES")
    assert "`pt-BR`" in private(await mod.slash("admin settings", language="Klingon"))
    for language, join in (("Português", "Entrar"), ("english", "Join"), ("default", "Unirme")):
        await mod.slash("admin settings", language=language)
        await ana.slash("play", game="duel")
        assert join in labels(server.table)
        assert "fichas" in private(await ana.slash("balance"))
        await ana.slash("table leave")
        await server.wait(5)


async def test_a_new_language_is_one_file_and_its_gaps_stay_english(server, catalogue_for):
    catalogue_for("de", {"Play with friends": "Jetzt spielen"})
    answer = await server.speaker("Uwe", "de").slash("help")
    assert labels(answer.response.message)[1:3] == ["Jetzt spielen", "Today's puzzle"]


async def test_a_changed_translation_registers_the_commands_again(server, catalogue_for):
    def registered():
        written = [each for each in server.env.http_requests if each.method == "PUT"]
        return [each for each in written if each.path.endswith("/commands")]

    await server.restart()
    (first,) = registered()
    balance = next(each for each in first.json if each["name"] == "balance")
    assert set(balance["description_localizations"]) >= {"es-ES", "es-419", "pt-BR"}
    assert not balance.get("name_localizations")
    catalogue_for("es", {balance["description"]: "Otra cosa."})
    await server.restart()
    _, second = registered()
    balance = next(each for each in second.json if each["name"] == "balance")
    assert balance["description_localizations"]["es-ES"] == "Otra cosa."


async def test_the_settings_form_has_labels_and_selects(server):
    ann = server.speaker("Ann", "en-US")
    await ann.slash("play", game="sealed-poker")
    form = await ann.press("Ajustes")
    parts = form._interaction.modal["components"]
    label, select, text_input = 18, 3, 4
    assert {each["type"] for each in parts} == {label}
    assert [each["component"]["type"] for each in parts] == [text_input] * 3 + [select] * 2
    await ann.fill(form, seats=["3"], bots=["shark"])
    await ann.press("Empezar")
    assert text(server.table).count("🦈") == 2


@pytest.mark.parametrize(
    ("locale", "expected"),
    [("es-ES", "1.200 manos, {x} y Ana"), ("pt-BR", "1.200 mãos, {x} e Ana")],
)
def test_a_stored_phrase_is_worded_when_it_is_read(locale, expected):
    made = listed([plural("{n:,} hand", "{n:,} hands", 1_200), "{x}", phrase("{a}", a="Ana")])
    again = restored(stored(made))
    assert again == "1,200 hands, {x} and Ana"
    with speaking(locale):
        assert say(again) == expected
