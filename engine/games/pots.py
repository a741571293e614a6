"""What the betting games share: hands, ladders of bets and split pots."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import neg

from engine.chance import Chance
from engine.drama import WEAK, Feat, HandLook, Story
from engine.game import AnyGame, Result, View
from engine.phrases import figure, opening, phrase
from engine.reading import BadInput

HAND_VALUES = 10_000
A_WHISKER = 0.02  # Of the range of hands.
SPAN = {"lowest": 0, "highest": 0.9999}
"""Values for a phrase that gives the range of hands."""


def deal_hands(seats: int, values: int, chance: Chance) -> tuple[int, ...]:
    hands = []
    for label in _hand_labels(seats):  # For so few, a loop is quicker than a comprehension.
        hands.append(chance.draw(label) % values)
    return tuple(hands)


@cache
def _hand_labels(seats: int) -> tuple[str, ...]:
    return tuple([f"hand {seat}" for seat in range(seats)])


def own_hand(hands: Sequence[int], seat: int | None) -> tuple[int | None, ...]:
    shown: list[int | None] = [None] * len(hands)
    if seat is not None:
        shown[seat] = hands[seat]
    return tuple(shown)


def decimal(hand: int) -> str:
    """A hand as a decimal, with every digit, so that hands which look equal are equal."""
    return figure(hand / HAND_VALUES, ".4f")


def meter(hand: int, weaker: int) -> HandLook:
    """The look of a decimal hand that beats `weaker` others."""
    return HandLook("meter", decimal(hand), weaker / (HAND_VALUES - 1))


def looks(game: AnyGame, view: View) -> list[HandLook | None]:
    return [None if hand is None else game.hand_look(hand) for hand in view.hands]


def bluff(
    seat: int, look: HandLook | None, prize: int, detail: Callable[[str], str]
) -> Story | None:
    """None unless the view shows the hand, and it is weak. `detail` is given the hand's name."""
    if look is None or look.strength >= WEAK:
        return None
    return Story(
        Feat.BLUFF, seat, phrase("A bluff takes {prize:,}", prize=prize), opening(detail(look.name))
    )


def photo_finish(seat: int, best: HandLook | None, other: HandLook | None) -> Story | None:
    if best is None or other is None or not 0 < best.strength - other.strength <= A_WHISKER:
        return None
    return edged(seat, best, other)


def edged(seat: int, best: HandLook, other: HandLook) -> Story:
    detail = opening(phrase("{best} edged {other}", best=best.name, other=other.name))
    return Story(Feat.PHOTO_FINISH, seat, phrase("A photo finish"), detail)


def beats(weaker: int, values: int) -> str:
    return phrase("beats {percent}% of hands", percent=100 * weaker // values)


def ladder(ante: int, stack: int, step: int, *, most_antes: int, most_bets: int) -> tuple[int, ...]:
    """The legal bets, from the ante to all-in."""
    if not ante < stack <= ante * most_antes:
        raise BadInput(
            phrase(
                "`stack` must be above `ante` and at most {most_antes} antes: with ante {ante:,}, "
                "from {least:,} to {most:,}.",
                most_antes=most_antes,
                ante=ante,
                least=ante + 1,
                most=ante * most_antes,
            )
        )
    below_all_in = range(ante, stack, step)
    if len(below_all_in) >= most_bets:
        least_step = -((ante - stack) // (most_bets - 1))
        raise BadInput(
            phrase(
                "That makes {count:,} different bets, and the most is {most_bets:,}. Use "
                "`step={least_step}` or more, or a smaller stack.",
                count=len(below_all_in) + 1,
                most_bets=most_bets,
                least_step=least_step,
            )
        )
    return (*below_all_in, stack)


def award(bets: Sequence[int], winners: Sequence[int], luck: int) -> Result:
    """Splits the pot evenly. Each odd chip goes to a different winner, drawn with `luck`."""
    share, odd_chips = divmod(sum(bets), len(winners))
    payoffs = list(map(neg, bets))
    for seat in winners:
        payoffs[seat] += share
    if odd_chips:
        candidates = list(winners)
        for _ in range(odd_chips):
            luck, index = divmod(luck, len(candidates))
            payoffs[candidates.pop(index)] += 1
    return Result(tuple(payoffs), tuple(winners))


def span(ladder: Sequence[int]) -> str:
    """A ladder's range, and its step if it has gaps."""
    least, most, step = ladder[0], ladder[-1], ladder[1] - ladder[0]
    if step > 1:
        return phrase(
            "from {least:,} to {most:,}, in steps of {step:,}", least=least, most=most, step=step
        )
    return phrase("from {least:,} to {most:,}", least=least, most=most)


def end_words(ladder: Sequence[int]) -> dict[str, int]:
    lowest = dict.fromkeys(("min", "minimum"), ladder[0])
    return lowest | dict.fromkeys(("all-in", "all", "max", "maximum", "shove"), ladder[-1])
