"""Reads `GAME --OPTION VALUE ...`, whose options differ from game to game."""

from engine.games import DEFAULT_GAME, GAMES
from engine.reading import BadInput, echo


def game_and_options(words: list[str] | None, required: bool = True) -> tuple[str, str]:
    """The game's name, and its options as the text that `/play` takes."""
    game, pairs, rest = None, [], iter(words or [])
    for word in rest:
        if "=" in word:
            pairs.append(word)
        elif word.startswith("--"):
            value = next(rest, "--")
            if value.startswith("--"):
                raise BadInput(f"{echo(word)} is not a flag. An option takes a value: --ante 5.")
            pairs.append(f"{word}={value}")
        elif game is None:
            game = word
        else:
            raise BadInput(f"I cannot read {echo(word)}. Write options like --ante 5.")
    if game is None and required:
        raise BadInput(f"Name a game: {', '.join(GAMES)}.")
    return game or DEFAULT_GAME, " ".join(pairs)
