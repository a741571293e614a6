"""Chances and averages, rounded for a reader."""

ALWAYS, RARE = 0.999, 0.005
"""Chances that advice treats as certain, and as too small to mention."""


def percent(chance: float) -> str:
    """A chance as a percentage. It says 0% and 100% only of what is as good as certain."""
    if 1e-6 < chance < 0.0095:
        return f"{chance * 100:.2g}%"
    if 0.995 <= chance < 0.9995:
        return f"{chance:.1%}"
    return f"{max(chance, 0):.0%}"


def chips(average: float) -> str:
    """An average amount without its sign, which the words around it give."""
    size = abs(average)
    return f"{size:,.0f}" if size >= 1000 else f"{round(size, 2):g}"


def about(average: float) -> str:
    """An estimate, with no more digits than it deserves and no sign: `20 chips`, `4.5 chips`."""
    size = abs(average)
    amount = f"{size:,.0f}" if size >= 10 else f"{size:.2g}" if size >= 1 else f"{round(size, 2):g}"
    return f"{amount} chip{'s' * (amount != '1')}"


def outcome(average: float) -> str:
    """What someone does on average: `wins 4.5 chips`."""
    amount = chips(average)
    if amount == "0":
        return "breaks even"
    return f"{'wins' if average > 0 else 'loses'} {amount} chip{'s' * (amount != '1')}"
