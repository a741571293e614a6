import tomllib
from pathlib import Path

import pytest

from bot.config import Config, load
from engine.reading import BadInput

EXAMPLE = Path(__file__).parents[1] / "config.example.toml"


def saved(text, encoding="utf-8"):
    Path("config.toml").write_bytes(text.encode(encoding))


def test_the_example_has_every_key_with_its_default():
    written = tomllib.loads(EXAMPLE.read_text())
    assert {name: set(keys) for name, keys in written.items()} == {
        name: set(keys) for name, keys in Config().model_dump().items()
    }
    assert load(EXAMPLE) == Config()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    "pasted", ['"a.b-c"', '" a.b-c "', "'\"a.b-c\"'", '"Bot a.b-c"', '"“a.b-c”"']
)
def test_a_file_as_windows_saves_it(encoding, end, pasted):
    saved(f"# café{end}[discord]{end}token = {pasted}{end}", encoding)
    assert load().discord.token.get_secret_value() == "a.b-c"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1250"])
@pytest.mark.parametrize("contact", ['"José"', "“Ann”"])
def test_another_encoding_is_refused(encoding, contact):
    saved(f'[privacy]\r\ncontact = {contact}\r\n[discord]\r\ntoken = "sesame"\r\n', encoding)
    with pytest.raises(BadInput, match="UTF-8") as refusal:
        load()
    assert "sesame" not in str(refusal.value)


@pytest.mark.parametrize(
    "pasted",
    [
        "DISCORD_TOKEN=a.b-c",
        "export DISCORD_TOKEN='a.b-c'",
        'token = "a.b-c"',
        "Token: `a.b-c`",
        "Authorization: Bot a.b-c",
        "\u200ba.b-c\xa0",
    ],
)
def test_what_is_copied_along_with_a_token_is_left_out(pasted, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", pasted)
    assert load().discord.token.get_secret_value() == "a.b-c"


def test_the_environment_wins(monkeypatch):
    saved('[discord]\ntoken = "file"')
    monkeypatch.setenv("DISCORD_TOKEN", ' "Bot environment"\r\n')
    assert load().discord.token.get_secret_value() == "environment"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('[discord]\ntokn = "sesame"', "Did you mean `discord.token`"),
        ('token = "sesame"', "Did you mean `discord.token`"),
        ('[Discord]\ntoken = "sesame"', "Write `Discord.token` as `discord.token`"),
        ("[discord]\ntoken = sesame", "line 2"),
        ('[discord]\ntoken = "open sesame"', "copy it again"),
        ('[database]\nurl = "sqlite:///C:\\Users\\me.db"', "single ones"),
        ("[chips]\nstarting = -1", "chips.starting"),
        ("[chips]\nstarting = 9223372036854775807", "1000000"),
        ("[chips]\nstarting = 10.000", "`chips.starting`.* leave the separator out: `10000`"),
        ('[chips]\nstarting = "10.000"', "leave the separator out"),
        *[
            (f"[chips]\ndaily = {n}", "no separator")
            for n in ("10,000", "1.000.000", "10 000", "1k")
        ],
        ("[chips]\nstarting = +10.000", "leave the separator out"),
        ("[chips]\nstarting = 10.5", "chips.starting"),
        ("[chips]\nstarting = true", "takes a number"),
        ("[chips]\nstarting\xa0= 10", "line 2.* non-breaking space"),
        ("[chips]\nstarting = 10\u202f000", "line 2.* non-breaking space"),
        ('[discord]\ntoken =\xa0"sesame"', "non-breaking space"),
        ('[discord]\n\u200btoken = "sesame"', "line 2, column 1.* pasted line"),
        ("[monitoring]\nhost = 127.0.0.1", "straight quotes"),
        ("[chips]\nstarting = " + "9" * 5000, "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 70_000, "64 KiB"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_file_gets_advice_that_does_not_show_the_token(text, advice):
    saved(text)
    with pytest.raises(BadInput, match=advice) as refusal:
        load()
    assert "sesame" not in str(refusal.value)


@pytest.mark.parametrize("written", ["10000", "10_000", "10000.0", "1e4", '"10,000"', '"10k"'])
def test_a_number_that_is_in_no_doubt(written):
    saved(f"# A non-breaking\xa0space does no harm here.\n[chips]\nstarting = {written}")
    assert load().chips.starting == 10_000


def test_a_number_in_doubt_in_the_environment(monkeypatch):
    monkeypatch.setenv("NASHVILLE_MONITORING_PORT", "8.000")
    with pytest.raises(BadInput, match=r"NASHVILLE_MONITORING_PORT.* separator"):
        load()
