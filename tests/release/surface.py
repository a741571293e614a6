"""Describes all that a release promises to keep, as plain data."""

import inspect
from importlib import import_module

import typer

from bot.cli.main import app
from bot.config import ENVIRONMENT, Config

PUBLIC_MODULES = [
    "engine.chance",
    "engine.contract",
    "engine.drama",
    "engine.game",
    "engine.games",
    "engine.options",
    "engine.receipt",
    "engine.solvers",
    "engine.solvers.policy",
]
EXPORTS = [(what, kind) for what in ("hands", "balances", "standings") for kind in ("jsonl", "csv")]


def slash_commands(tree):
    """By full name, each with its options."""
    found = {}

    def visit(prefix, command):
        name, options = f"{prefix} {command['name']}".strip(), command.get("options", [])
        if any(option["type"] in (1, 2) for option in options):
            for option in options:
                visit(name, option)
        else:
            found[name] = {each["name"]: _option(each) for each in options}

    for command in tree.get_commands():
        visit("", command.to_dict(tree))
    return found


def _option(option):
    choices = [each["value"] for each in option.get("choices", [])]
    return {"type": option["type"], "required": option["required"], "choices": choices}


def command_line():
    root = typer.main.get_command(app)
    return {
        name: {each.opts[0]: {"required": each.required} for each in command.params}
        for name, command in {"": root, **root.commands}.items()
    }


def settings():
    return {"keys": Config().model_dump(mode="json"), "environment": ENVIRONMENT}


def public_names():
    """What each public module defines, and the members of its classes."""
    found = {}
    for name in PUBLIC_MODULES:
        module = import_module(name)
        for member, value in vars(module).items():
            home = getattr(value, "__module__", None) or ""
            is_own = home.startswith(name) or f"\n{member} = " in inspect.getsource(module)
            if is_own and not member.startswith("_") and not inspect.ismodule(value):
                found[f"{name}:{member}"] = parameters(value)
                for attribute in _attributes(value):
                    found[f"{name}:{member}.{attribute}"] = parameters(getattr(value, attribute))
    return found


def _attributes(value):
    bases = value.__mro__ if inspect.isclass(value) else ()
    ours = (base for base in bases if base.__module__.startswith("engine"))
    return sorted({name for base in ours for name in vars(base) if not name.startswith("_")})


def parameters(value):
    """In order: `name`, with `*` before it if it is keyword-only and `=` after it if optional."""
    if not (inspect.isfunction(value) or inspect.isclass(value)) or _is_error(value):
        return None
    return [
        "*" * (each.kind == each.KEYWORD_ONLY) + name + "=" * (each.default is not each.empty)
        for name, each in inspect.signature(value).parameters.items()
    ]


def _is_error(value):
    return inspect.isclass(value) and issubclass(value, Exception)
