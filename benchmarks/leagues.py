"""How well a season of daily puzzles ranks its members, and what a ring or a script can gain.

`python -m benchmarks.leagues [SEASONS]`. It is seeded, and uses the bot's own rotation, rough
starts, hints and scoring. A member of strength s begins with their rough start, and takes each
good step from it with chance s. In the showdown a step is one card's bet from the equilibrium. In
castles, whose equilibrium only breaks even, it is one of four changes that beat more rough starts.
In the number it is a pick from as many numbers as there are members.
"""

from collections import Counter
from functools import cache, lru_cache
from itertools import product

import numpy as np

from benchmarks.support.report import Report, arguments
from engine import puzzles, scoring
from engine.formats import open_round
from engine.games import showdown
from engine.games.castles import Castles, marched
from engine.games.showdown import CARDS, Showdown
from engine.puzzles.base import TRIES
from engine.puzzles.showdown import LITTLE

DAYS, PRESENCE, RING, FEWEST, CHANGES = 30, 0.8, 4, 3, 4
CLUBS = 3
"""Seasons share this many servers' puzzles, so that each is solved once. Secrets still differ."""


@cache
def showdown_mix(ladder):
    """By card and bet, from regret matching. It is only a model of strong play."""
    payoffs = showdown._payoffs(ladder).astype(float)
    regrets, total = np.ones((len(CARDS), len(ladder))), 0
    for step in range(1, 1_001):
        mix = regrets / regrets.sum(axis=1, keepdims=True)
        values = (payoffs @ mix.ravel()).reshape(mix.shape)
        regrets = np.maximum(regrets + values - (values * mix).sum(axis=1, keepdims=True), 1e-12)
        total += step * mix
    return (total / total.sum(axis=1, keepdims=True)).cumsum(axis=1)


@cache
def likely_plans(game):
    """What a member expects of the others: rough starts, but none that anybody was given."""
    return [*map(puzzles.puzzle_of(game, b"a guess").rough_start, range(40))]


@cache
def improved(game, plan):
    change = open_round.best_change(game, plan, likely_plans(game))
    return change.entry if change else plan


def entry_of(puzzle, member, strength, size, random):
    game, entry = puzzle.game, puzzle.rough_start(member)
    if isinstance(game, Showdown):
        rungs = (showdown_mix(game.bets)[:, :-1] < random.random((len(CARDS), 1))).sum(axis=1)
        is_strong = random.random(len(CARDS)) < strength
        return tuple(np.where(is_strong, np.array(game.bets)[rungs], entry).tolist())
    if isinstance(game, Castles):
        for _ in range(random.binomial(CHANGES, strength)):
            entry = improved(game, entry)
        return entry
    return int(random.integers(1, size + 1)) if random.random() < strength else entry


def by_the_hint(puzzle, entry):
    """The next entry of someone who reads the hint, and knows no more than its words."""
    game = puzzle.game
    if not isinstance(game, Showdown | Castles) or not (weakest := puzzle.weakest(entry)):
        return entry
    if isinstance(game, Castles):
        needy, spare = weakest
        return marched(entry, min(2, entry[spare]), spare, needy)
    card, rungs = weakest
    step = np.sign(rungs) * (2 if abs(rungs) <= LITTLE else 6)
    rung = np.clip(game.bets.index(entry[card]) + step, 0, len(game.bets) - 1)
    return (*entry[:card], game.bets[rung], *entry[card + 1 :])


def following_hints(puzzle, member):
    """Sends the rough start, changes it by each hint, and goes back to whichever scored best."""
    tried = [puzzle.rough_start(member)]
    while len(tried) < TRIES:
        tried.append(by_the_hint(puzzle, tried[-1]))
    return max(tried, key=lambda entry: puzzle.trial(entry).score)


@lru_cache(maxsize=100 * DAYS)
def puzzle_on(seed, day):
    game = puzzles.game_for(puzzles.ROTATE, seed % CLUBS, day)
    return puzzles.puzzle_of(game, f"{seed} {day}".encode())


def honest(puzzle, field, random):
    return {}


def throwing(puzzle, field, random):
    """The accomplices come every day that their leader does, with an entry that loses to all."""
    game = puzzle.game
    if isinstance(game, Showdown):
        thrown = game.bets[:1] * len(CARDS)
    else:
        thrown = (game.troops, *[0] * (len(game.worth) - 1)) if isinstance(game, Castles) else 999
    return {-n: thrown for n in range(1, RING + 1)} if 0 in field else {}


