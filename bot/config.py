"""Reads `config.toml` and the environment. `config.example.toml` describes every key."""

import errno
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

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
    "NASHVILLE_BACKUP_FOLDER": ("database", "backup_folder"),
    "NASHVILLE_API_URL": ("discord", "api_url"),
    "NASHVILLE_GATEWAY_URL": ("discord", "gateway_url"),
    "NASHVILLE_NEW_DMS_A_MINUTE": ("discord", "new_dms_a_minute"),
    "NASHVILLE_MONITORING_PORT": ("monitoring", "port"),
}
_WRAPPING = " \t\r\n\"'“”‘’`\ufeff\u200b\xa0"
_SYNTAX = (
    "Put text in straight quotes, and a Windows path in single ones. Write a number as digits, "
    "with no separator. Type a pasted line again, since it may hide a non-breaking space. "
    "The file must be UTF-8."
)

Chips = Annotated[int, Field(ge=0, le=MOST_CHIPS)]


def bare_token(pasted: str) -> str:
    """Without what gets copied along with it: quotes, `Bot`, or a name such as `DISCORD_TOKEN=`."""
    for label in (r"(export\s+)?(\w*token|authorization)\s*[=:]", r"bot\s"):
        pasted = re.sub(f"(?i)^{label}", "", pasted.strip(_WRAPPING))
    if not re.fullmatch(r"[!-~]*", bare := pasted.strip(_WRAPPING)):
        raise ValueError("a token has no spaces or accents in it, so copy it again")
    return bare


def data_folder() -> Path:
    return user_data_path("nashville", appauthor=False)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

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
    url: str = Field(default="", repr=False)  # It may hold a password.
    backup_folder: str = ""

    def url_or_default(self) -> str:
        return self.url.strip(_WRAPPING) or f"sqlite:///{data_folder() / 'nashville.db'}"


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
    settings = _parse(path.expanduser()) if path else {}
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
        if path.stat().st_size > LARGEST_FILE:
            raise OSError(errno.EFBIG, f"it is over {LARGEST_FILE // 1024} KiB")
        return tomllib.loads(path.read_text("utf-8-sig"), parse_float=_float_unless_in_doubt)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(
            f"{path} is not UTF-8. Save it again with the encoding UTF-8: in Notepad, that is "
            "under Save As."
        ) from None
    except (ValueError, RecursionError) as error:  # The line is not shown: it may hold a secret.
        raise BadInput(f"{path} is not valid TOML: {error}. {_SYNTAX}") from None


def _float_unless_in_doubt(text: str) -> float | str:
    """Keeps `10.000` as it was written, so that its key can refuse it."""
    return text if re.fullmatch(rf"\+?{THOUSANDS_OR_FRACTION}", text) else float(text)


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
