"""A database with a long past: `await aged_database(path)` builds it, unless it is there already.

One large server and one small one each play a real month. SQL then repeats those rows for every
month and every small server, under new ids and earlier dates. The last month's last day is held
open, so nothing falls due until `midnight` is run.
"""

import asyncio
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.support.month import DAYS, Server, play_month
from bot.services.core.when import DAY
from bot.storage.schema import metadata
from tests.databases import migrate

MONTHS, SERVERS, MEMBERS = 24, 2_000, 5_000
SMALL = Server(
    guild=10_000,
    channel=100_000,
    users=tuple(range(200_000_000, 200_500_000, 100_000)),
    regulars=4,
    nights=2,
    night_size=4,
    tables=1,
    hands=1,
    rounds=1,
)
"""The nth small server has each of these ids plus n."""
HELD_UNTIL = 4e9

_IDS_A_MONTH = 10_000
_LASTING_IDS = {"member_id", "host_id", "person_id", "added_to", "members.id", "people.id"}
_MONTHLY_IDS = {"id", "turn", "repeats", "bulletins.subject"}
_DISCORD_IDS = {"guild_id", "channel_id", "guilds.id", "people.user"}
_OWNERS = {"owner": "kind", "source_owner": "source_kind", "target_owner": "target_kind"}
_SUMMED = {"accounts": ["balance"], "totals": ["hands", "wins", "net"], "ratings": ["played"]}


