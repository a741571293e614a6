"""The `nashville` command. Each subcommand imports what it needs, so that start-up stays quick."""

import asyncio
import gc
import io
import os
import sys
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from bot.cli.advice import how_to_set_a_token
from bot.plugins import load_games
from engine.games import GAMES
from engine.options import declared
from engine.reading import BadInput

if TYPE_CHECKING:
    from bot.config import Config


class GameCommand(TyperCommand):
    """Takes a game's own options, and lists them in its help."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context_settings["ignore_unknown_options"] = True
        self.epilog = "\n\n".join(  # `\b` keeps a paragraph's lines as they are.
            f"\b\n{key}: {rules.pitch}\n {''.join(f' --{name}' for name in declared(rules))}"
            for key, rules in GAMES.items()
        )


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

ConfigPath = Annotated[
    Path | None, typer.Option("--config", metavar="PATH", help="Read this in place of config.toml.")
]
GameWords = Annotated[
    list[str] | None,
    typer.Argument(metavar="GAME [--OPTION VALUE ...]", help="Such as: sealed-poker --ante 5"),
]
Seats = Annotated[str | None, typer.Option(metavar="N", help="The number of seats.")]
Hands = Annotated[str | None, typer.Option(metavar="N", help="How many hands.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class Exported(StrEnum):
    hands = "hands"
    balances = "balances"
    standings = "standings"
    showdowns = "showdowns"
    rounds = "rounds"


class Format(StrEnum):
    jsonl = "jsonl"
    csv = "csv"


def load_config(context: typer.Context, path: Path | None) -> "Config":
    from bot.config import load

    return load(path or context.obj)


def no_token(path: Path | None) -> str:
    return f"No Discord token is set. {how_to_set_a_token(path)}"


@app.callback(invoke_without_command=True)
def nashville(
    context: typer.Context,
    config: ConfigPath = None,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Game-theory game nights. By itself: serves Discord if a token is set, else plays here."""
    if show_version:
        print(f"nashville {version('nashville')}")
        raise typer.Exit
    context.obj = config
    if context.invoked_subcommand is not None:
        return
    if load_config(context, None).discord.token:
        serve(context)
    else:
        print(
            f"{no_token(config)}\nUntil then, here is a table. `play --help` lists more games.\n",
            file=sys.stderr,
        )
        play(context)


@app.command()
def init(
    context: typer.Context,
    config: Annotated[
        Path | None,
        typer.Option("--config", metavar="PATH", help="Write this in place of config.toml."),
    ] = None,
) -> None:
    """Write config.toml here. At a terminal, ask for the token and print the invite link."""
    from bot.cli.init import init

    raise typer.Exit(0 if init(config or context.obj) else 1)


@app.command()
def serve(
    context: typer.Context,
    shard_count: Annotated[
        str | None, typer.Option(metavar="N", help="The number of shards, over all processes.")
    ] = None,
    shards: Annotated[
        str | None, typer.Option(metavar="0,1", help="The shards of this process. Default: all.")
    ] = None,
    config: ConfigPath = None,
) -> None:
    """Migrate the database and run the Discord bot."""
    # Imports then cause no full collection, and most of a move's objects go before they are seen.
    gc.set_threshold(20_000)
    from bot.services.core.shards import read_shards

    held = read_shards(shard_count, shards)
    settings = load_config(context, config)
    if not settings.discord.token:
        raise BadInput(no_token(config or context.obj))
    if not held.is_all and settings.database.url_or_default().lower().startswith("sqlite"):
        raise BadInput(
            "Several processes need PostgreSQL: a SQLite file has one. Leave out `--shards`, "
            "or move the data with `nashville copy-to`."
        )
    from bot.chat.serve import run, serve

    run(serve(settings, held))


@app.command(cls=GameCommand)
def play(
    context: typer.Context,
    words: GameWords = None,
    hands: Hands = None,
    seats: Seats = None,
    bots: Annotated[
        str | None, typer.Option(metavar="A,B", help="Who you play: bots, or .py files.")
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="S", help="Repeatable practice.")] = None,
    config: ConfigPath = None,
) -> None:
    """Play against bots in the terminal, one move a line."""
    from bot.cli.arguments import game_and_options
    from bot.cli.bot_files import bots_for_seats
    from bot.cli.terminal import terminal
    from bot.services.play.terms import read_terms

    game, options = game_and_options(words, required=False)
    terms = read_terms(game, seats, hands, options=options)
    rivals = bots_for_seats(terms.game, bots or "", terms.seats_for(1) - 1)
    with terminal(load_config(context, config), seed) as table:
        table.play(terms, rivals)


@app.command(cls=GameCommand)
def solve(
    words: GameWords = None,
    seats: Seats = None,
    as_json: Json = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it, as a PNG.")
    ] = None,
    chart: Annotated[str | None, typer.Option(metavar="NAME", help="Which chart to draw.")] = None,
    config: ConfigPath = None,
) -> None:
    """Print how the nash bot plays. With it come its value and its exploitability."""
    from bot.cli.arguments import game_and_options
    from bot.cli.solving import print_solution

    print_solution(*game_and_options(words), seats, as_json, plot, chart)


