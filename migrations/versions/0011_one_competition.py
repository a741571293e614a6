"""One kind of season, and one record of results. Ladders are closed, and their queue goes."""

import time
from datetime import date, datetime, timedelta, tzinfo
from math import ceil
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

TIE_BREAKS = 2**20
BAND = 1_000 * TIE_BREAKS


def upgrade() -> None:
    _keep_one_record()
    _change_nights()
    _change_seasons()
    _rank_again()
    _close_ladders()
    _end_overlaps()
    for table in ("results", "matches", "queue", "queue_calls"):
        op.drop_table(table)
    _run("DELETE FROM bulletins WHERE kind IN ('match', 'queue expired', 'queue call')")
    _partial_index(
        "ix_open_rounds_unscored", "open_rounds", ["guild_id", "day"], "due_at IS NOT NULL"
    )


def _run(statement: str, **values: Any) -> Any:
    return op.get_bind().execute(sa.text(statement), values)


def _add(table: str, **kinds: Any) -> None:
    for name, kind in kinds.items():
        is_flag = kind is sa.Boolean
        default = sa.false() if is_flag else None
        op.add_column(table, sa.Column(name, kind, server_default=default, nullable=not is_flag))


def _partial_index(name: str, table: str, columns: list[str], condition: str) -> None:
    on_sqlite = condition if " " in condition else f"{condition} = 1"
    where: Any = {"sqlite_where": sa.text(on_sqlite), "postgresql_where": sa.text(condition)}
    op.create_index(name, table, columns, **where)


def _keep_one_record() -> None:
    """Moves what `matches` and `results` knew to `contests` and `placings`."""
    _add("contests", ended_at=sa.Double, is_void=sa.Boolean, ladder_id=sa.BigInteger)
    _add("placings", table_id=sa.BigInteger, turn=sa.BigInteger, mu=sa.Double, sigma=sa.Double)
    _add("placings", is_rated=sa.Boolean, is_stale=sa.Boolean)
    _run(
        "UPDATE contests SET ended_at = (SELECT max(hands.ended_at) FROM hands JOIN tables "
        "ON tables.id = hands.table_id WHERE tables.contest_id = contests.id) "
        "WHERE status != 'open'"
    )
    _run(
        "UPDATE contests SET ended_at = matches.ended_at, is_void = voided, ladder_id = season_id "
        "FROM matches WHERE matches.contest_id = contests.id"
    )
    # A queued match that is in play is played out, for nothing.
    _run("UPDATE contests SET status = 'called off' WHERE status = 'open' AND night_id IS NULL")
    _run(
        "UPDATE placings SET table_id = (SELECT max(tables.id) FROM tables JOIN sitters ON "
        "sitters.table_id = tables.id WHERE tables.contest_id = placings.contest_id "
        "AND sitters.member_id = placings.member_id)"
    )
    # Void matches are out of the ratings' chains. Those of the disqualified must be replayed.
    _run(
        "UPDATE placings SET turn = matches.id, mu = results.mu, sigma = results.sigma, "
        "is_rated = true, is_stale = results.stale OR EXISTS (SELECT 1 FROM strikes WHERE "
        "strikes.season_id = matches.season_id AND strikes.member_id = results.member_id) "
        "FROM results JOIN matches ON matches.id = results.match_id WHERE NOT voided AND "
        "matches.contest_id = placings.contest_id AND results.member_id = placings.member_id"
    )
    op.drop_index("ix_placings_member_id", "placings")
    op.create_index("ix_placings_member_id_turn", "placings", ["member_id", "turn"])
    _partial_index("ix_placings_turn", "placings", ["turn"], "turn IS NOT NULL")
    _partial_index("ix_placings_stale", "placings", ["turn"], "is_stale")


