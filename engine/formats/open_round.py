"""An open round: one sealed entry each, scored by the share of its rivals that it beats."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from engine import options
from engine.field import FieldGame, Ranked, RoundRobin
from engine.games import GAMES, read_game
from engine.games.showdown import Showdown
from engine.moves import Move
from engine.phrases import phrase
from engine.reading import BadInput, slug
from engine.scoring import shares_beaten

# So small that a second account earns less by entering than by claiming its daily chips.
PRIZE_PER_RIVAL = 10
LARGEST_PRIZE = 1_000


class Change(NamedTuple):
    entry: Move
    score: float


class Shift(NamedTuple):
    """How a crowd moved from one round to the next. Each pair is before and after."""

    returned: int
    """How many entered both."""
    changed: int
    lower: int
    """Of those who changed a number, how many went down."""
    averages: tuple[Any, Any] | None = None
    """Numbers, or a list of them for each round. Words have none."""
    medians: tuple[float, float] | None = None


def listed_games() -> list[str]:
    """The listed games that can score a field."""
    return [key for key, rules in GAMES.items() if issubclass(rules, FieldGame)]


def read(name: str, given: str = "") -> FieldGame:
    """A round's game, from its name and options as a person would type them."""
    game = read_game(name, given)
    if not isinstance(game, FieldGame):
        raise BadInput(
            phrase(
                "`{key}` needs a table: use `/play`. A round takes {names}.",
                key=game.key,
                names=", ".join(listed_games()),
            )
        )
    for option in game.stake_options:
        if slug(option) in map(slug, options.split(given)):
            raise BadInput(phrase("A round is free, so it has no `{name}`.", name=option))
    return game


def chosen_options(game: FieldGame) -> dict[str, int | bool | str]:
    return {n: value for n, value in options.values(game).items() if n not in game.stake_options}


def terms_of(game: FieldGame) -> str:
    """A game as it is stored: its key, and then its options."""
    return " ".join([game.key, *(f"{n}={value}" for n, value in chosen_options(game).items())])


def restored(terms: str) -> FieldGame:
    key, _, chosen = terms.partition(" ")
    return _configured(_rules(key), chosen)


def is_installed(terms: str) -> bool:
    return terms.partition(" ")[0] in (Showdown.key, *listed_games())


def title_of(terms: str) -> str:
    """Its key, if the game is no longer installed."""
    return restored(terms).title if is_installed(terms) else terms.partition(" ")[0]


def _rules(key: str) -> type[FieldGame]:
    rules: type | None = Showdown if key == Showdown.key else GAMES.get(key)
    if rules is None or not issubclass(rules, FieldGame):
        raise BadInput(phrase("`{game}` is no longer installed here.", game=key))
    return rules


@lru_cache(maxsize=1_024)
def _configured(rules: type[FieldGame], chosen: str) -> FieldGame:
    return options.configure(rules, options.split(chosen))


def scores(game: FieldGame, field: Sequence[Any], block: slice = slice(None)) -> list[float]:
    """Of a block of the entries: the percentage of rivals beaten, with a draw as half."""
    if isinstance(game, Ranked):
        merits = game.merits(Counter(field))
        return [*shares_beaten(dict(enumerate(merits[pick] for pick in field))).values()][block]
    assert isinstance(game, RoundRobin)
    return _shares(game, field[block], field, len(field) - 1)  # Each draws with itself.


def rescored(
    game: RoundRobin, moves: Mapping[int, Move], before: Mapping[int, float], field: Collection[int]
) -> dict[int, float]:
    """The scores of `field`, from those of an earlier one. Only the changed meetings are played."""

    def leads(ours: Collection[int], theirs: Collection[int]) -> list[int]:
        return _leads(game, [moves[who] for who in ours], [moves[who] for who in theirs])

    kept, new = [who for who in field if who in before], [who for who in field if who not in before]
    gone, rivals = before.keys() - set(field), len(before) - 1
    found = dict(zip(new, leads(new, field), strict=True))
    for who, gained, lost in zip(kept, leads(kept, new), leads(kept, gone), strict=True):
        found[who] = round(before[who] * rivals / 50) - rivals + gained - lost
    return {who: _share(lead, len(field) - 1) for who, lead in found.items()}


def best_change(game: RoundRobin, entry: Move, rivals: Sequence[Move]) -> Change | None:
    """The one change that would have raised the score most. Of equals, the smallest."""
    tried = [entry, *game.changes(entry)]
    shares = _shares(game, tried, rivals, len(rivals))
    best = shares.index(max(shares))
    return Change(tried[best], shares[best]) if best else None


def _shares(
    game: RoundRobin, ours: Sequence[Move], theirs: Sequence[Move], rivals: int
) -> list[float]:
    return [_share(lead, rivals) for lead in _leads(game, ours, theirs)]


def _share(lead: int, rivals: int) -> float:
    return 50 * (rivals + lead) / rivals


def _leads(game: RoundRobin, ours: Sequence[Move], theirs: Sequence[Move]) -> list[int]:
    """For each of `ours`: its wins less its losses."""
    if not (ours and theirs):
        return [0] * len(ours)
    return [int(lead) for lead in np.sign(game.margins(ours, theirs)).sum(axis=1)]


def prize(entrants: int) -> int:
    """A daily winner's chips. A lone entrant has beaten nobody, and gets none."""
    return min(PRIZE_PER_RIVAL * max(entrants - 1, 0), LARGEST_PRIZE)


def shift(before: Mapping[int, Any], after: Mapping[int, Any]) -> Shift:
    """From each round's entries, by entrant. Neither is empty."""
    pairs = [(before[who], after[who]) for who in before.keys() & after.keys()]
    found = Shift(len(pairs), sum(old != new for old, new in pairs), 0)
    first, second = [*before.values()], [*after.values()]
    if any(isinstance(entry, str) for entry in (*first, *second)):
        return found
    found = found._replace(averages=(np.mean(first, 0).tolist(), np.mean(second, 0).tolist()))
    if isinstance(first[0], tuple):
        return found
    lower = sum(new < old for old, new in pairs)
    return found._replace(lower=lower, medians=(median(first), median(second)))