@app.command(cls=GameCommand)
def simulate(
    bots: Annotated[
        str, typer.Option(metavar="A,B,...", help="A bot or a .py file for each seat.")
    ],
    words: GameWords = None,
    hands: Hands = None,
    seed: Annotated[str | None, typer.Option(metavar="S", help="Makes it repeat.")] = None,
    as_json: Json = False,
    config: ConfigPath = None,
) -> None:
    """Play bots against bots, and print what each wins a hand."""
    from bot.cli.arguments import game_and_options
    from bot.cli.simulating import print_simulation

    print_simulation(*game_and_options(words), bots, hands, seed, as_json)


@app.command()
def learn(
    context: typer.Context,
    lesson: Annotated[str | None, typer.Argument(help="A rival. Without one, lists them.")] = None,
    config: ConfigPath = None,
) -> None:
    """Play a rival of the circuit in the terminal."""
    from bot.cli.terminal import terminal

    with terminal(load_config(context, config)) as table:
        table.learn(lesson)


@app.command()
def receipt(
    context: typer.Context,
    table: Annotated[int, typer.Argument(min=1, max=2**63 - 1, help="The table's number.")],
    config: ConfigPath = None,
) -> None:
    """Print a closed table's fairness receipt."""
    from bot.cli.books import print_receipt

    asyncio.run(print_receipt(load_config(context, config), table))


@app.command()
def verify(
    file: Annotated[
        Path, typer.Argument(help="From Fair deal in Discord, or `nashville receipt`.")
    ],
    config: ConfigPath = None,
) -> None:
    """Check a table's fairness receipt, offline. Exits with 1 if it was changed."""
    from bot.cli.verifying import verify

    raise typer.Exit(0 if verify(file) else 1)


@app.command()
def audit(context: typer.Context, config: ConfigPath = None) -> None:
    """Check the books. Exits with 1, and lists each fault, if they are wrong."""
    from bot.cli.books import audit

    raise typer.Exit(0 if asyncio.run(audit(load_config(context, config))) else 1)


@app.command()
def export(
    context: typer.Context,
    what: Annotated[Exported, typer.Argument(help="What to print.")],
    guild: Annotated[
        int | None, typer.Option(metavar="ID", min=0, max=2**63 - 1, help="One server only.")
    ] = None,
    file_format: Annotated[
        Format, typer.Option("--format", help="JSON Lines, or CSV.")
    ] = Format.jsonl,
    night: Annotated[
        int | None, typer.Option(metavar="ID", min=1, max=2**63 - 1, help="One night's hands.")
    ] = None,
    table: Annotated[
        int | None, typer.Option(metavar="ID", min=1, max=2**63 - 1, help="One table's hands.")
    ] = None,
    config: ConfigPath = None,
) -> None:
    """Print finished hands, balances, standings, showdowns or rounds, even while the bot runs."""
    from bot.cli.books import export

    settings = load_config(context, config)
    asyncio.run(export(settings, what, file_format, guild, night_id=night, table_id=table))


@app.command()
def doctor(context: typer.Context, config: ConfigPath = None) -> None:
    """Check the config, database, token and permissions. Exits with 1, and lists each fault."""
    from bot.cli.doctor import doctor

    raise typer.Exit(0 if asyncio.run(doctor(config or context.obj)) else 1)


@app.command()
def backup(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A file that does not exist yet.")],
    config: ConfigPath = None,
) -> None:
    """Copy the SQLite database to a new file. It works while the bot runs."""
    from bot.cli.operations import back_up

    back_up(load_config(context, config), path)


@app.command()
def restore(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A file that `backup` made.")],
    force: Annotated[bool, typer.Option("--force", help="Replace an existing database.")] = False,
    config: ConfigPath = None,
) -> None:
    """Put a backup in place of the SQLite database. Stop the bot first."""
    from bot.cli.operations import restore

    restore(load_config(context, config), path, force)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def copy_to(
    context: typer.Context,
    url: Annotated[str, typer.Argument(help="Like postgresql://user@host/name.")],
    config: ConfigPath = None,
) -> None:
    """Copy the SQLite database to PostgreSQL. The target must be empty. Both are audited."""
    from bot.cli.operations import copy_to

    if context.args:  # Typer would quote them, and they may be the rest of a password.
        raise BadInput(
            "`copy-to` takes one URL, and no flag but `--config`. Put the URL in quotes."
        )
    raise typer.Exit(0 if asyncio.run(copy_to(load_config(context, config), url)) else 1)


def main() -> None:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Windows pipes default to less.
    load_games()
    try:
        app()
    except BadInput as error:
        print(str(error).replace("`", ""), file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # As after `| head`.
