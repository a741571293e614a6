"""Reads `config.toml` and the environment. `config.example.toml` describes every key."""

import os
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Annotated, Any

import webencodings
from platformdirs import user_data_path
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from engine.options import MOST_CHIPS
from engine.reading import THOUSANDS_OR_FRACTION, BadInput, one_of, separator_advice, whole_number

LARGEST_FILE = 64 * 1024
ENVIRONMENT = {
    "DISCORD_TOKEN": ("discord", "token"),
    "NASHVILLE_DATABASE_URL": ("database", "url"),
    "NASHVILLE_API_URL": ("discord", "api_url"),
    "NASHVILLE_GATEWAY_URL": ("discord", "gateway_url"),
    "NASHVILLE_NEW_DMS_A_MINUTE": ("discord", "new_dms_a_minute"),
    "NASHVILLE_MONITORING_PORT": ("monitoring", "port"),
}
_UNREADABLE = "\ufffd"  # What a byte that is not UTF-8 is read as.
_WRAPPING = f" \t\r\n\"'“”‘’`\ufeff\u200b\xa0{_UNREADABLE}"
_SAVE_AS_UTF8 = "Save it again with the encoding UTF-8: in Notepad, that is under Save As."

Chips = Annotated[int, Field(ge=0, le=MOST_CHIPS)]


def bare_token(pasted: str) -> str:
    """Without what gets copied along with it: quotes, `Bot`, or a name such as `DISCORD_TOKEN=`."""
    for label in (r"(export\s+)?(\w*token|authorization)\s*[=:]", r"bot\s"):
        pasted = re.sub(f"(?i)^{label}", "", pasted.strip(_WRAPPING))
    if not re.fullmatch(r"[!-~]*", bare := pasted.strip(_WRAPPING)):
        raise ValueError("a token has no spaces or accents in it, so copy it again")
    return bare


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    @field_validator("*")
    @classmethod
    def _readable(cls, value: object) -> object:
        if isinstance(value, str) and _UNREADABLE in value:
            raise ValueError(f"it has a letter that is not UTF-8. {_SAVE_AS_UTF8.rstrip('.')}")
        return value

    @field_validator("*", mode="before")
    @classmethod
    def _number_as_typed(cls, value: object, about: ValidationInfo) -> object:
        """By itself pydantic takes `10.000` for 10, and `true` for 1."""
        if cls.model_fields[about.field_name or ""].annotation is not int:
            return value
        if value is True:
            raise ValueError("it takes a number, not `true`")
        if not isinstance(value, str):
            return value
        if "." in value and (advice := separator_advice(value)):
            raise ValueError(advice[0].lower() + advice[1:].removesuffix(". "))
        return value if (number := whole_number(value)) is None else number


class DiscordConfig(Section):
    token: SecretStr = SecretStr("")
    api_url: str = Field(default="https://discord.com/api/v10", pattern=r"^https?://\S+$")
    gateway_url: str = Field(default="wss://gateway.discord.gg/", pattern=r"^(wss?|https?)://\S+$")
    new_dms_a_minute: int = Field(default=60, ge=1, le=60_000)

    @field_validator("token")
    @classmethod
    def _as_pasted(cls, token: SecretStr) -> SecretStr:
        return SecretStr(bare_token(token.get_secret_value()))


class DatabaseConfig(Section):
    url: str = ""

    def url_or_default(self) -> str:
        folder = user_data_path("nashville", appauthor=False)
        return self.url.strip(_WRAPPING) or f"sqlite:///{folder / 'nashville.db'}"


class ChipsConfig(Section):
    starting: Chips = 1_000
    daily: Chips = 100
    rebuy: Chips = 200
    stake_limit: Annotated[int, Field(ge=1, le=MOST_CHIPS)] = 1_000


class PrivacyConfig(Section):
    contact: str = Field(default="", max_length=200)
    retention_days: int = Field(default=30, ge=1, le=365)


