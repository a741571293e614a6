"""Gates that stay closed, the bot's own role for pings, invitations, and when an entry was sent."""

from datetime import datetime
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for table, name in (
        ("settings", "lost_role"),
        ("settings", "lost_channels"),
        ("nights", "notifies"),
        ("night_players", "is_invited"),
    ):
        op.add_column(table, sa.Column(name, sa.Boolean, server_default=sa.false(), nullable=False))
    op.add_column("settings", sa.Column("notify_role_id", sa.BigInteger))
    op.add_column("entries", sa.Column("sent_at", sa.Double))
    op.execute("UPDATE nights SET notifies = offers_role")
    op.execute(
        "UPDATE night_players SET is_invited = NOT ready WHERE night_id IN "
        "(SELECT id FROM nights WHERE league_id IS NOT NULL AND phase = 'sign-up')"
    )
    _keep_planned_hours()
    op.drop_column("sitters", "past_dms")
    op.drop_table("passes")
    op.execute("DELETE FROM notes WHERE name LIKE 'commands:%'")


def _keep_planned_hours() -> None:
    """Gives each coming night the zone in which it was planned, which its server may have left."""
    connection = op.get_bind()
    unzoned = sa.text(
        "SELECT id, guild_id, wall_time, starts_at, timezone FROM nights "
        "LEFT JOIN settings USING (guild_id) WHERE wall_time IS NOT NULL AND zone IS NULL "
        "AND (due_at IS NOT NULL OR repeat_days IS NOT NULL)"
    )
    past = sa.text("SELECT timezone FROM past_zones WHERE guild_id = :guild ORDER BY id DESC")
    for night in connection.execute(unzoned).all():
        usual = datetime.fromisoformat(night.wall_time)
        zones = [night.timezone or "UTC", *connection.scalars(past, {"guild": night.guild_id})]
        fitting = (
            zone
            for zone in zones
            if abs(usual.replace(tzinfo=ZoneInfo(zone)).timestamp() - night.starts_at) < 1
        )
        pin = sa.text("UPDATE nights SET zone = :zone WHERE id = :id")
        connection.execute(pin, {"zone": next(fitting, zones[0]), "id": night.id})
