"""The settings of the bot's application, in Discord's developer portal, that decide if it works."""

from collections.abc import Iterator
from typing import Any

import yarl

from bot.chat.api.permissions import invite_link


def faults(interactions_url: str | None, requires_code_grant: bool) -> Iterator[str]:
    """Each setting that stops the bot from working, with its mend."""
    if interactions_url:
        yield (
            "no command reaches this bot. Clear Interactions Endpoint URL on the General "
            "Information page."
        )
    if requires_code_grant:
        yield "no invite link works. Turn off Requires OAuth2 Code Grant on the Bot page."


def install_settings(application_id: int) -> dict[str, Any]:
    """Has Discord's own Add App ask for what the invite link does, and only in a server."""
    asked = yarl.URL(invite_link(application_id)).query
    in_a_server = {"scopes": asked["scope"].split(), "permissions": asked["permissions"]}
    return {"integration_types_config": {"0": {"oauth2_install_params": in_a_server}}}


def adds_the_bot(application: Any) -> bool:
    """Whether Add App installs the bot, and not only its commands."""
    in_a_server = application.get("integration_types_config", {}).get("0", {})
    return "bot" in (in_a_server.get("oauth2_install_params") or {}).get("scopes", ())
