"""Every open round names its game and options, and can be repeated or disputed."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("open_rounds", sa.Column("minutes", sa.Integer))
    op.add_column("open_rounds", sa.Column("repeats", sa.BigInteger))
    op.add_column("open_rounds", sa.Column("added_to", sa.BigInteger))
    for table, flag in (("open_rounds", "is_void"), ("entries", "is_struck")):
        op.add_column(table, sa.Column(flag, sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute("UPDATE open_rounds SET terms = 'smallest-number' WHERE kind = 'number'")
    op.execute(
        "UPDATE open_rounds SET terms = 'showdown bets=' || replace(terms, ' ', ',') "
        "WHERE kind = 'showdown'"
    )
