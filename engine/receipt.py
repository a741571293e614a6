"""A closed table's receipt, and its check. docs/fairness.md describes the format."""

import json
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any

from engine.chance import Chance, Deck, commitment, hand_seed
from engine.game import AnyGame, Move, Result, Step
from engine.games import make_game
from engine.reading import BadInput

FORMAT = "nashville-receipt-1"
LARGEST_FILE = 2**20
MOST_HANDS = 100

_HEADER = {
    "table": "The table's number",
    "game": "The game",
    "rules_version": "The rules version",
    "options": "The list of options",
    "commitment": "The commitment",
    "secret": "The secret",
    "public_values": "The list of public values",
}
_HAND = {
    "players": "list of players",
    "deal": "deal",
    "moves": "list of moves",
    "payoffs": "payoff",
}
_NOT_OURS = "That is not a Nashville receipt."

Receipt = dict[str, Any]


class Mismatch(Exception):
    """The first thing in a receipt that does not check out."""


def hand_entry(
    game: AnyGame,
    seed: bytes,
    players: Sequence[str],
    steps: Sequence[Mapping[int, Move]],
    payoffs: Sequence[int] | None,
) -> dict[str, Any]:
    """One hand as a receipt has it. `payoffs` is None for a refunded hand."""
    return {
        "players": list(players),
        "deal": _drawn(game.deal(len(players), Chance(seed))),
        "moves": [{str(seat): as_json(step[seat]) for seat in sorted(step)} for step in steps],
        "payoffs": None if payoffs is None else list(payoffs),
    }


def as_json(value: Any) -> Any:
    """A move, or a part of a state, as it is once JSON has been read back."""
    if isinstance(value, Deck):
        return list(value.cards)
    return [as_json(each) for each in value] if isinstance(value, tuple) else value


def sealed(header: Mapping[str, Any], hands: list[dict[str, Any]]) -> Receipt:
    receipt = {"format": FORMAT, **header, "hands": hands}
    return receipt | {"checksums": {path: _digest(value)[:8] for path, _, value in _parts(receipt)}}


def fingerprint(receipt: Receipt) -> str:
    """A digest to compare with the one that the bot gave, since anyone can redo the checksums."""
    return _digest([value for _, _, value in _parts(receipt)])[:32]


def parse(raw: bytes) -> Receipt:
    if len(raw) > LARGEST_FILE:
        raise BadInput(f"That file is over {LARGEST_FILE // 2**20} MiB, so it is not a receipt.")
    try:
        receipt = json.loads(raw)
    except UnicodeDecodeError:
        raise BadInput(
            "That file is not JSON in UTF-8. If it is a receipt, it was saved in another "
            "encoding or cut short: download it again."
        ) from None
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and FORMAT in error.doc:
            raise BadInput("That receipt is cut short or damaged. Download it again.") from None
        raise BadInput(f"{_NOT_OURS} It is not JSON.") from None
    if not isinstance(receipt, dict) or receipt.get("format") != FORMAT:
        raise BadInput(f"{_NOT_OURS} Its `format` should be {FORMAT}.")
    hands = receipt.get("hands")
    if not isinstance(hands, list) or not all(isinstance(hand, dict) for hand in hands):
        raise BadInput(f"{_NOT_OURS} It has no list of hands.")
    if len(hands) > MOST_HANDS or not isinstance(receipt.get("checksums"), dict):
        raise BadInput(f"{_NOT_OURS} It needs checksums, and at most {MOST_HANDS} hands.")
    return receipt


def check(receipt: Receipt) -> None:
    """Raises `Mismatch` at the first edit: by its checksum, or else by dealing the hands again."""
    parts = list(_parts(receipt))
    for path, name, value in parts:
        if receipt["checksums"].get(path) != _digest(value)[:8]:
            raise Mismatch(f"{name} was changed ({path}).")
    if len(parts) != len(receipt["checksums"]):
        raise Mismatch(f"Hand {len(receipt['hands']) + 1} was removed.")
    try:
        game = make_game(receipt["game"], receipt["options"])
        secret = bytes.fromhex(receipt["secret"])
        if commitment(secret) != receipt["commitment"]:
            raise Mismatch("The secret does not match the commitment.")
        if receipt["rules_version"] != game.rules_version:
            raise BadInput("That receipt is for another version of the game's rules.")
        for number, hand in enumerate(receipt["hands"], 1):
            _check_hand(game, hand_seed(secret, receipt["public_values"], number), number, hand)
    except BadInput:
        raise
    except (TypeError, ValueError, AttributeError, KeyError):
        raise BadInput(f"{_NOT_OURS} One of its values is of the wrong kind.") from None


def _check_hand(game: AnyGame, seed: bytes, number: int, hand: Mapping[str, Any]) -> None:
    state = game.deal(game.check_seats(len(hand["players"])), Chance(seed))
    if _drawn(state) != hand["deal"]:
        raise Mismatch(f"Hand {number}'s deal does not come from the secret and public values.")
    for written in hand["moves"]:
        step = game.next_step(state)
        moves = {
            int(seat): tuple(move) if isinstance(move, list) else move
            for seat, move in written.items()
        }
        asks = step.asks if isinstance(step, Step) else {}
        if (
            not asks
            or moves.keys() != asks.keys()
            or not all(asks[s].allows(moves[s]) for s in asks)
        ):
            raise Mismatch(f"Hand {number} has a move that the rules do not allow.")
        state = game.advance(state, moves)
    end = game.next_step(state)
    if hand["payoffs"] != (list(end.payoffs) if isinstance(end, Result) else None):
        raise Mismatch(f"Hand {number}'s payoffs do not follow from its deal and moves.")


def _drawn(state: Any) -> dict[str, Any]:
    """A first state's fields. Single numbers are text, since they may not fit a double."""
    fields = state._asdict().items()
    return {
        name: as_json(value) if isinstance(value, tuple | Deck) else str(value)
        for name, value in fields
        if value
    }


def _parts(receipt: Receipt) -> Iterator[tuple[str, str, Any]]:
    for key, name in _HEADER.items():
        yield key, name, receipt.get(key)
    for index, hand in enumerate(receipt["hands"]):
        for key, name in _HAND.items():
            yield f"hands[{index}].{key}", f"Hand {index + 1}'s {name}", hand.get(key)


def _digest(value: Any) -> str:
    return sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
