"""Open rounds: the daily and `/round`."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from bot.storage.schema.columns import Id, flag, key, metadata, required, where, where_set

open_rounds = Table(
    "open_rounds",
    metadata,
    key("id", Id),
    required("guild_id", BigInteger, ForeignKey("guilds.id")),
    required("kind", Text),
    # A daily round has its date's ordinal. Any other has a host and a channel.
    Column("day", Integer),
    Column("host_id", Id, ForeignKey("members.id")),
    Column("channel_id", BigInteger),
    # A crowd's: how long it was opened for, and the id of the round that it repeats.
    Column("minutes", Integer),
    Column("repeats", BigInteger),
    # Its game's key, and then any options.
    required("terms", Text),
    required("status", Text),
    required("closes_at", Double),
    # When it next needs work: its post, its close, the next block of scores, or a recount.
    Column("due_at", Double),
    # The last member whose entry has been scored.
    required("scored_to", Id),
    # During a recount: the last member whose standing has been added up again.
    Column("added_to", BigInteger),
    flag("is_void"),
    Column("season_id", Id, ForeignKey("seasons.id")),
    # JSON: how many picked each number. With `prize`, it keeps a result whole without its picks.
    Column("counts", Text),
    Column("prize", BigInteger),
    # A daily's: what its rough starts and house field are drawn from.
    Column("secret", LargeBinary),
    # A daily's: the days in a row on which anyone here has played, if someone plays this one.
    Column("streak", Integer),
    # How many entries have a score. NULL until they all have.
    Column("scored", Integer),
    UniqueConstraint("guild_id", "kind", "day"),
    Index(None, "guild_id", "closes_at"),
    Index(None, "guild_id", "day"),
    Index(None, "due_at", **where("due_at IS NOT NULL")),
    Index("ix_open_rounds_unscored", "guild_id", "day", **where("due_at IS NOT NULL")),
    Index(None, "host_id"),
    Index(None, "season_id"),
    sqlite_autoincrement=True,
)

entries = Table(
    "entries",
    metadata,
    key("round_id", Id, ForeignKey("open_rounds.id")),
    key("member_id", Id, ForeignKey("members.id")),
    required("move", Text),
    required("channel_id", BigInteger),
    required("streak", Integer),
    required("best_streak", Integer),
    # NULL if the round does not count, or its member is disqualified.
    Column("score", Double),
    Column("sent_at", Double),
    # Disqualified from this round alone. So is every entry in a void round.
    flag("is_struck"),
    # JSON: each entry that was tried against the house, with its score.
    Column("tries", Text),
    # By its score. It takes no account of who has been barred or has gone since.
    Column("place", Integer),
    Index(None, "member_id", "round_id"),
    Index("ix_entries_first", "round_id", "member_id", **where("place = 1")),
    Index("ix_entries_struck", "round_id", "member_id", **where_set("is_struck")),
)

# Those who have asked to be reminded of the daily.
reminders = Table(
    "reminders",
    metadata,
    key("member_id", Id, ForeignKey("members.id")),
    required("due_at", Double),
    # Evenings in a row on which they had played neither that day nor the one before.
    required("missed", Integer),
    Index(None, "due_at"),
)
