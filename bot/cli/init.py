"""`nashville init`: writes a config file. At a terminal, it asks for the token and checks it."""

import asyncio
import json
import os
import sys
from getpass import getpass
from pathlib import Path

from pydantic import SecretStr

import bot
from bot.cli.advice import USUAL_CONFIG, WHERE_TOKENS_ARE, how_to_set_a_token
from bot.config import DiscordConfig, bare_token, load
from engine.reading import BadInput

TRIES = 3
EXAMPLE = Path(bot.__file__).parents[1] / "config.example.toml"  # In a clone, and in a wheel.


def init(given: Path | None) -> bool:
    """False if a token was saved that could not be checked."""
    path = (given or USUAL_CONFIG).expanduser()
    if os.path.lexists(path):
        raise BadInput(
            f"{path} exists, and `init` never overwrites. `nashville doctor` checks it. "
            "To start again, move it away."
        )
    if not os.access(path.parent, os.W_OK):  # Before anyone fetches a token for nothing.
        raise BadInput(f"{path.parent.resolve()} is not a folder that this user can write in.")
    if sys.stdin and sys.stdin.isatty():
        return _with_token(path)
    _without_token(path)
    return True


def _without_token(path: Path) -> None:
    _write(path, "")
    settings = load(path).discord
    if not settings.token:
        print(f"It has no token yet. {how_to_set_a_token(path)}")
        return
    from bot.chat.checkup import Unreachable, set_up

    print("It has no token: the one in DISCORD_TOKEN is used.")
    try:
        print(*asyncio.run(set_up(settings)) or ["Discord refuses that token."], sep="\n")
    except Unreachable as error:
        print(f"That token is not checked: {error}")


def _with_token(path: Path) -> bool:
    from bot.chat.checkup import Unreachable, set_up

    settings = load(EXAMPLE).discord  # The defaults, and what the environment says.
    print(f"Get your bot's token at {WHERE_TOKENS_ARE}.", file=sys.stderr)
    for _ in range(TRIES):
        try:
            token = bare_token(getpass("Paste it here, where it will not show. Enter skips: "))
        except EOFError:
            token = ""
        except ValueError:
            print("A token has no spaces or accents in it. Copy it again.", file=sys.stderr)
            continue
        if not token:
            _without_token(path)
            return True
        try:
            found = asyncio.run(set_up(settings.model_copy(update={"token": SecretStr(token)})))
        except Unreachable as error:
            _save_token(path, token, settings)
            print(f"The token is saved, but not checked: {error}")
            print(f"`{_command(path)} doctor` tries again, and prints the invite link.")
            return False
        if found:
            _save_token(path, token, settings)
            print(*found, sep="\n")
            print(f"Then start it from this folder with `{_command(path)}`.")
            return True
        print(
            "Discord refused that. It wants the latest token from the Bot page, and not the "
            "Application ID, Public Key or Client Secret.",
            file=sys.stderr,
        )
    raise BadInput("Nothing was written. Run `nashville init` again when you have the token.")


def _save_token(path: Path, token: str, from_environment: DiscordConfig) -> None:
    _write(path, token)
    if from_environment.token.get_secret_value() not in ("", token):
        print("DISCORD_TOKEN holds another token, which wins over the file. Unset it.")


def _write(path: Path, token: str) -> None:
    text = EXAMPLE.read_text("utf-8").replace('token = ""', f"token = {json.dumps(token)}")
    try:
        handle = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {path}.")


def _command(path: Path) -> str:
    return "nashville" if path == USUAL_CONFIG else f"nashville --config {path}"
