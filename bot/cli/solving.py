"""`nashville solve`: a policy for a program, or for a person."""

import json
import sys
from pathlib import Path

from bot.screens import charts
from bot.screens.coach.guide import table_sections
from bot.screens.coach.strategy import policy_lines
from engine import options
from engine.game import AnyGame
from engine.games import make_game
from engine.games.smallest_number import SmallestNumber
from engine.policy import Packed, Policy
from engine.reading import BadInput, number_between, one_of, slug
from engine.solvers import measure, prize, solve


def print_solution(
    name: str, given: str, seats: str | None, as_json: bool, plot: Path | None, chart: str | None
) -> None:
    chosen = options.split(given)
    payout = chosen.pop("payout", "stake") if slug(name) == slug(SmallestNumber.key) else "stake"
    game = make_game(name, chosen)
    about: dict[str, object] = {"game": game.key, "options": options.values(game)}
    if one_of("payout", payout, ("stake", "prize")) == "prize":
        count = number_between("seats", seats or game.default_seats, 2, prize.LARGEST_CROWD)
        policy, terms, unit = prize.equilibrium(count), "free entry for a prize", "prize"
        value, exploitability = prize.measure(count, policy)
        about |= {"options": {"payout": "prize"}, "approximate": count > prize.LARGEST_EXACT}
    else:
        count = game.check_seats(seats or game.default_seats)
        policy, terms, unit = solve(game, count), game.options_text(), game.unit_name
        value, exploitability = measure(game, count, policy)
    if plot:
        _plot(game, count, policy, plot, chart)
    if as_json:
        _print_json(
            about | {"seats": count, "value": value, "exploitability": exploitability}, policy
        )
        return
    print(f"{game.title}, {count:,} seats: {terms}")
    if about.get("approximate"):
        print("An approximation: solved and measured for a Poisson crowd of this mean size.")
    print(
        f"Value to the {(*game.roles, 'first seat')[0]}: {round(value, 6) + 0:.6f} {unit}s a hand"
    )
    print(f"Exploitability: {max(exploitability, 0) * 1000:.6f} thousandths of one {unit}")
    if isinstance(policy, Packed):
        for heading, lines in table_sections(game, count, policy):
            print(f"\n{heading}:", *(f"  {line.replace('**', '')}" for line in lines), sep="\n")
        print(f"\n--json lists all {len(policy):,} points of play.")
    else:
        print("", *policy_lines(game, policy), sep="\n")


def _plot(game: AnyGame, seats: int, policy: Policy, path: Path, chart: str | None) -> None:
    names = charts.chart_names(game)
    name = one_of("chart", chart, names) if chart else next(iter(names))
    if path.suffix.lower() not in (".png", ""):
        raise BadInput("A chart is a PNG, so give `--plot` a name that ends in .png.")
    try:
        path.write_bytes(charts.strategy_chart(game, seats, policy, name).png)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
    print(f"Drew the {name} chart in {path}. --chart takes: {', '.join(names)}.", file=sys.stderr)


def _print_json(about: dict[str, object], policy: Policy) -> None:
    """Prints a policy row by row. A deep stack's is too large to hold as Python objects."""
    write = sys.stdout.write
    write(json.dumps(about).removesuffix("}") + ', "policy": {')
    for index, (line, node) in enumerate(policy.items()):
        write(f'{", " * bool(index)}{json.dumps(line)}: {{"actions": {json.dumps(node.actions)}')
        for number, row in enumerate(node.rows):
            write((", " if number else ', "rows": [') + json.dumps(row.tolist()))
        write("]}")
    write("}}\n")
