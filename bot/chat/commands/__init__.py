"""Each feature's slash commands, buttons and bulletins: read the input, call a service, show it."""

from typing import Any

from bot.chat.commands import (
    admin,
    chips,
    coaching,
    daily_number,
    guidance,
    nights,
    privacy,
    seasons,
    tables,
)

_FEATURES = (tables, chips, guidance, coaching, nights, seasons, daily_number, admin, privacy)

COMMANDS: list[Any] = [command for feature in _FEATURES for command in feature.COMMANDS]