class MonitoringConfig(Section):
    port: int = Field(default=0, ge=0, le=65_535)
    host: str = Field(default="127.0.0.1", min_length=1)  # Empty would mean every interface.
    metrics: bool = False


class Config(Section):
    discord: DiscordConfig = DiscordConfig()
    database: DatabaseConfig = DatabaseConfig()
    chips: ChipsConfig = ChipsConfig()
    privacy: PrivacyConfig = PrivacyConfig()
    monitoring: MonitoringConfig = MonitoringConfig()


def load(path: Path | None = None) -> Config:
    """Without a path, `config.toml` in the working folder is read if it is there."""
    if path is None and Path("config.toml").exists():
        path = Path("config.toml")
    if path is None and Path("config.toml.txt").exists():
        raise BadInput("Found config.toml.txt: your editor added `.txt`. Rename it config.toml.")
    settings = _parse(path) if path else {}
    _check_names(settings, path)
    sources = {}
    for variable, (section, key) in ENVIRONMENT.items():
        if value := os.environ.get(variable, "").strip():
            settings.setdefault(section, {})[key] = value
            sources[f"{section}.{key}"] = variable
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        reason = fault["msg"].removeprefix("Value error, ")
        raise BadInput(f"{sources.get(key, path)}: `{key}` cannot be used: {reason}.") from None


def _parse(path: Path) -> dict[str, Any]:
    try:
        with path.expanduser().open("rb") as file:
            raw = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > LARGEST_FILE:
        raise BadInput(f"{path} is over {LARGEST_FILE // 1024} KiB, so it is not a config file.")
    text = re.sub(r"\r\n?", "\n", webencodings.decode(raw, "utf-8")[0])
    try:
        return tomllib.loads(text, parse_float=_float_unless_in_doubt)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} is not valid TOML: {error}. {_advice(text, str(error))}") from None
    except (ValueError, RecursionError):
        raise BadInput(f"{path} has a number or a list that is too large to read.") from None


def _float_unless_in_doubt(text: str) -> float | str:
    """Keeps `10.000` as it was written, so that its key can refuse it."""
    return text if re.fullmatch(rf"\+?{THOUSANDS_OR_FRACTION}", text) else float(text)


def _advice(text: str, error: str) -> str:
    """The likely cause of a syntax error. The line itself is not shown: it may hold the token."""
    if place := re.search(r"line (\d+), column (\d+)", error):
        line = text.split("\n")[int(place[1]) - 1]
        letter = line[int(place[2]) - 1 :][:1] or " "
        if "\0" in line or letter == _UNREADABLE:
            return f"That line is not UTF-8. {_SAVE_AS_UTF8}"
        if letter != " " and unicodedata.category(letter) in ("Zs", "Cf"):
            name = unicodedata.name(letter).lower().replace("no-break", "non-breaking")
            return (
                f"There is a {name} (U+{ord(letter):04X}) there, which you cannot see. "
                "It comes with copied text: delete it, or type the line again."
            )
        value = line.partition("=")[2].partition("#")[0].strip()
        if (
            not value.isdigit()
            and re.fullmatch(r"\d[\d,.'’\s]*[kKmM]?", value)
            and value.count(".") < 3
        ):
            return "Write a number as digits alone, with no separator, like 10000."
    return (
        "Put text in straight quotes, and a Windows path in single ones: "
        "url = 'sqlite:///C:\\data\\nashville.db'."
    )


def _check_names(settings: dict[str, Any], path: Path | None) -> None:
    known = [f"{name}.{key}" for name, section in Config() for key, _ in section]
    for name, section in settings.items():
        is_section = isinstance(section, dict)
        given = [f"{name}.{key}" for key in section] if is_section else [name]
        for key in given:
            if key in known:
                continue
            try:
                hint = f"Write `{key}` as `{one_of('key', key, known)}`."
            except BadInput as error:
                hint = str(error)
            raise BadInput(f"{path}: {hint}")
