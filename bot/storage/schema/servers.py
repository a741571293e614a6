"""Each server's settings, its bars and its audit log, and what is kept after a removal."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from bot.storage.schema.columns import Id, flag, key, metadata, required

# NULL means the operator's default, or no gate.
settings = Table(
    "settings",
    metadata,
    key("guild_id", BigInteger, ForeignKey("guilds.id")),
    Column("starting", BigInteger),
    Column("daily", BigInteger),
    Column("stake_limit", BigInteger),
    Column("timezone", Text),
    Column("channels", Text),
    Column("role_id", BigInteger),
    Column("account_days", Integer),
    Column("member_days", Integer),
    Column("rebuys", Integer),
    Column("in_room", Boolean),
    Column("pictures", Boolean),
    Column("daily_channel", BigInteger),
    Column("language", Text),
    Column("puzzle", Text),
    # The gate's role, or the last allowed channel, was deleted. Games are closed until it is set.
    flag("lost_role"),
    flag("lost_channels"),
    # The role that the bot made for **Notify me**.
    Column("notify_role_id", BigInteger),
)

# So that a voided hand comes off the board of the day that it was counted in.
past_zones = Table(
    "past_zones",
    metadata,
    key("id", Id),
    required("guild_id", BigInteger, ForeignKey("guilds.id")),
    required("timezone", Text),
    required("until", Double),
    Index(None, "guild_id"),
)

bars = Table(
    "bars",
    metadata,
    key("member_id", Id, ForeignKey("members.id")),
    Column("guild_id", BigInteger),
    Index(None, "guild_id"),
)

# The end of the day in which a member last claimed their daily chips.
claims = Table(
    "claims",
    metadata,
    key("member_id", Id, ForeignKey("members.id")),
    required("day_ends_at", Double),
)

# How many rebuys a member took in the last day on which they took any.
rebuys = Table(
    "rebuys",
    metadata,
    key("member_id", Id, ForeignKey("members.id")),
    required("day_ends_at", Double),
    required("taken", Integer),
)

# `host_id` is the moderator, or NULL for the bot. `member_id` is whoever it was done to.
audit_log = Table(
    "audit_log",
    metadata,
    key("id", Id),
    required("guild_id", BigInteger, ForeignKey("guilds.id")),
    Column("host_id", Id, ForeignKey("members.id")),
    Column("member_id", Id, ForeignKey("members.id")),
    required("deed", Text),
    required("detail", Text),
    required("reason", Text),
    required("made_at", Double),
    Index(None, "guild_id", "id"),
    Index(None, "host_id"),
    Index(None, "member_id"),
)

# Servers that have removed the bot, and when their data goes.
departures = Table(
    "departures",
    metadata,
    key("guild_id", BigInteger, ForeignKey("guilds.id")),
    required("removed_at", Double),
    required("due_at", Double),
    Index(None, "due_at"),
)

# A keyed hash in place of an erased person's user id, by which they are known if they return.
erasures = Table(
    "erasures",
    metadata,
    key("person_id", Id, ForeignKey("people.id")),
    Column("digest", Text, nullable=False, unique=True),
)
