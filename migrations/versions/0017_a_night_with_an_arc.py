"""A night's last round counts double, and the bot may pick its games. Not so if it has begun."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

OLD_DEFAULT = ["smallest-number", "blinds", "two-thirds", "clock", "sealed-poker"]


def upgrade() -> None:
    for name in ("has_arc", "picks_games"):
        flag = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("nights", flag)
    op.execute("UPDATE nights SET has_arc = true WHERE phase = 'sign-up' AND format = 'points'")
    # Or a weekly night that never named its games would keep the old ones for ever.
    run = op.get_bind().execute
    games = sa.text("SELECT game FROM night_rounds WHERE night_id = :id ORDER BY number")
    unfinished = "SELECT id FROM nights WHERE seconds = 1800 AND phase = 'sign-up'"
    for (night_id,) in run(sa.text(unfinished)).all():
        if run(games, {"id": night_id}).scalars().all() == OLD_DEFAULT:
            run(sa.text("UPDATE nights SET picks_games = has_arc WHERE id = :id"), {"id": night_id})
