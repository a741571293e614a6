"""Reads `config.toml` and the environment. `config.example.toml` describes every key."""

import codecs
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator

from engine.options import MOST_CHIPS
from engine.reading import BadInput, one_of

LARGEST_FILE = 64 * 1024
ENVIRONMENT = {
    "DISCORD_TOKEN": ("discord", "token"),
    "NASHVILLE_DATABASE_URL": ("database", "url"),
    "NASHVILLE_API_URL": ("discord", "api_url"),
    "NASHVILLE_GATEWAY_URL": ("discord", "gateway_url"),
    "NASHVILLE_NEW_DMS_A_MINUTE": ("discord", "new_dms_a_minute"),
    "NASHVILLE_MONITORING_PORT": ("monitoring", "port"),
}
_WRAPPING = " \t\r\n\"'“”‘’`\ufeff\u200b\xa0"

Chips = Annotated[int, Field(ge=0, le=MOST_CHIPS)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class DiscordConfig(Section):
    token: SecretStr = SecretStr("")
    api_url: str = Field(default="https://discord.com/api/v10", pattern=r"^https?://\S+$")
    gateway_url: str = Field(default="wss://gateway.discord.gg/", pattern=r"^(wss?|https?)://\S+$")
    new_dms_a_minute: int = Field(default=60, ge=1, le=60_000)

    @field_validator("token")
    @classmethod
    def _as_pasted(cls, token: SecretStr) -> SecretStr:
        pasted = token.get_secret_value().strip(_WRAPPING)
        bare = re.sub(r"(?i)^bot\s+", "", pasted).strip(_WRAPPING)
        if not re.fullmatch(r"[!-~]*", bare):
            raise ValueError("a token has no spaces or accents in it, so copy it again")
        return SecretStr(bare)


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
    try:
        return tomllib.loads(re.sub(r"\r\n?", "\n", _decode(raw)))
    except tomllib.TOMLDecodeError as error:
        # The line itself is not shown: it may hold the token.
        raise BadInput(
            f"{path} is not valid TOML: {error}. Put text in straight quotes, and a Windows path "
            "in single ones: url = 'sqlite:///C:\\data\\nashville.db'."
        ) from None


def _decode(raw: bytes) -> str:
    """The file as text. Notepad and PowerShell also save UTF-16 and the Windows code page."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")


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
