"""Reads a message as a person would, with no help from the bot's own code."""

import re

from tests.wire.stand_in import EPHEMERAL, buttons

CHANNELS = range(10_000, 2**40)
"""The ids of servers' channels. A DM channel's is a snowflake, and so far larger."""


def is_public(message):
    return int(message["channel_id"]) in CHANNELS and not message["flags"] & EPHEMERAL


def table_of(message):
    """The number of the table that it shows, or None."""
    title = message["embeds"][0].get("title", "") if message["embeds"] else ""
    found = re.search(r"[Tt]able (\d+)$", title)
    return int(found[1]) if found else None


def offered(message, action):
    """The buttons for one action that can be pressed."""
    return [
        button
        for button in buttons(message)
        if button.get("custom_id", "").startswith(f"{action}:") and not button.get("disabled")
    ]
