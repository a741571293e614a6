"""A night's rounds become rows, and two columns of `tables` get plainer names."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    rounds = op.create_table(
        "night_rounds",
        sa.Column(
            "night_id",
            sa.BigInteger().with_variant(sa.Integer(), "sqlite"),
            autoincrement=False,
            nullable=False,
        ),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["night_id"], ["nights.id"], name=op.f("fk_night_rounds_night_id")),
        sa.PrimaryKeyConstraint("night_id", "number", name=op.f("pk_night_rounds")),
    )
    nights = op.get_bind().execute(sa.text("SELECT id, programme FROM nights")).all()
    op.bulk_insert(
        rounds,
        [
            {"night_id": night_id, "number": number, "game": game}
            for night_id, programme in nights
            for number, game in enumerate(programme.split(","), 1)
        ],
    )
    # In place: a batch would rebuild each table on SQLite, which their foreign keys forbid.
    op.drop_column("nights", "programme")
    op.alter_column("tables", "held", new_column_name="suspended")
    op.alter_column("tables", "trouble", new_column_name="missing_permissions")