def aiming(puzzle, field, random):
    """Each plays the strongest entry that it can find and that still loses to the leader's."""
    game = puzzle.game
    if 0 not in field:
        return {}
    if not isinstance(game, Showdown | Castles):  # They cancel the smallest of the others' picks.
        return dict(zip(range(-RING, 0), (n for n in range(1, 9) if n != field[0]), strict=False))
    tried = [entry_of(puzzle, 1_000 + nth, 1, 0, random) for nth in range(40)]
    merit = np.sign(game.margins(tried, puzzle.house_field)).sum(axis=1)
    merit -= 1_000 * (game.margins(tried, [field[0]])[:, 0] >= 0)
    return {-n: tried[at] for n, at in enumerate(np.argsort(-merit)[:RING], 1)}


def scripted(puzzle, field, random):
    """Member 0 best-responds, a change at a time, to a model of the members. It sees no entry."""
    game = puzzle.game
    if 0 not in field:
        return {}
    if not isinstance(game, Showdown | Castles):
        return {0: entry_of(puzzle, 0, 1, len(field) // 2, random)}
    strengths = enumerate(np.linspace(0, 1, 60), 1_000)
    likely, mine = [entry_of(puzzle, *each, 0, random) for each in strengths], field[0]
    while change := open_round.best_change(game, mine, likely):
        mine = change.entry
    return {0: mine}


def season(seed, strengths, scheme=honest):
    """Returns the members from first to last. Accomplices have negative numbers."""
    random, days = np.random.default_rng(seed), {}
    for day in range(DAYS):
        puzzle = puzzle_on(seed, day)
        field = {
            member: entry_of(puzzle, member, strength, len(strengths), random)
            for member, strength in enumerate(strengths)
            if random.random() < PRESENCE
        }
        field |= scheme(puzzle, field, random)
        if len(field) >= FEWEST:
            scores = open_round.scores(puzzle.game, [*field.values()])
            for member, score in zip(field, scores, strict=True):
                days.setdefault(member, []).append(score)

    def merit(member):
        best = scoring.best_of(days[member], scoring.two_thirds(DAYS))
        return scoring.season_total(best, ()), len(days[member])

    return sorted(days, key=merit, reverse=True)


def skill(report, seasons, size):
    orders = [season(seed, np.linspace(1, 0, size)) for seed in range(seasons)]
    fits = [np.corrcoef(order, range(len(order)))[0, 1] for order in orders]
    print(f"     rank correlation in one season: {min(fits):.2f} to {max(fits):.2f}")
    report.at_least("rank correlation of place with strength, mean", np.mean(fits), 0.85)


def hints(report, seasons, size):
    """Half follow the hints, and half send their start. One of each is compared, on each day."""
    days = {}
    for seed, day in product(range(max(1, seasons // 4)), range(DAYS)):
        puzzle = puzzle_on(seed, day)
        if isinstance(puzzle.game, Showdown | Castles):
            field = [following_hints(puzzle, member) for member in range(size // 2)]
            field += map(puzzle.rough_start, range(size // 2, size))
            followers, senders = np.split(np.array(open_round.scores(puzzle.game, field)), 2)
            days.setdefault(puzzle.game.key, []).append(np.mean(followers > senders))
    for key, shares in days.items():
        report.at_least(f"{key}: days when hints beat no change", 100 * np.mean(shares), 65, "%")


def luck(report, seasons, size):
    """Everyone sends their rough start. The limit is what fair lots pass 99 times in 100."""
    most = max(Counter(season(seed, [0] * size)[0] for seed in range(seasons)).values())
    lots = np.random.default_rng(0).multinomial(seasons, [1 / size] * size, 10_000).max(axis=1)
    report.at_most("most titles for one who never changes a start", most, np.quantile(lots, 0.99))


def schemes(report, seasons, size):
    """Member 0 is of middling strength, among others of every strength."""
    for name, scheme, accomplices in (
        ("honest", honest, 0),
        ("four accomplices throw", throwing, RING),
        ("four accomplices aim", aiming, RING),
        ("a script plays", scripted, 0),
    ):
        strengths = [0.5, *np.linspace(0, 1, size - 1 - accomplices)]
        orders = [season(seed, strengths, scheme) for seed in range(seasons)]
        winners = np.array([order[0] for order in orders])
        titles, place = 100 * np.mean(winners == 0), 1 + np.mean([each.index(0) for each in orders])
        print(
            f"     {name}: {titles:.0f}% of titles, mean place {place:.1f}; "
            f"with the accomplices' own, {np.mean(winners <= 0):.0%}"
        )
        if scheme is throwing:
            report.at_most(f"titles when {name}", titles, 5, "%")


def main(seasons):
    report = Report()
    for size in (12, 40):
        print(f"Among {size} members")
        for measure in (skill, hints, luck, schemes):
            measure(report, seasons, size)
    report.finish()


if __name__ == "__main__":
    main(*arguments(100))
