"""Each feature's slash commands, buttons and bulletins: read the input, call a service, show it."""

from importlib import import_module
from pkgutil import walk_packages

from discord.app_commands import Command, ContextMenu, Group

_FEATURES = [import_module(each.name) for each in walk_packages(__path__, f"{__name__}.")]

COMMANDS = {
    each.name: each
    for feature in _FEATURES
    for each in vars(feature).values()
    if isinstance(each, ContextMenu) or (isinstance(each, Command | Group) and each.parent is None)
}.values()
"""All that any file in this folder declares."""
