"""Routes buttons and forms. Each one's id says all that it needs, so it outlasts a restart."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from bot.chat.interactions.request import Request
from bot.screens.core.actions import Action, Arguments
from bot.screens.core.language import say
from bot.services.core.transaction import Refusal

Handler = Callable[[Request, *Arguments], Awaitable[None]]

HANDLERS: dict[str, tuple[Callable[..., Awaitable[None]], list[Callable[[str], Any]]]] = {}
"""By action name, with the type of each argument."""
_AT_A_TABLE: set[str] = set()


def control(action: Action[*Arguments]) -> Callable[[Handler[*Arguments]], Handler[*Arguments]]:
    """Routes an action to a handler, whose annotations convert the arguments from text."""

    def register(handler: Handler[*Arguments]) -> Handler[*Arguments]:
        _, *parameters = inspect.signature(handler).parameters.values()
        HANDLERS[action.name] = handler, [each.annotation for each in parameters]
        if parameters and parameters[0].name == "table_id":
            _AT_A_TABLE.add(action.name)
        return handler

    return register


def table_named_by(action: str) -> int | None:
    name, first, *_ = *action.split(":"), ""
    return int(first) if name in _AT_A_TABLE and first.isdecimal() else None


async def route(request: Request) -> None:
    action = request.action or ""
    try:
        handler, kinds = HANDLERS[action.partition(":")[0]]
        _, *texts = action.split(":", len(kinds))
        arguments = [kind(text) for kind, text in zip(kinds, texts, strict=True)]
    except (KeyError, ValueError):
        raise Refusal(say("That button no longer works. Use `/help` to start again.")) from None
    await handler(request, *arguments)
