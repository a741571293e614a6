"""`/night`: game nights."""

from typing import Any

COMMANDS: list[Any] = []
