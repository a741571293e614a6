"""A server's settings: what its moderators chose, over the operator's defaults."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from bot.services.transaction import Tx


@dataclass(frozen=True)
class Settings:
    starting: int
    daily: int
    stake_limit: int
    timezone: ZoneInfo


def settings_of(tx: Tx, guild_id: int) -> Settings:
    return Settings(tx.chips.starting, tx.chips.daily, tx.chips.stake_limit, ZoneInfo("UTC"))
