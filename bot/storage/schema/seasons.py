"""Seasons, their standings, and who is out of them."""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Index, Integer, Table, Text

from bot.storage.schema.columns import Id, flag, key, metadata, required, where

seasons = Table(
    "seasons",
    metadata,
    key("id", Id),
    required("guild_id", BigInteger, ForeignKey("guilds.id")),
    required("number", Integer),
    required("length", Text),
    required("channel_id", BigInteger),
    Column("role_id", BigInteger),
    required("starts_at", Double),
    required("ends_at", Double),
    Column("closed_at", Double),
    # Dates' ordinals, and how many of those days count for each member.
    Column("first_day", Integer),
    Column("last_day", Integer),
    required("best_days", Integer),
    # Nobody set it up.
    flag("is_automatic"),
    Column("host_id", BigInteger),
    Column("name", Text),
    Column("prize", Text),
    # Its final: any one moment on the right weekday and hour, by the clock of that zone.
    Column("final_time", Text),
    Column("final_zone", Text),
    Column("finalists", Integer),
    # The night that decides its champion.
    Column("final_id", BigInteger),
    Column("corrected_at", Double),
    # A past ladder has no days. These are its most and least matches, and most meetings.
    Column("ladder_rules", Text),
    Index(None, "guild_id", "number", unique=True),
    Index(None, "guild_id", "first_day"),
    Index(None, "guild_id", "last_day"),
    Index(None, "guild_id", "ends_at", "id"),
    Index(
        "ix_seasons_role", "guild_id", "role_id", "ends_at", "id", **where("role_id IS NOT NULL")
    ),
    Index("ix_seasons_unclosed", "guild_id", "first_day", **where("closed_at IS NULL")),
    Index(None, "host_id"),
    Index("ix_seasons_open", "ends_at", **where("closed_at IS NULL")),
    sqlite_autoincrement=True,
)

# `played` and `counted` are of days and nights together. In a past ladder they are of matches, and
# `points` is their mean.
standings = Table(
    "standings",
    metadata,
    key("season_id", Id, ForeignKey("seasons.id")),
    key("member_id", Id, ForeignKey("members.id")),
    required("played", Integer),
    required("counted", Integer),
    Column("nights", Integer, nullable=False, server_default="0"),
    required("points", Double),
    Column("merit", BigInteger),
    Index(None, "season_id", "merit", "member_id"),
    Index(None, "member_id"),
)

# How many members are in each band of points, so that a place is found without counting all above.
standing_bands = Table(
    "standing_bands",
    metadata,
    key("season_id", Id, ForeignKey("seasons.id")),
    key("band", Integer),
    required("size", Integer),
)

# Who was gone or erased when a season closed. Their return does not change its result.
season_absences = Table(
    "season_absences",
    metadata,
    key("season_id", Id, ForeignKey("seasons.id")),
    key("member_id", Id, ForeignKey("members.id")),
    Index(None, "member_id"),
)

# Who is disqualified. The others are scored as if they had not played.
strikes = Table(
    "strikes",
    metadata,
    key("season_id", Id, ForeignKey("seasons.id")),
    key("member_id", Id, ForeignKey("members.id")),
    Index(None, "member_id"),
)

# Roles that the bot gave out, and so may take back.
champions = Table(
    "champions",
    metadata,
    key("role_id", BigInteger),
    key("member_id", Id, ForeignKey("members.id")),
    Index(None, "member_id"),
)
