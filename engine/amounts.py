"""Chances and averages, rounded for a reader."""

from engine.phrases import figure, joined, phrase, plural

ALWAYS, RARE = 0.999, 0.005
"""Chances that advice treats as certain, and as too small to mention."""


def percent(chance: float) -> str:
    """A chance as a percentage. It says 0% and 100% only of what is as good as certain."""
    if 1e-6 < chance < 0.0095:
        return joined("", [figure(chance * 100, ".2g"), "%"])
    return figure(max(chance, 0), ".1%" if 0.995 <= chance < 0.9995 else ".0%")


def chips(average: float) -> str:
    """An average amount without its sign, which the words around it give."""
    size = abs(average)
    return figure(size, ",.0f") if size >= 1000 else figure(round(size, 2), "g")


def about(average: float) -> str:
    """An estimate, with no more digits than it deserves and no sign: `20 chips`, `4.5 chips`."""
    size = abs(average)
    size = round(size, 0 if size >= 10 else 1 if size >= 1 else 2)
    return plural("{amount} chip", "{amount} chips", size, amount=chips(size))


def outcome(average: float) -> str:
    """What someone does on average: `wins 4.5 chips`."""
    size, amount = round(abs(average), 2), chips(average)
    if not size:
        return phrase("breaks even")
    if average > 0:
        return plural("wins {amount} chip", "wins {amount} chips", size, amount=amount)
    return plural("loses {amount} chip", "loses {amount} chips", size, amount=amount)


def whole(amount: int) -> str:
    return plural("{amount} chip", "{amount} chips", amount, amount=figure(amount))
