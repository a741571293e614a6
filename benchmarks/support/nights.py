"""Past game nights, written straight into a scratch database."""

from functools import partial

from benchmarks.support.scratch import insert_rows


def insert_ranked_nights(tx, nights, size, game, member, season):
    """Finished nights of one round at one table, whose players are placed in the order of seats.

    `member` is SQL for who has a `{seat}` at a `{night}`. Seats count from 0, and nights from 1.
    """
    insert, night, seat = partial(insert_rows, tx), f"((i - 1) / {size} + 1)", f"((i - 1) % {size})"
    each = {"id": "i", "guild_id": "1", "ranked": "1", "round": "1", "ended_at": "i"}
    insert("nights", nights, host_id="1", hands="1", phase="'over'", season_id=str(season), **each)
    insert("night_rounds", nights, night_id="i", number="1", game=f"'{game}'")
    insert("contests", nights, night_id="i", game=f"'{game}'", status="'scored'", **each)
    who, beaten = member.format(night=night, seat=seat), f"100 - 100.0 * {seat} / {size - 1}"
    placed = {"night_id": night, "place": f"1 + {seat}", "score": beaten}
    insert("night_players", nights * size, member_id=who, **placed)
    result = {"contest_id": night, "table_id": night, "net": f"{size - 1} - 2 * {seat}"}
    rated = {"turn": night, "is_rated": "1", "mu": "25", "sigma": "8"}
    insert("placings", nights * size, member_id=who, points=beaten, **result, **rated)
