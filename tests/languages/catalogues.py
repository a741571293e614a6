"""Starts a language's catalogue, or brings it up to date with the code.

`python -m tests.languages.catalogues [CODE ...]`. Without a code, it updates them all.
"""

import ast
import sys
from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from discord import app_commands

from bot.chat.commands import COMMANDS
from bot.screens.core.catalogues import CATALOGUES, FOLDER

ROOT = Path(__file__).parents[2]
DESCRIPTION = "Describes a command or an option: at most 100 characters."
SOURCES = sorted(path for top in ("bot", "engine") for path in (ROOT / top).rglob("*.py"))


def descriptions(commands=COMMANDS):
    for command in commands:
        if isinstance(command, app_commands.Group):
            yield command.description
            yield from descriptions(command.commands)
        elif isinstance(command, app_commands.Command):
            yield command.description
            yield from (each.description for each in command.parameters)


def literals(source):
    """Each template with its context. Babel's own extractor misreads one call inside another."""
    for call in ast.walk(ast.parse(source)):
        match call:
            case ast.Call(ast.Name("phrase" | "say"), [ast.Constant(text)]):
                yield call.lineno, text, None
            case ast.Call(ast.Name("phrase_as" | "say_as"), [context, text]):
                yield call.lineno, text.value, context.value
            case ast.Call(ast.Name("plural" | "say_plural"), [one, many, _]):
                yield call.lineno, (one.value, many.value), None


@cache
def template():
    """Every phrase in the code. Each names its file and no line, so that it seldom changes."""
    found = Catalog()
    for path in SOURCES:
        for _, text, context in sorted(literals(path.read_text()), key=lambda each: each[0]):
            found.add(text, locations=[(path.relative_to(ROOT).as_posix(), None)], context=context)
    for text in descriptions():
        found.add(text, auto_comments=[DESCRIPTION])
    return found


def read(path):
    with path.open("rb") as file:
        return read_po(file)


def updated(catalogue):
    """As a file. An entry whose English has changed comes back empty, to be translated anew."""
    header = dict(catalogue.mime_headers)
    catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    for each in catalogue:
        each.flags -= {"python-format", "python-brace-format"}
    catalogue.mime_headers = header.items()
    written = BytesIO()
    write_po(written, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    return written.getvalue()


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def untranslated(catalogue):
    """The bot leaves a fuzzy entry in English too."""
    return [each.id for each in catalogue if each.fuzzy or not all(forms(each.string))]


def started(code):
    comment = f"# Nashville in {code}. Say here who translated it, and who has checked it."
    return Catalog(code.replace("-", "_"), header_comment=comment, project="Nashville", fuzzy=False)


if __name__ == "__main__":
    for code in sys.argv[1:] or CATALOGUES:
        path = FOLDER / f"{code.replace('-', '_')}.po"
        path.write_bytes(updated(read(path) if path.exists() else started(code)))
        empty = len(untranslated(read(path)))
        print(f"{path.relative_to(ROOT)}: {empty:,} entries to translate")
