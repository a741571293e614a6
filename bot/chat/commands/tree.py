"""The tree of commands: registers them, and answers whatever never reaches a command's handler."""

import asyncio
import logging
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from bot.chat.api import internals, refusals
from bot.chat.interactions.app import App, Interaction
from bot.chat.interactions.request import Request
from bot.screens.core.catalogues import language_of
from bot.screens.core.language import SPOKEN, say, speaking
from bot.services.core.transaction import Refusal

log = logging.getLogger(__name__)

SUGGEST_SECONDS = 2  # Of the 3 that Discord waits. Suggestions cannot be deferred.
_DESCRIPTIONS = (
    Location.command_description,
    Location.group_description,
    Location.parameter_description,
)
_COMPARED = (
    *("name", "name_localizations", "description", "description_localizations", "type", "value"),
    *("required", "autocomplete", "min_value", "max_value", "min_length", "max_length", "nsfw"),
    "default_member_permissions",
)
_COMPARED_IN_ANY_ORDER = ("contexts", "integration_types", "channel_types")


class Tree(app_commands.CommandTree[App]):
    def __init__(self, client: App) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )

    async def register(self) -> None:
        """Writes the commands only if Discord has others, since it limits such writes."""
        words = _Descriptions()
        ours = [await each.get_translated_payload(self, words) for each in self.get_commands()]
        _, theirs = await refusals.attempt(internals.registered_commands(self.client))
        if _by_name(ours) != _by_name(theirs or []):
            if await refusals.is_done(internals.register_commands(self.client, ours)):
                log.info("Registered the commands")
            else:
                log.warning("The commands are not registered. Discord keeps those that it had")

    async def interaction_check(self, interaction: Interaction) -> bool:
        """Takes autocomplete from discord.py, which sends no answer after an error."""
        if interaction.type != discord.InteractionType.autocomplete:
            return True
        SPOKEN.set(language_of(interaction.locale.value))
        try:
            await interaction.response.autocomplete(await _suggestions(interaction))
        except refusals.UNDELIVERED as error:
            is_relayed = "role" in (interaction.data or {})
            self.client.lost_answers.note(error, is_relayed=is_relayed)
        return False

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await Request(interaction).handle(partial(_explain, error))


async def _suggestions(interaction: Interaction) -> list[app_commands.Choice[Any]]:
    try:
        # Shielded, so that a slow read is not cancelled inside the database's driver.
        finding = asyncio.shield(internals.suggestions(interaction))
        return await asyncio.wait_for(finding, SUGGEST_SECONDS)
    except TimeoutError:
        log.warning("Suggestions took over %s s, so none were offered", SUGGEST_SECONDS)
    except Exception:
        log.exception("Suggestions failed, so none were offered")
    return []


async def _explain(error: app_commands.AppCommandError, _: Request) -> None:
    if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        log.warning(
            "A command is not this version's. If another program has registered its own with this "
            "token, a restart brings ours back. %s",
            str(error).partition(". ")[0],
        )
        raise Refusal(say("That command has changed or gone. Restart Discord, and use `/help`."))
    if isinstance(error, app_commands.TransformerError):
        raise Refusal(say("I cannot use one of those options. Pick it again from Discord's list."))
    raise error


def _by_name(commands: list[dict[str, Any]]) -> dict[object, object]:
    return {(each["name"], each.get("type", 1)): _essentials(each) for each in commands}


def _essentials(part: dict[str, Any]) -> object:
    """A command, option or choice, without the differences that Discord's storing of it makes.

    Discord adds fields of its own, drops those that are empty or false, and quotes some numbers.
    """
    given = {
        key: value if isinstance(value, dict) else str(value)
        for key in _COMPARED
        if (value := part.get(key)) is not False and value not in (None, "", {})
    }
    unordered = [sorted(part.get(key) or ()) for key in _COMPARED_IN_ANY_ORDER]
    within = [list(map(_essentials, part.get(key) or ())) for key in ("options", "choices")]
    return given, unordered, within


class _Descriptions(app_commands.Translator):
    """Names and choices stay as they are, since the manual and our own messages quote them."""

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        if context.location not in _DESCRIPTIONS:
            return None
        with speaking(locale.value):
            said = say(string.message)
        return None if said == string.message else said