def _change_nights() -> None:
    """Each past night is left uncounted, so that the bot stores its places."""
    op.add_column("nights", sa.Column("format", sa.Text, server_default="points", nullable=False))
    _run("UPDATE nights SET format = 'knockout' WHERE is_knockout")
    op.drop_column("nights", "is_knockout")
    _run("ALTER TABLE nights RENAME COLUMN league_id TO season_id")
    _add("nights", ended_at=sa.Double, is_uncounted=sa.Boolean, corrected_at=sa.Double)
    _add("night_players", is_struck=sa.Boolean, place=sa.Integer, score=sa.Double)
    its = "FROM contests WHERE contests.night_id = nights.id"
    _run(
        "UPDATE nights SET "
        f"ended_at = coalesce((SELECT max(contests.ended_at) {its}), starts_at, 0), "
        f"season_id = coalesce(season_id, (SELECT max(ladder_id) {its})), "
        "is_uncounted = phase = 'over' WHERE phase IN ('over', 'cancelled')"
    )
    _partial_index("ix_nights_uncounted", "nights", ["id"], "is_uncounted")
    _partial_index("ix_nights_season_id", "nights", ["season_id"], "season_id IS NOT NULL")
    op.create_index("ix_night_players_night_id_place", "night_players", ["night_id", "place"])


def _change_seasons() -> None:
    _add("seasons", name=sa.Text, prize=sa.Text, final_time=sa.Text, final_zone=sa.Text)
    _add("seasons", finalists=sa.Integer, final_id=sa.BigInteger, corrected_at=sa.Double)
    _add("seasons", ladder_rules=sa.Text, host_id=sa.BigInteger)
    _run(
        "UPDATE seasons SET ladder_rules = most_matches || ' ' || least_matches || ' ' || "
        "most_meetings WHERE first_day IS NULL"
    )
    _run("ALTER TABLE seasons RENAME COLUMN most_matches TO best_days")
    op.drop_column("seasons", "least_matches")
    op.drop_column("seasons", "most_meetings")
    # A final that has been played crowned nobody, so its season keeps the champion that it had.
    _run(
        "UPDATE seasons SET final_id = (SELECT max(id) FROM nights WHERE nights.season_id = "
        "seasons.id AND nights.finalists IS NOT NULL AND nights.due_at IS NOT NULL)"
    )
    # Those that nobody started were numbered apart. They now follow the others, which keep theirs.
    op.drop_index("ix_seasons_guild_id_is_automatic_number", "seasons")
    _run(
        "UPDATE seasons SET number = number + coalesce((SELECT max(number) FROM seasons started "
        "WHERE started.guild_id = seasons.guild_id AND NOT started.is_automatic), 0) "
        "WHERE is_automatic"
    )
    op.create_index("ix_seasons_guild_id_number", "seasons", ["guild_id", "number"], unique=True)


def _rank_again() -> None:
    """Puts every merit on one scale, in the same order: points, and then the old tie-breaks."""
    _run("ALTER TABLE standings RENAME COLUMN mean TO points")
    op.add_column("standings", sa.Column("nights", sa.Integer, server_default="0", nullable=False))
    _run(
        f"UPDATE standings SET merit = CAST(round(100 * points) AS BIGINT) * {TIE_BREAKS} + CASE "
        "WHEN ranked.ladder_rules IS NULL THEN played ELSE ranked.nth END FROM (SELECT season_id, "
        "member_id, ladder_rules, dense_rank() OVER (PARTITION BY season_id ORDER BY merit) AS nth "
        "FROM standings JOIN seasons ON seasons.id = season_id WHERE merit IS NOT NULL) ranked "
        "WHERE ranked.season_id = standings.season_id AND ranked.member_id = standings.member_id"
    )
    _run("DELETE FROM standing_bands")
    _run(
        f"INSERT INTO standing_bands (season_id, band, size) SELECT season_id, merit / {BAND}, "
        "count(*) FROM standings WHERE merit IS NOT NULL GROUP BY 1, 2"
    )


