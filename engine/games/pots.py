"""What the betting games share: hands, ladders of bets and split pots."""

from collections.abc import Sequence
from functools import cache
from operator import neg

from engine.chance import Chance
from engine.drama import WEAK, Feat, HandLook, Story
from engine.game import AnyGame, Result, View
from engine.reading import BadInput

HAND_VALUES = 10_000
A_WHISKER = 0.02  # Of the range of hands.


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
    return f"0.{hand:04d}"


def meter(hand: int, weaker: int) -> HandLook:
    """The look of a decimal hand that beats `weaker` others."""
    return HandLook("meter", decimal(hand), weaker / (HAND_VALUES - 1))


def looks(game: AnyGame, view: View) -> list[HandLook | None]:
    return [None if hand is None else game.hand_look(hand) for hand in view.hands]


def bluff(seat: int, look: HandLook | None, prize: int, deed: str) -> Story | None:
    """None unless the view shows the hand, and it is weak."""
    if look is None or look.strength >= WEAK:
        return None
    return Story(Feat.BLUFF, seat, f"A bluff takes {prize:,}", f"{look.name.capitalize()} {deed}")


def photo_finish(seat: int, best: HandLook | None, other: HandLook | None) -> Story | None:
    if best is None or other is None or not 0 < best.strength - other.strength <= A_WHISKER:
        return None
    return edged(seat, best, other)


def edged(seat: int, best: HandLook, other: HandLook) -> Story:
    detail = f"{best.name.capitalize()} edged {other.name}"
    return Story(Feat.PHOTO_FINISH, seat, "A photo finish", detail)


def beats(weaker: int, values: int) -> str:
    return f"beats {100 * weaker // values}% of hands"


def ladder(ante: int, stack: int, step: int, *, most_antes: int, most_bets: int) -> tuple[int, ...]:
    """The legal bets, from the ante to all-in."""
    if not ante < stack <= ante * most_antes:
        raise BadInput(
            f"`stack` must be above `ante` and at most {most_antes} antes: with ante {ante:,}, "
            f"from {ante + 1:,} to {ante * most_antes:,}."
        )
    below_all_in = range(ante, stack, step)
    if len(below_all_in) >= most_bets:
        least_step = -((ante - stack) // (most_bets - 1))
        raise BadInput(
            f"That makes {len(below_all_in) + 1:,} different bets, and the most is {most_bets:,}. "
            f"Use `step={least_step}` or more, or a smaller stack."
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


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def chips(amount: int) -> str:
    return f"{amount:,} chip{'s' * (amount != 1)}"


def gaps(ladder: Sequence[int]) -> str:
    """Ends a sentence about a ladder, if it has gaps."""
    step = ladder[1] - ladder[0]
    return f", in steps of {step:,}" if step > 1 else ""


def end_words(ladder: Sequence[int]) -> dict[str, int]:
    lowest = dict.fromkeys(("min", "minimum"), ladder[0])
    return lowest | dict.fromkeys(("all-in", "all", "max", "maximum", "shove"), ladder[-1])
