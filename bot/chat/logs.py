"""Logs to standard error, with no token in them."""

import logging
import re
from importlib.metadata import version
from platform import python_version
from typing import TextIO

import discord

_TOKEN_IN_URL = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.%-]+")


class WithoutTokens(logging.Formatter):
    """Blanks out tokens, which a network error can quote in its URL or its headers."""

    def __init__(self, bot_token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._bot_token = bot_token

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record).replace(self._bot_token, "[token]")
        return _TOKEN_IN_URL.sub(r"\1[token]", line)


class VersionFirst(logging.StreamHandler[TextIO]):
    """Heads the log with the version. It waits for a record, so a refused start stays one line."""

    _has_begun = False

    def emit(self, record: logging.LogRecord) -> None:
        if not self._has_begun:
            self._has_begun = True
            words = f"Nashville {version('nashville')}, on Python {python_version()}"
            heading = logging.LogRecord(__name__, logging.INFO, "", 0, words, None, None)
            heading.created, heading.msecs = record.created, record.msecs
            super().emit(heading)
        super().emit(record)


def log_to_stderr(bot_token: str) -> None:
    handler = VersionFirst()
    handler.setFormatter(WithoutTokens(bot_token))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    for chatty in ("alembic", "discord.client"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # We use no voice.