def _close_ladders() -> None:
    """As of when the bot last served. One that has yet to begin becomes a season on its dates."""
    beats = _run("SELECT value FROM notes WHERE name LIKE 'heartbeat%'").scalars().all()
    now = max(map(float, beats), default=time.time())
    ladders = _run("SELECT * FROM seasons WHERE first_day IS NULL AND closed_at IS NULL").all()
    for ladder in ladders:
        zone = _zone_of(ladder.guild_id)
        if ladder.starts_at > now:
            first, after = (_day(at, zone) for at in (ladder.starts_at, ladder.ends_at))
            days = _days(first, max(first, after - timedelta(1)), zone)
            _set(ladder.id, ladder_rules=None, **days)
            continue
        _set(ladder.id, ends_at=min(ladder.ends_at, now), closed_at=now)
        _run(
            "INSERT INTO season_absences (season_id, member_id) SELECT season_id, member_id FROM "
            "standings JOIN members ON members.id = member_id WHERE season_id = :id "
            "AND left_at IS NOT NULL",
            id=ladder.id,
        )
        _post("season closed", ladder.id, ladder)
        if ladder.role_id:
            _post("season role", ladder.id, ladder)
        if ladder.length != "custom":
            _post("season opened", _follow(ladder, _day(now, zone), zone), ladder)


def _follow(ladder: Any, today: date, zone: tzinfo) -> int:
    """The month's league takes on a rolling ladder's terms. Without one, a season begins today."""
    terms = {name: getattr(ladder, name) for name in ("length", "channel_id", "role_id")}
    running = "SELECT max(id) FROM seasons WHERE guild_id = :guild AND closed_at IS NULL"
    season_id: int | None = _run(running, guild=ladder.guild_id).scalar()
    if season_id:
        _set(season_id, is_automatic=False, **terms)
        return season_id
    last = today + timedelta(6 - today.weekday())
    if ladder.length == "monthly":
        last = (today.replace(day=1) + timedelta(31)).replace(day=1) - timedelta(1)
    highest = _run("SELECT max(number) FROM seasons WHERE guild_id = :guild", guild=ladder.guild_id)
    row = terms | _days(today, last, zone)
    row |= {"guild_id": ladder.guild_id, "number": highest.scalar() + 1}
    values = ", ".join(f":{name}" for name in row)
    added = _run(f"INSERT INTO seasons ({', '.join(row)}) VALUES ({values}) RETURNING id", **row)
    return int(added.scalar())


def _end_overlaps() -> None:
    """A month's own league ends where a moderator's begins."""
    overlapping = _run(
        "SELECT own.id, own.guild_id, started.first_day FROM seasons own JOIN seasons started ON "
        "started.guild_id = own.guild_id AND NOT started.is_automatic "
        "WHERE own.is_automatic AND own.closed_at IS NULL AND started.closed_at IS NULL "
        "AND started.first_day <= own.last_day"
    )
    for season_id, guild_id, first_day in overlapping.all():
        ends_at = _start(date.fromordinal(first_day), _zone_of(guild_id))
        _set(season_id, last_day=first_day - 1, ends_at=ends_at)


def _zone_of(guild_id: int) -> tzinfo:
    name = _run("SELECT timezone FROM settings WHERE guild_id = :guild", guild=guild_id).scalar()
    return ZoneInfo(name or "UTC")


def _day(at: float, zone: tzinfo) -> date:
    return datetime.fromtimestamp(at, zone).date()


def _start(day: date, zone: tzinfo) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=zone).timestamp()


def _days(first: date, last: date, zone: tzinfo) -> dict[str, Any]:
    return {
        "first_day": first.toordinal(),
        "last_day": last.toordinal(),
        "best_days": ceil(2 * ((last - first).days + 1) / 3),
        "starts_at": _start(first, zone),
        "ends_at": _start(last + timedelta(1), zone),
    }


def _set(season_id: int, **columns: Any) -> None:
    changes = ", ".join(f"{name} = :{name}" for name in columns)
    _run(f"UPDATE seasons SET {changes} WHERE id = :id", id=season_id, **columns)


def _post(kind: str, season_id: int, ladder: Any) -> None:
    _run(
        "INSERT INTO bulletins (guild_id, kind, subject, member_id, channel_id, revision, "
        "shown_revision) VALUES (:guild, :kind, :subject, 0, :channel, 1, 0) "
        "ON CONFLICT DO NOTHING",
        guild=ladder.guild_id,
        kind=kind,
        subject=season_id,
        channel=ladder.channel_id,
    )
