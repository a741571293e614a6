"""Indexes and stored places, so that no command or chore has to walk the past."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"

DROPPED = {
    "ix_contests_guild_id": "contests",
    "ix_night_players_member_id": "night_players",
    "ix_nights_guild_id": "nights",
    "ix_nights_uncounted": "nights",
    "ix_sitters_person_id": "sitters",
    "ix_tables_guild_id_phase": "tables",
}
WHOLE = [
    "bars guild_id",
    "bulletins member_id",
    "contests guild_id night_id",
    "night_players member_id night_id",
    "nights guild_id id",
    "nights guild_id phase ended_at id",
    "open_rounds guild_id closes_at",
    "placings contest_id net",
    "placings member_id contest_id",
    "seasons guild_id ends_at id",
    "seasons guild_id first_day",
    "seasons guild_id last_day",
    "seasons host_id",
    "sitters person_id table_id",
    "tables guild_id phase id",
]
PARTIAL = {
    "first": ("entries round_id member_id", "place = 1"),
    "struck": ("entries round_id member_id", "is_struck"),
    "erased": ("members guild_id", "is_erased"),
    "uncounted": ("nights guild_id", "is_uncounted"),
    "unfinished": ("nights guild_id id", "due_at IS NOT NULL"),
    "role": ("seasons guild_id role_id ends_at id", "role_id IS NOT NULL"),
    "unclosed": ("seasons guild_id first_day", "closed_at IS NULL"),
    "source_owner": ("transfers source_owner", "source_kind = 'member'"),
    "target_owner": ("transfers target_owner", "target_kind = 'member'"),
}


def upgrade() -> None:
    _add_columns()
    for name, table in DROPPED.items():
        op.drop_index(name, table)
    for table, *columns in map(str.split, WHOLE):
        op.create_index("_".join(["ix", table, *columns]), table, columns)
    for name, (on, condition) in PARTIAL.items():
        table, *columns = on.split()
        op.create_index(
            f"ix_{table}_{name}",
            table,
            columns,
            sqlite_where=sa.text(f"{condition} = 1" if condition.isidentifier() else condition),
            postgresql_where=sa.text(condition),
        )


def _add_columns() -> None:
    op.add_column("bars", sa.Column("guild_id", sa.BigInteger))
    op.execute("UPDATE bars SET guild_id = (SELECT guild_id FROM members WHERE id = member_id)")
    is_erased = sa.Column("is_erased", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("members", is_erased)
    op.execute(
        "UPDATE members SET is_erased = true WHERE person_id IN (SELECT person_id FROM erasures)"
    )
    op.add_column("entries", sa.Column("place", sa.Integer))
    op.execute(
        "UPDATE entries SET place = ranked.place FROM (SELECT round_id, member_id, rank() OVER "
        "(PARTITION BY round_id ORDER BY score DESC) AS place FROM entries WHERE score IS NOT NULL"
        ") AS ranked WHERE entries.round_id = ranked.round_id "
        "AND entries.member_id = ranked.member_id"
    )
    op.add_column("open_rounds", sa.Column("scored", sa.Integer))
    op.execute(
        "UPDATE open_rounds SET scored = (SELECT count(score) FROM entries "
        "WHERE round_id = open_rounds.id) WHERE status = 'closed'"
    )
