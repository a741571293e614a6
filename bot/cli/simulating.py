"""`nashville simulate`: bots against bots, with a standard error."""

import json
import random
import secrets
import sys
from contextlib import redirect_stdout
from hashlib import sha256
from itertools import cycle, islice

from rich.console import Console
from rich.progress import Progress

from bot.cli.bot_files import load_bot, split_bots
from engine.family import Bot
from engine.game import AnyGame
from engine.games import make_game
from engine.opponents import NASH, opponents_for, usual_bot
from engine.opponents.scripted import BotFault
from engine.reading import BadInput, number_between
from engine.simulation import Simulation
from engine.solvers import solve

DEFAULT_HANDS = 100_000
MOST_HANDS = 1_000_000_000
HANDS_BETWEEN_UPDATES = 100


def print_simulation(
    name: str, given: str, bots: str, hands: str | None, seed: str | None, as_json: bool
) -> None:
    game = make_game(name, given)
    count = number_between("hands", DEFAULT_HANDS if hands is None else hands, 1, MOST_HANDS)
    used_seed = secrets.token_hex(4) if seed is None else seed
    # An argument that is not UTF-8 arrives with surrogates in it.
    secret = sha256(used_seed.encode(errors="surrogatepass")).digest()
    random.seed(sha256(secret).digest())  # For a bot from a file that makes its own draws.
    with redirect_stdout(sys.stderr):  # What such a bot prints must not spoil the results.
        players = _read_bots(game, bots)
        equilibrium = solve(game, len(players)) if usual_bot(game) == NASH else {}
        simulation = Simulation(game, players, equilibrium, secret)
        try:
            _play(simulation, count)
        except BotFault as fault:
            raise fault.in_hand(simulation.hands) from None
    names = [bot.name for bot in players]
    results = list(zip(names, simulation.estimates(), strict=True))
    if as_json:
        seats = [{"bot": bot, "mean": mean, "stderr": error} for bot, (mean, error) in results]
        print(json.dumps({"hands": simulation.hands, "seed": used_seed, "seats": seats}))
        return
    print(f"{game.title}, {len(names)} seats: {game.options_text()}")
    played = f"{simulation.hands:,} hand{'s' * (simulation.hands > 1)}"
    swapped = ", with the roles alternating" if game.round_hands > 1 else ""
    print(f"{played}{swapped}. Winnings in {game.unit_name}s a hand, ± one standard error:\n")
    width = max(9, *map(len, names))
    for bot, (mean, error) in results:
        print(f"{bot:<{width}}{mean:+9.4f} ± {'unknown' if error is None else f'{error:.4f}'}")
    if seed is None:
        print(f"\nTo repeat this run, add --seed {used_seed}")


def _read_bots(game: AnyGame, text: str) -> list[Bot]:
    bots = [load_bot(game, name) for name in split_bots(text)]
    if len(bots) not in game.seat_range:
        least, most = game.seat_range[0], game.seat_range[-1]
        raise BadInput(
            f"`--bots` names one bot for each seat, and {game.key} has "
            f"{least if least == most else f'{least} to {most}'} seats. "
            f"For example: --bots {','.join(islice(cycle(opponents_for(game)), least))}"
        )
    return bots


def _play(simulation: Simulation, hands: int) -> None:
    watched = sys.stderr.isatty()
    with Progress(console=Console(stderr=True), transient=True, disable=not watched) as progress:
        task = progress.add_task("Dealing", total=hands)
        while simulation.hands < hands:
            simulation.play(min(HANDS_BETWEEN_UPDATES, hands - simulation.hands))
            progress.update(task, completed=simulation.hands)
