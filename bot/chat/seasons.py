"""`/season`: seasons and their standings."""

from typing import Any

COMMANDS: list[Any] = []
