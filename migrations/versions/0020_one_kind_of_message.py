"""The messages of tables and of bulletins are stored alike, and wait out a channel's refusal."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")
KEPT = "channel_id, message_id, token, token_expires_at, is_original, attempt, edition"
OF_A_BULLETIN = (
    "bulletin_id, member_id, kind, channel_id, message_id, token_expires_at, is_original"
)


def upgrade() -> None:
    op.execute("CREATE TABLE old_messages AS SELECT * FROM messages")
    op.drop_table("messages")
    _create_messages()
    op.execute(
        f"INSERT INTO messages (table_id, member_id, kind, {KEPT}) SELECT table_id, member_id, "
        f"CASE kind WHEN 'table' THEN 'public' ELSE kind END, {KEPT} FROM old_messages"
    )
    op.drop_table("old_messages")
    op.execute(
        f"INSERT INTO messages ({OF_A_BULLETIN}) SELECT id, member_id, "
        "CASE member_id WHEN 0 THEN 'public' ELSE 'call 0' END, channel_id, message_id, 0, false "
        "FROM bulletins WHERE message_id IS NOT NULL AND kind != 'replaced'"
    )
    op.add_column("bulletins", sa.Column("edition", sa.Integer, nullable=False, server_default="0"))
    op.execute(
        "UPDATE bulletins SET edition = 1 "
        "WHERE retired_id = message_id OR (member_id != 0 AND shown_revision < revision)"
    )
    _hand_over_removals()
    op.drop_column("bulletins", "message_id")
    op.drop_column("bulletins", "retired_id")


def _hand_over_removals() -> None:
    """A message to be removed was a bulletin. Its server's latest post removes it now."""
    heir = (
        "(SELECT max(id) FROM bulletins AS later WHERE later.guild_id = old.guild_id "
        "AND later.member_id = 0 AND later.kind != 'replaced')"
    )
    op.execute(
        f"INSERT INTO messages ({OF_A_BULLETIN}) SELECT {heir}, 0, "
        "'replaced ' || CAST(subject AS TEXT), channel_id, subject, 0, false "
        f"FROM bulletins AS old WHERE kind = 'replaced' AND {heir} IS NOT NULL"
    )
    op.execute(
        "UPDATE bulletins SET revision = revision + 1 "
        "WHERE id IN (SELECT bulletin_id FROM messages WHERE kind LIKE 'replaced %')"
    )
    op.execute("DELETE FROM bulletins WHERE kind = 'replaced'")


def _create_messages() -> None:
    op.create_table(
        "messages",
        sa.Column("id", Id, primary_key=True),
        sa.Column("table_id", Id, sa.ForeignKey("tables.id")),
        sa.Column("bulletin_id", Id, sa.ForeignKey("bulletins.id")),
        sa.Column("member_id", Id, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("message_id", sa.BigInteger, nullable=False),
        sa.Column("token", sa.Text),
        sa.Column("token_expires_at", sa.Double, nullable=False),
        sa.Column("is_original", sa.Boolean, nullable=False),
        sa.Column("attempt", sa.BigInteger),
        sa.Column("edition", sa.Integer, nullable=False, server_default="0"),
        sa.Column("title_hash", sa.BigInteger),
        sa.Column("refused_at", sa.Double),
        sa.Column("retry_at", sa.Double),
        sa.UniqueConstraint("table_id", "member_id", "kind"),
        sa.UniqueConstraint("bulletin_id", "member_id", "kind"),
    )
    op.create_index("ix_messages_channel_id_message_id", "messages", ["channel_id", "message_id"])
    op.create_index("ix_messages_member_id", "messages", ["member_id"])
    held = sa.text("retry_at IS NOT NULL")
    op.create_index(
        "ix_messages_held", "messages", ["retry_at"], sqlite_where=held, postgresql_where=held
    )
