"""Describes the commands and settings of a release, as plain data."""

import typer

from bot.cli.main import app
from bot.config import ENVIRONMENT, Config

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
