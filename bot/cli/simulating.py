"""`nashville simulate`: bots against bots, with a standard error."""

import json
import secrets
import sys
from hashlib import sha256

from rich.console import Console
from rich.progress import Progress

from bot.screens.core import words
from engine.game import AnyGame
from engine.games import make_game
from engine.opponents import OPPONENTS, opponents_for
from engine.reading import BadInput, number_between, one_of
from engine.simulation import Simulation
from engine.solvers import solve

DEFAULT_HANDS = 100_000
MOST_HANDS = 1_000_000_000
HANDS_BETWEEN_UPDATES = 100


def print_simulation(
    name: str, given: str, bots: str, hands: str | None, seed: str | None, as_json: bool
) -> None:
    game = make_game(name, given)
    names = _read_bots(game, bots)
    count = number_between("hands", DEFAULT_HANDS if hands is None else hands, 1, MOST_HANDS)
    used_seed = secrets.token_hex(4) if seed is None else seed
    # An argument that is not UTF-8 arrives with surrogates in it.
    secret = sha256(used_seed.encode(errors="surrogatepass")).digest()
    simulation = Simulation(game, names, solve(game, len(names)), secret)
    _play(simulation, count)
    results = list(zip(names, simulation.estimates(), strict=True))
    if as_json:
        seats = [{"bot": bot, "mean": mean, "stderr": error} for bot, (mean, error) in results]
        print(json.dumps({"hands": simulation.hands, "seed": used_seed, "seats": seats}))
        return
    print(f"{game.title}, {len(names)} seats: {words.stakes(game)}")
    played = f"{simulation.hands:,} hand{'s' * (simulation.hands > 1)}"
    swapped = ", with the roles alternating" if game.round_hands > 1 else ""
    print(f"{played}{swapped}. Winnings in {game.unit_name}s a hand, ± one standard error:\n")
    for bot, (mean, error) in results:
        print(f"{bot:<9}{mean:+9.4f} ± {'unknown' if error is None else f'{error:.4f}'}")
    if seed is None:
        print(f"\nTo repeat this run, add --seed {used_seed}")


def _read_bots(game: AnyGame, text: str) -> list[str]:
    names = [one_of("bot", word, OPPONENTS) for word in text.replace(",", " ").split()]
    offered = opponents_for(game)
    for name in names:
        if name not in offered:
            raise BadInput(f"`{name}` does not play {game.key}. Choose from: {', '.join(offered)}.")
    if len(names) not in game.seat_range:
        least, most = game.seat_range[0], game.seat_range[-1]
        raise BadInput(
            f"`--bots` names one bot for each seat, and {game.key} has "
            f"{least if least == most else f'{least} to {most}'} seats. "
            f"For example: --bots {','.join(offered[:least])}"
        )
    return names


def _play(simulation: Simulation, hands: int) -> None:
    watched = sys.stderr.isatty()
    with Progress(console=Console(stderr=True), transient=True, disable=not watched) as progress:
        task = progress.add_task("Dealing", total=hands)
        while simulation.hands < hands:
            simulation.play(min(HANDS_BETWEEN_UPDATES, hands - simulation.hands))
            progress.update(task, completed=simulation.hands)
