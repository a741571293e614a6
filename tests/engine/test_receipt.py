import json

import pytest

from engine import options, receipt
from engine.chance import commitment, hand_seed
from engine.game import replay
from engine.games import make_game
from engine.reading import BadInput

SECRET = bytes(range(32))


def written():
    game, moves, hands = make_game("sealed-poker"), [{0: 40, 1: 20}], []
    for number in (1, 2):
        seed = hand_seed(SECRET, ["11", "22"], number)
        payoffs = game.next_step(replay(game, 2, seed, moves)).payoffs
        hands.append(receipt.hand_entry(game, seed, ["Ann", "bot:nash"], moves, payoffs))
    header = {"table": "7", "game": game.key, "rules_version": 1, "options": options.values(game)}
    secrets = {
        "commitment": commitment(SECRET),
        "secret": SECRET.hex(),
        "public_values": ["11", "22"],
    }
    return receipt.parse(json.dumps(receipt.sealed(header | secrets, hands)).encode())


def edited(*path, to):
    whole = part = written()
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = to
    return whole


def test_an_honest_receipt_checks_out():
    assert receipt.check(written()) is None


@pytest.mark.parametrize(
    ("path", "to", "plainly", "with_new_checksums"),
    [
        (["secret"], "00" * 32, "The secret was", "does not match the commitment"),
        (["commitment"], "0" * 64, "The commitment was", "does not match the commitment"),
        (["public_values", 1], "23", "public values was", "Hand 1's deal"),
        (["options", "stack"], 30, "options was", "Hand 1 has a move"),
        (["hands", 1, "deal", "hands", 0], 9999, "Hand 2's deal was", "Hand 2's deal"),
        (["hands", 1, "moves", 0, "1"], 21, "Hand 2's list of moves was", "Hand 2's payoffs"),
        (["hands", 0, "payoffs"], [21, -21], "Hand 1's payoff was", "Hand 1's payoffs"),
        (["hands", 0, "moves", 0, "0"], 41, "Hand 1's list of moves was", None),
        (["hands", 0, "players", 0], "Eve", "Hand 1's list of players was", None),
        (["hands", slice(1, 2)], [], "Hand 2 was removed", None),
    ],
)
def test_the_first_change_is_named(path, to, plainly, with_new_checksums):
    changed = edited(*path, to=to)
    with pytest.raises(receipt.Mismatch, match=plainly):
        receipt.check(changed)
    forged = receipt.sealed(changed, changed["hands"])
    assert receipt.fingerprint(forged) != receipt.fingerprint(written())
    if with_new_checksums:
        with pytest.raises(receipt.Mismatch, match=with_new_checksums):
            receipt.check(forged)


def test_a_receipt_for_other_rules_is_not_judged_by_these():
    changed = edited("rules_version", to=2)
    with pytest.raises(BadInput, match="another version"):
        receipt.check(receipt.sealed(changed, changed["hands"]))


@pytest.mark.parametrize("to", [None, 5, "x", [], {"a": []}])
@pytest.mark.parametrize(
    "path", [["secret"], ["options"], ["public_values"], ["hands", 0, "moves"]], ids=str
)
def test_a_forgery_of_the_wrong_shape_gets_a_clear_error(path, to):
    changed = edited(*path, to=to)
    with pytest.raises((receipt.Mismatch, BadInput)):
        receipt.check(receipt.sealed(changed, changed["hands"]))


@pytest.mark.parametrize(
    ("raw", "advice"),
    [
        (json.dumps(written()).encode()[:300], "cut short"),
        (b" " * (2**20 + 1), "over 1 MiB"),
        (b"\x89PNG\xff", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b'{"name": "package"}', "not a Nashville receipt"),
    ],
    ids=lambda value: str(value[:12]),
)
def test_a_truncated_huge_or_foreign_file(raw, advice):
    with pytest.raises(BadInput, match=advice):
        receipt.parse(raw)
