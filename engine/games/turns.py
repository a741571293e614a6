"""What the turn-based games share: their prompts and the story of a hand."""

from collections.abc import Mapping, Sequence
from functools import reduce

from engine.game import AnyGame, Ask, Move, View
from engine.phrases import either, joined, listed, phrase, phrase_as, sentences

NAMES: dict[Move, str] = {
    "fold": phrase_as("move", "fold"),
    "check": phrase_as("move", "check"),
    "call": phrase_as("move", "call"),
    "limp": phrase_as("move", "limp"),
    "raise": phrase_as("move", "raise"),
    "min-raise": phrase_as("move", "min-raise"),
    "triple": phrase_as("move", "triple"),
    "bet": phrase_as("move", "bet"),
}
"""Each move as an order, which is also a word to type for it."""
PAST = {
    "fold": phrase("folded"),
    "check": phrase("checked"),
    "call": phrase("called"),
    "limp": phrase("matched the big blind"),
    "raise": phrase("raised"),
    "bet": phrase("bet the pot"),
}


def name(move: Move) -> str:
    return NAMES.get(move) or str(move)


def after(moves: Sequence[Move]) -> str:
    """A point of the hand, by the moves that led to it. Empty for the start."""
    if not moves:
        return ""
    each = (phrase_as("a move made", "a {move}", move=name(move)) for move in moves)
    return phrase("after {moves}", moves=listed(each))


def ask(labels: Mapping[str, str], words: Mapping[str, str]) -> Ask:
    """`labels` is by move, from the most passive to the most aggressive."""
    moves = either(joined("", ["`", name(move), "`"]) for move in labels)
    return Ask(
        verb="bet",
        moves=tuple(labels),
        default="check" if "check" in labels else "fold",
        quick={label: move for move, label in labels.items()},
        prompt=phrase("Your turn: {moves}.", moves=moves)
        if len(labels) > 1
        else phrase("You can only {moves}.", moves=moves),
        words={**{move: move for move in labels}, **words},
    )


def situation(
    game: AnyGame, view: View, names: Sequence[str], pot: int, mover: int, to_call: int
) -> list[str]:
    """`to_call` is the mover's price, or 0 if they cannot call. Others are told whose it is."""
    lines, price = [], ""
    if deeds := [
        phrase_as("who did what", "{name} {move}", name=names[seat], move=game.move_text(move))
        for seat, move in view.actions
    ]:
        story = reduce(
            lambda first, second: phrase("{first}, then {second}", first=first, second=second),
            deeds,
        )
        lines.append(phrase("So far: {story}.", story=story))
    if to_call and view.seat == mover:
        price = phrase("A call costs **{to_call:,}**.", to_call=to_call)
    elif to_call:
        price = phrase("A call costs {name} **{to_call:,}**.", name=names[mover], to_call=to_call)
    return [*lines, sentences(phrase("The pot is **{pot:,}**.", pot=pot), price)]
