"""A server with many past hands, written straight into SQLite."""

from functools import partial

from benchmarks.support.scratch import insert_rows

MEMBERS = 2_000


def fill(tx, hands):
    insert, sql = partial(insert_rows, tx), tx.connection.exec_driver_sql
    sql("PRAGMA cache_size = -1000000")
    insert("guilds", 1, id="1", name="'Server'")
    insert("people", MEMBERS, id="i", user="i")
    insert("members", MEMBERS, id="i", guild_id="1", person_id="i", name="'Member ' || i")
    insert("accounts", MEMBERS, book="'guild:1'", kind="'member'", owner="i", balance="100000")
    tables, who, hand = hands // 10, f"1 + i % {MEMBERS}", "(i + 3) / 4"
    insert("tables", tables, id="i", guild_id="1", host_id="1", phase="'closed'")
    insert("accounts", tables, book="'guild:1'", kind="'escrow'", owner="i")
    left = {"member_id": who, "person_id": who, "status": "'left'"}
    insert("sitters", tables * 4, table_id="(i + 3) / 4", **left)
    played = {"table_id": "(i + 9) / 10", "number": "i", "seed": "randomblob(32)"}
    insert("hands", hands, id="i", status="'settled'", **played)
    insert("hand_seats", hands * 4, hand_id=hand, seat="i % 4", member_id=who, payoff="0")
    insert("moves", hands * 4, hand_id=hand, seat="i % 4", move="'10'")
    for cause in ("stake", "payout"):
        key = f"'{cause}:' || ({hand}) || ':' || (i % 4)"
        insert("transfers", hands * 4, key=key, book="'guild:1'", amount="100")
    sql("PRAGMA cache_size = -2000")
