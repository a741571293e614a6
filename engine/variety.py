"""Which games to offer a group next."""

from collections.abc import Sequence

from engine.games import GAMES

OFFERED = 3


def next_games(people: int, played: Sequence[str], stake_limit: int) -> list[str]:
    """Games that seat the group, of different kinds where they can be. Never the last one played.

    Those not yet played come first, the newest leading, and then those played longest ago.
    Someone alone can play any of them, with bots.
    """
    last_played = {key: turn for turn, key in enumerate(played)}
    able = [
        rules
        for rules in reversed(GAMES.values())
        if (people <= 1 or people in rules.seat_range)
        and rules.key not in played[-1:]
        and rules().round_stake() <= stake_limit
    ]
    able.sort(key=lambda rules: last_played.get(rules.key, -1))
    kinds = [rules.kind for rules in able]
    # The first of every kind comes before the second of any.
    order = sorted(range(len(able)), key=lambda at: kinds[:at].count(kinds[at]))
    return [able[at].key for at in order[:OFFERED]]
