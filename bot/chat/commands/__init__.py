"""Each feature's slash commands, buttons and bulletins: read the input, call a service, show it."""

from typing import Any

from bot.chat.commands import (
    admin,
    coach,
    daily_number,
    guide,
    match_queue,
    nights,
    play,
    privacy,
    records,
    seasons,
    wallets,
)

_FEATURES = (
    play,
    wallets,
    records,
    guide,
    coach,
    nights,
    seasons,
    match_queue,
    daily_number,
    admin,
    privacy,
)

COMMANDS: list[Any] = [command for feature in _FEATURES for command in feature.COMMANDS]
