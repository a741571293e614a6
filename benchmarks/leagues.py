"""How well a league ranks its members, and what a ring or a script can gain. All seeded.

`python -m benchmarks.leagues [LEAGUES]`. The bot's own ladders and scoring are used. A member of
strength s takes each bet from the day's equilibrium with chance s, and otherwise at random.
"""

from functools import cache

import numpy as np

from benchmarks.support.report import Report, arguments
from bot.services.rounds.open_rounds import OCCASIONS, Kind
from engine import scoring
from engine.formats import open_round
from engine.games import showdown
from engine.games.showdown import Showdown

DAYS, PRESENCE, RING = 30, 0.8, 4
CARDS = len(showdown.CARDS)


@cache
def equilibrium(ladder):
    """By card and bet, from regret matching. It is only a model of strong play."""
    payoffs = showdown._payoffs(ladder).astype(float)
    regrets, total = np.ones((CARDS, len(ladder))), 0
    for step in range(1, 1_001):
        mix = regrets / regrets.sum(axis=1, keepdims=True)
        values = (payoffs @ mix.ravel()).reshape(mix.shape)
        regrets = np.maximum(regrets + values - (values * mix).sum(axis=1, keepdims=True), 1e-12)
        total += step * mix
    return total / total.sum(axis=1, keepdims=True)


def entries(ladder, strengths, random):
    weight = np.asarray(strengths)[:, None, None]
    mixes = weight * equilibrium(ladder) + (1 - weight) / len(ladder)
    drawn = (mixes.cumsum(axis=2) < random.random((len(mixes), CARDS, 1))).sum(axis=2)
    return list(map(tuple, np.array(ladder)[drawn.clip(max=len(ladder) - 1)].tolist()))


def honest(ladder, field, past, random):
    return {}


def throwing(ladder, field, past, random):
    """The accomplices come every day that their leader does, and bet the ante."""
    return {-n: ladder[:1] * CARDS for n in range(1, RING + 1)} if 0 in field else {}


def aiming(ladder, field, past, random):
    """Each plays the strongest entry it can find that still loses to the leader's."""
    if 0 not in field:
        return {}
    tried, likely = (
        entries(ladder, [1] * 200, random),
        entries(ladder, np.linspace(0, 1, 100), random),
    )
    merit = np.sign(Showdown(ladder).margins(tried, likely)).sum(axis=1)
    merit -= 1_000 * (Showdown(ladder).margins(tried, [field[0]])[:, 0] >= 0)
    return {-n: tried[at] for n, at in enumerate(np.argsort(-merit)[:RING], 1)}


def answering(published):
    """Member 0 best-responds, one change at a time, to all earlier entries that it is shown."""

    def play(ladder, field, past, random):
        known = [
            showdown.carried_over(bets, old, ladder) for old, day in past for bets in published(day)
        ]
        if 0 not in field or not known:
            return {}
        mine = field[0]
        while change := open_round.best_change(Showdown(ladder), mine, known):
            mine = change.entry
        return {0: mine}

    return play


def league(seed, strengths, scheme):
    """Returns the members from first to last. Accomplices have negative numbers."""
    random, days, past = np.random.default_rng(seed), {}, []
    for day in range(DAYS):
        ladder = showdown.ladder_for(seed % 10, day)
        entered = enumerate(entries(ladder, strengths, random))
        field = {member: bets for member, bets in entered if random.random() < PRESENCE}
        field |= scheme(ladder, field, past, random)
        if len(field) >= OCCASIONS[Kind.SHOWDOWN].fewest:
            scores = dict(
                zip(field, open_round.scores(Showdown(ladder), [*field.values()]), strict=True)
            )
            for member, score in scores.items():
                days.setdefault(member, []).append(score)
            past.append((ladder, [field[each] for each in sorted(field, key=scores.get)[::-1]]))

    def merit(member):
        best = scoring.best_of(days[member], scoring.two_thirds(DAYS))
        return scoring.season_total(best, ()), len(days[member])

    return sorted(days, key=merit, reverse=True)


def titles(leagues, size, scheme, accomplices=0):
    """Member 0 is of middling strength, among others of every strength."""
    strengths = [0.5, *np.linspace(0, 1, size - 1 - accomplices)]
    orders = [league(seed, strengths, scheme) for seed in range(leagues)]
    leader, ring = (
        np.mean([won(order[0]) for order in orders]) for won in ((0).__eq__, (0).__ge__)
    )
    return 100 * leader, 100 * ring, 1 + np.mean([order.index(0) for order in orders])


def main(leagues):
    report, graded = Report(), np.linspace(1, 0, 40)
    orders = [league(seed, graded, honest) for seed in range(leagues)]
    fits = [np.corrcoef(order, range(len(order)))[0, 1] for order in orders]
    print(f"     rank correlation in one league: {min(fits):.2f} to {max(fits):.2f}")
    report.at_least("rank correlation of place with strength, mean", np.mean(fits), 0.85)
    schemes = {
        "honest": (honest, 0),
        "four accomplices throw": (throwing, RING),
        "four accomplices aim": (aiming, RING),
        "answers the winners' entries": (answering(lambda day: day[:1]), 0),
        "answers every entry": (answering(lambda day: day), 0),
    }
    for size in (40, 12):
        for name, (scheme, accomplices) in schemes.items():
            leader, ring, place = titles(leagues, size, scheme, accomplices)
            print(
                f"     {size} members, {name}: {leader:.0f}% of titles, mean place {place:.1f}; "
                f"with the accomplices' own, {ring:.0f}%"
            )
            if size == 40 and accomplices:
                report.at_most(f"titles when {name}", leader, 5, "%")
    report.finish()


if __name__ == "__main__":
    main(*arguments(100))
