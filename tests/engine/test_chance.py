import hashlib
import hmac
from collections import Counter

import numpy as np

from engine.chance import Chance, hand_seed
from engine.games import make_game
from engine.policy import Node


def test_a_deal_follows_the_documented_recipe():
    secret = bytes(range(32))
    seed = hmac.new(secret, b"111,222:3", hashlib.sha256).digest()
    hands = [
        int(hashlib.sha256(seed + b"hand %d" % seat).hexdigest(), 16) % 10_000 for seat in (0, 1)
    ]
    dealt = make_game("sealed-poker").deal(2, Chance(hand_seed(secret, ["111", "222"], 3)))
    assert list(dealt.hands) == hands


def test_draws_follow_a_mix_and_never_take_a_move_with_no_chance():
    node = Node(("a", "b", "c", "d"), np.array([[1, 0, 0, 0], [0, 0.25, 0.75, 0]]))
    fractions = [0, 1 - 2**-53, *(Chance(b"seed").fraction(str(n)) for n in range(4000))]
    drawn = Counter(node.draw(5000, 10_000, fraction) for fraction in fractions)
    assert drawn.keys() == {"b", "c"}
    assert 900 < drawn["b"] < 1100
    assert node.draw(4999, 10_000, 0.9) == "a"
