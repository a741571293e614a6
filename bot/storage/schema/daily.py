"""The daily number."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from bot.storage.schema.columns import Id, key, metadata, required, where

# `day` is the date's ordinal. `counts` and `prize` are set at the close, and kept here so that
# a result stays whole without its picks.
number_rounds = Table(
    "number_rounds",
    metadata,
    key("id", Id),
    required("guild_id", BigInteger, ForeignKey("guilds.id")),
    required("day", Integer),
    required("closes_at", Double),
    Column("counts", Text),
    Column("prize", BigInteger),
    UniqueConstraint("guild_id", "day"),
    Index(None, "closes_at", **where("counts IS NULL")),
    sqlite_autoincrement=True,
)

number_picks = Table(
    "number_picks",
    metadata,
    key("round_id", Id, ForeignKey("number_rounds.id")),
    key("member_id", Id, ForeignKey("members.id")),
    required("number", Integer),
    required("channel_id", BigInteger),
    required("streak", Integer),
    required("best_streak", Integer),
    Index(None, "member_id", "round_id"),
)