def large_server(members=MEMBERS):
    users = tuple(range(100_000_000, 100_000_000 + members))
    regulars, night_size = max(4, members // 5), max(4, members // 20)
    return Server(9_000, 90_000, users, regulars, 4, night_size, tables=8, hands=3, rounds=2)


def places(servers=SERVERS):
    """Each small server's id and channel. Discord must list them, or the bot takes them as left."""
    return [(SMALL.guild + nth, SMALL.channel + nth) for nth in range(1, servers + 1)]


def midnight(now):
    """Statements that end the held day, and with it the season, in every server."""
    return (
        f"UPDATE open_rounds SET closes_at = {now}, due_at = {now} WHERE due_at IS NOT NULL "
        f"AND closes_at = {HELD_UNTIL}",
        f"UPDATE seasons SET ends_at = {now} WHERE closed_at IS NULL AND ends_at = {HELD_UNTIL}",
    )


async def aged_database(path, months=MONTHS, servers=SERVERS, large=None):
    await aged_databases({path: months}, servers, large)


async def aged_databases(ages, servers=SERVERS, large=None, now=None):
    """`ages` has the months for each path. They share their last month, which ends before `now`."""
    for path in filter(Path.exists, ages):
        migrate(f"sqlite:///{path}")
    if not (ages := {path: months for path, months in ages.items() if not path.exists()}):
        return
    ends_at, copies = (now or time.time()) // DAY * DAY, {"large": [0, 0], "small": [1, servers]}
    with tempfile.TemporaryDirectory() as folder:
        for name, server in (("large", large or large_server()), ("small", SMALL)):
            saved = [Path(folder, f"{name}_{state}") for state in ("open", "closed")]
            await play_month(server, ends_at, *saved)
        for path, months in ages.items():
            await asyncio.to_thread(_build, path, Path(folder), months, copies, servers + 1)


def _build(path, samples, months, copies, servers):
    partial = path.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    migrate(f"sqlite:///{partial}")
    with closing(sqlite3.connect(partial, isolation_level=None)) as database:
        sql = database.execute
        for pragma in ("journal_mode = OFF", "synchronous = OFF", "cache_size = -1000000"):
            sql(f"PRAGMA {pragma}")
        for sample in samples.iterdir():
            sql(f"ATTACH ? AS {sample.name}", [str(sample)])
            _mark_delivered(sql, sample.name)
        sql("CREATE TEMP TABLE servers (nth INTEGER PRIMARY KEY)")
        database.executemany("INSERT INTO servers VALUES (?)", zip(range(servers)))
        indexes = sql("SELECT name, sql FROM sqlite_master WHERE sql LIKE 'CREATE INDEX%'")
        indexes = indexes.fetchall()
        for name, _ in indexes:  # It is far quicker to make them afterwards.
            sql(f"DROP INDEX main.{name}")
        for table in metadata.sorted_tables:
            for month in range(months):
                state = "open" if month == months - 1 else "closed"
                values = {"month": month, "days_ago": DAYS * (months - 1 - month), "all": servers}
                for name, (first, last) in copies.items():
                    sql(_copy(table, f"{name}_{state}"), values | {"first": first, "last": last})
        for _, create in indexes:
            sql(create)
        _hold_the_last_day(sql)
        sql("PRAGMA main.journal_mode = WAL")
    partial.replace(path)


def _mark_delivered(sql, sample):
    sql(f"DELETE FROM {sample}.bulletins WHERE member_id != 0")
    sql(f"UPDATE {sample}.bulletins SET shown_revision = revision")
    sql(
        f"INSERT INTO {sample}.messages (bulletin_id, member_id, kind, channel_id, message_id, "
        "token_expires_at, is_original) "
        f"SELECT id, 0, 'public', channel_id, id, 0, false FROM {sample}.bulletins WHERE true "
        "ON CONFLICT DO NOTHING"
    )
    sql(f"UPDATE {sample}.tables SET shown_revision = revision")


def _hold_the_last_day(sql):
    """Its picks differ from server to server, so that no two share a chart."""
    sql(f"UPDATE open_rounds SET closes_at = {HELD_UNTIL}, due_at = {HELD_UNTIL} WHERE due_at > 0")
    sql(f"UPDATE seasons SET ends_at = {HELD_UNTIL} WHERE closed_at IS NULL")
    sql(
        "UPDATE entries SET move = 1 + member_id * member_id * 7919 % 100003 % 12 "
        "WHERE round_id IN (SELECT id FROM open_rounds WHERE due_at > 0)"
    )


def _copy(table, sample):
    """A row that lasts, such as a member, is added once. One that is a running sum grows."""
    sums = ", ".join(f"{name} = {name} + excluded.{name}" for name in _SUMMED.get(table.name, ()))
    names = ", ".join(f'"{column.name}"' for column in table.c)
    return (
        f"INSERT INTO main.{table.name} ({names}) SELECT {', '.join(map(_copied, table.c))} "
        f"FROM {sample}.{table.name} CROSS JOIN servers WHERE nth BETWEEN :first AND :last "
        f"ON CONFLICT DO {f'UPDATE SET {sums}' if sums else 'NOTHING'}"
    )


def _copied(column):
    """SQL for a column's value in a copy. Servers' ids interleave, as they would in use."""
    name, names = f'"{column.name}"', {column.name, str(column)}
    if names & _DISCORD_IDS:
        return f"{name} + nth"
    if names & _LASTING_IDS:
        return f"iif({name} = 0, 0, {_lasting(name)})"
    if names & _MONTHLY_IDS or column.name.endswith("_id"):
        return _monthly(name)
    if kind := _OWNERS.get(column.name):
        ids = f"WHEN 'member' THEN {_lasting(name)} WHEN 'escrow' THEN {_monthly(name)}"
        return f"CASE {kind} {ids} ELSE 0 END"
    if column.name.endswith("_at"):
        return f"{name} - {DAY} * :days_ago"
    if column.name in ("day", "first_day", "last_day"):
        return f"{name} - :days_ago"
    guild, contest = "(substr(book, 7) + nth)", _monthly("substr(book, 9)")
    return {
        "book": f"iif(book LIKE 'g%', 'guild:' || {guild}, 'contest:' || {contest})",
        "key": "key || '/' || :month || '/' || nth",
        "period": "iif(period = 'all' OR :days_ago = 0, period, period || '/' || :month)",
        "number": "number + :month" if column.table.name == "seasons" else name,
    }.get(column.name, name)


def _lasting(old):
    return f"({old} * :all + nth)"


def _monthly(old):
    return _lasting(f"({old} + :month * {_IDS_A_MONTH})")
