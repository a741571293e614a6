"""`nashville solve`: a policy for a program, or for a person."""

import json
import sys

from bot.screens import words
from bot.screens.strategy import policy_lines
from engine import options
from engine.games import make_game
from engine.solvers import measure, solve
from engine.solvers.policy import Policy


def print_solution(name: str, given: str, seats: str | None, as_json: bool) -> None:
    game = make_game(name, given)
    count = game.check_seats(game.default_seats if seats is None else seats)
    policy = solve(game, count)
    value, exploitability = measure(game, count, policy)
    if as_json:
        about = {"game": game.key, "seats": count, "options": options.values(game)}
        _print_json(about | {"value": value, "exploitability": exploitability}, policy)
        return
    print(f"{game.title}, {count} seats: {words.stakes(game)}")
    print(f"Value to the first seat: {round(value, 6) + 0:.6f} {game.unit_name}s a hand")
    print(
        f"Exploitability: {max(exploitability, 0) * 1000:.6f} thousandths of one {game.unit_name}"
    )
    print("", *policy_lines(game, policy), sep="\n")


def _print_json(about: dict[str, object], policy: Policy) -> None:
    """Row by row: a deep stack has millions of chances, too many to hold as Python objects."""
    write = sys.stdout.write
    write(json.dumps(about).removesuffix("}") + ', "policy": {')
    for index, (line, node) in enumerate(policy.items()):
        write(f'{", " * bool(index)}{json.dumps(line)}: {{"actions": {json.dumps(node.actions)}')
        for number, row in enumerate(node.rows):
            write((", " if number else ', "rows": [') + json.dumps(row.tolist()))
        write("]}")
    write("}}\n")
