"""The daily number becomes an open round. Adds leagues, knockouts and nights that recur."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_FLAGS = [
    ("nights", "is_knockout"),
    ("nights", "offers_role"),
    ("nights", "has_event"),
    ("nights", "plans_next"),
    ("seasons", "is_automatic"),
]
_OPTIONAL = [
    ("nights", "bracket_rounds", sa.Integer),
    ("nights", "finalists", sa.Integer),
    ("nights", "league_id", sa.BigInteger),
    ("nights", "role_id", sa.BigInteger),
    ("nights", "repeat_days", sa.Integer),
    ("nights", "wall_time", sa.Text),
    ("nights", "zone", sa.Text),
    ("nights", "seconds", sa.Double),
    ("nights", "empty_nights", sa.Integer),
    ("seasons", "first_day", sa.Integer),
    ("seasons", "last_day", sa.Integer),
    ("settings", "daily_channel", sa.BigInteger),
]
_INDEXED = [
    ("berths", "member_id"),
    ("entries", "member_id", "round_id"),
    ("open_rounds", "host_id"),
    ("open_rounds", "season_id"),
    ("queue_calls", "guild_id"),
    ("strikes", "member_id"),
]


def upgrade() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    for table, name in _FLAGS:
        op.add_column(table, sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    for table, name, kind in _OPTIONAL:
        op.add_column(table, sa.Column(name, kind))
    _create_tables()
    for table, *columns in _INDEXED:
        op.create_index(f"ix_{table}_{'_'.join(columns)}", table, columns)
    _index_where("ix_open_rounds_due_at", "open_rounds", "due_at", "due_at IS NOT NULL")
    _index_where("ix_nights_recurring", "nights", "id", "plans_next" + " = 1" * is_sqlite)
    op.drop_index("ix_seasons_guild_id_number", "seasons")
    numbered = ["guild_id", "is_automatic", "number"]
    op.create_index(f"ix_seasons_{'_'.join(numbered)}", "seasons", numbered, unique=True)
    _move_the_daily_number(is_sqlite)


def _create_tables() -> None:
    op.create_table(
        "open_rounds",
        sa.Column("id", Id, primary_key=True),
        _link("open_rounds", "guild_id", "guilds"),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("day", sa.Integer),
        _link("open_rounds", "host_id", "members", nullable=True),
        sa.Column("channel_id", sa.BigInteger),
        sa.Column("terms", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("closes_at", sa.Double, nullable=False),
        sa.Column("due_at", sa.Double),
        sa.Column("scored_to", Id, nullable=False),
        _link("open_rounds", "season_id", "seasons", nullable=True),
        sa.Column("counts", sa.Text),
        sa.Column("prize", sa.BigInteger),
        sa.UniqueConstraint("guild_id", "kind", "day", name="uq_open_rounds_guild_id_kind_day"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "entries",
        _link("entries", "round_id", "open_rounds"),
        _link("entries", "member_id", "members"),
        sa.Column("move", sa.Text, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("streak", sa.Integer, nullable=False),
        sa.Column("best_streak", sa.Integer, nullable=False),
        sa.Column("score", sa.Double),
        sa.PrimaryKeyConstraint("round_id", "member_id", name="pk_entries"),
    )
    op.create_table(
        "strikes",
        _link("strikes", "season_id", "seasons"),
        _link("strikes", "member_id", "members"),
        sa.PrimaryKeyConstraint("season_id", "member_id", name="pk_strikes"),
    )
    op.create_table(
        "berths",
        _link("berths", "night_id", "nights"),
        sa.Column("round", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("slot", sa.Integer, autoincrement=False, nullable=False),
        _link("berths", "member_id", "members"),
        sa.Column("seed", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("night_id", "round", "slot", name="pk_berths"),
    )
    op.create_table(
        "queue_calls",
        _link("queue_calls", "member_id", "members"),
        _link("queue_calls", "guild_id", "guilds"),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.Column("called_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("member_id", name="pk_queue_calls"),
    )


def _move_the_daily_number(is_sqlite: bool) -> None:
    """Rounds keep their ids, and new ones go on from the last: buttons and transfers name them."""
    op.execute(
        "INSERT INTO open_rounds "
        "(id, guild_id, kind, day, terms, status, closes_at, due_at, scored_to, counts, prize) "
        "SELECT id, guild_id, 'number', day, '', "
        "CASE WHEN counts IS NULL THEN 'open' ELSE 'closed' END, closes_at, "
        "CASE WHEN counts IS NULL THEN closes_at END, 0, counts, prize FROM number_rounds"
    )
    op.execute(
        "INSERT INTO entries (round_id, member_id, move, channel_id, streak, best_streak) "
        "SELECT round_id, member_id, CAST(number AS TEXT), channel_id, streak, best_streak "
        "FROM number_picks"
    )
    if is_sqlite:
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'open_rounds'")
        op.execute("UPDATE sqlite_sequence SET name = 'open_rounds' WHERE name = 'number_rounds'")
    else:
        op.execute(
            "SELECT setval('open_rounds_id_seq', "
            "GREATEST(last_value, (SELECT max(id) FROM number_rounds)), "
            "is_called OR EXISTS (SELECT FROM number_rounds)) FROM number_rounds_id_seq"
        )
    op.drop_table("number_picks")
    op.drop_table("number_rounds")


def _link(table: str, name: str, parent: str, nullable: bool = False) -> sa.Column[Any]:
    link = sa.ForeignKey(f"{parent}.id", name=f"fk_{table}_{name}")
    kind = sa.BigInteger() if parent == "guilds" else Id
    return sa.Column(name, kind, link, nullable=nullable, autoincrement=False)


def _index_where(name: str, table: str, column: str, condition: str) -> None:
    only = sa.text(condition)
    op.create_index(name, table, [column], sqlite_where=only, postgresql_where=only)
