"""`/privacy`: a person's own data."""

from typing import Any

COMMANDS: list[Any] = []
