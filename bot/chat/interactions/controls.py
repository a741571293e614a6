"""Routes buttons and forms. Each one's id says all that it needs, so it outlasts a restart."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from bot.chat.interactions.request import Request
from bot.services.core.transaction import Refusal

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])

_CONTROLS: dict[str, Callable[..., Awaitable[None]]] = {}


def control(name: str) -> Callable[[Handler], Handler]:
    """Routes ids of the form `name:a:b` to a handler. Its annotations convert the arguments."""

    def register(handler: Handler) -> Handler:
        _CONTROLS[name] = handler
        return handler

    return register


async def route(request: Request) -> None:
    data: Any = request.interaction.data
    name, *texts = data["custom_id"].split(":")
    try:
        handler = _CONTROLS[name]
        _, *parameters = inspect.signature(handler).parameters.values()
        arguments = [each.annotation(text) for each, text in zip(parameters, texts, strict=True)]
    except (KeyError, ValueError):
        raise Refusal("That button no longer works. Use `/help` to start again.") from None
    await handler(request, *arguments)
