"""The tree of commands: it gives Discord their descriptions in each language."""

import json
from hashlib import sha256

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from bot.chat.interactions.app import App, Interaction
from bot.screens.core.catalogues import CATALOGUES, language_of
from bot.screens.core.language import SPOKEN, say, speaking

_DESCRIPTIONS = (
    Location.command_description,
    Location.group_description,
    Location.parameter_description,
)


class Tree(app_commands.CommandTree[App]):
    def __init__(self, client: App) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )

    async def interaction_check(self, interaction: Interaction) -> bool:
        """Runs before an autocomplete too, which has no `Request` to choose its language."""
        SPOKEN.set(language_of(interaction.locale.value))
        return True

    def digest(self) -> str:
        """Changes with any command or catalogue. `to_dict` alone leaves translations out."""
        digest = sha256(json.dumps([each.to_dict(self) for each in self.get_commands()]).encode())
        for code, path in CATALOGUES.items():
            digest.update(code.encode() + path.read_bytes())
        return digest.hexdigest()

    async def register(self) -> None:
        await self.set_translator(_Descriptions())
        await self.sync()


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
