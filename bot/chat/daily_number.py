"""`/number`: the server's daily round of smallest number."""

from typing import Any

COMMANDS: list[Any] = []
