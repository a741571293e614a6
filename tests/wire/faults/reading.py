"""Reads a message as a person would, with no help from the bot's own code."""

import re

from tests.wire.stand_in import buttons


def title(message):
    return message["embeds"][0].get("title", "") if message["embeds"] else ""


def numbered(pattern, words):
    """The number in the pattern's group, or None."""
    found = re.search(pattern, words)
    return int(found[1]) if found else None


def table_of(message):
    """The number of the table that it shows, or None."""
    return numbered(r"[Tt]able (\d+)$", title(message))


def night_of(message):
    return numbered(r" night (\d+)$", title(message))


def round_revealed(message):
    """The open round whose result it shows."""
    return _last_id(message, "round-result")


def round_offered(message):
    """The `/round` that it takes entries for."""
    return _last_id(message, "round-form")


def _last_id(message, *actions):
    ids = [button["custom_id"] for action in actions for button in offered(message, action)]
    return int(ids[0].rpartition(":")[2]) if ids else None


def lines(message):
    parts = [message["content"]]
    for embed in message["embeds"]:
        parts.append(embed.get("description", ""))
        parts += [each[part] for each in embed.get("fields", ()) for part in ("name", "value")]
    return "\n".join(parts).splitlines()


def offered(message, action):
    """The buttons for one action that can be pressed."""
    return [
        button
        for button in buttons(message)
        if button.get("custom_id", "").partition(":")[0] == action and not button.get("disabled")
    ]
