"""What the turn-based games share: their prompts and the story of a hand."""

from collections.abc import Mapping, Sequence

from engine.game import AnyGame, Ask, View

PAST = {
    "fold": "folded",
    "check": "checked",
    "call": "called",
    "limp": "matched the big blind",
    "raise": "raised",
    "bet": "bet the pot",
}


def ask(labels: Mapping[str, str], words: Mapping[str, str]) -> Ask:
    """`labels` is by move, from the most passive to the most aggressive."""
    *others, last = (f"`{move}`" for move in labels)
    return Ask(
        verb="bet",
        moves=tuple(labels),
        default="check" if "check" in labels else "fold",
        quick={label: move for move, label in labels.items()},
        prompt=f"Your turn: {', '.join(others)} or {last}." if others else f"You can only {last}.",
        words={**{move: move for move in labels}, **words},
    )


def situation(
    game: AnyGame, view: View, names: Sequence[str], pot: int, mover: int, to_call: int
) -> list[str]:
    """`to_call` is the mover's price, or 0 if they cannot call. Others are told whose it is."""
    story = [f"{names[seat]} {game.move_text(move)}" for seat, move in view.actions]
    payer = "" if view.seat == mover else f" {names[mover]}"
    price = f" A call costs{payer} **{to_call:,}**." if to_call else ""
    return [f"So far: {', then '.join(story)}."] * bool(story) + [f"The pot is **{pot:,}**.{price}"]
