"""`/admin`: a server's settings and its moderators' tools."""

from typing import Any

COMMANDS: list[Any] = []
