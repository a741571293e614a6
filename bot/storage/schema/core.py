"""People, chips, tables and hands."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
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

notes = Table("notes", metadata, key("name", Text), required("value", Text))

guilds = Table(
    "guilds",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    required("name", Text),
    flag("deleting"),
    Column("locale", Text),
    Index("ix_guilds_deleting", "id", **where_set("deleting")),
)

# The only place that a Discord user id is kept. Other rows name a member by an internal id.
people = Table(
    "people",
    metadata,
    key("id", Id),
    Column("user", Text, unique=True),
    required("wants_dms", Boolean),
    Column("dm_channel_id", BigInteger),
    Column("dms_failed_at", Double),
    flag("refuses_challenges"),
    # When they are forgotten, if they still belong to no server.
    Column("expires_at", Double),
    Column("locale", Text),
    Index(None, "expires_at", **where("expires_at IS NOT NULL")),
)

members = Table(
    "members",
    metadata,
    key("id", Id),
    required("guild_id", BigInteger, ForeignKey("guilds.id")),
    required("person_id", Id, ForeignKey("people.id")),
    required("name", Text),
    required("seen_at", Double),
    Column("username", Text),
    # The same for names that look alike. It is NULL until the member is next seen.
    Column("name_key", Text),
    # When we learnt that they had left the server or been banned.
    Column("left_at", Double),
    # Their person is in `erasures`. This finds one server's without reading every server's.
    flag("is_erased"),
    UniqueConstraint("person_id", "guild_id"),
    Index("ix_members_erased", "guild_id", **where_set("is_erased")),
    Index(None, "guild_id", "name_key"),
    Index("ix_members_left", "guild_id", **where("left_at IS NOT NULL")),
)

accounts = Table(
    "accounts",
    metadata,
    key("book", Text),
    key("kind", Text),
    key("owner", BigInteger),
    required("balance", BigInteger),
    CheckConstraint("balance >= 0 OR kind IN ('house', 'mint')", name="no_overdraft"),
    Index(None, "book", "kind", "balance", "owner"),
)

transfers = Table(
    "transfers",
    metadata,
    key("key", Text),
    required("book", Text),
    required("source_kind", Text),
    required("source_owner", BigInteger),
    required("target_kind", Text),
    required("target_owner", BigInteger),
    required("amount", BigInteger),
    required("made_at", Double),
    CheckConstraint("amount > 0", name="positive"),
    Index(None, "book"),
    Index(None, "source_owner", **where("source_kind = 'member'")),
    Index(None, "target_owner", **where("target_kind = 'member'")),
)

tables = Table(
    "tables",
    metadata,
    key("id", Id),
    required("guild_id", BigInteger, ForeignKey("guilds.id")),
    Column("channel_id", BigInteger),
    required("is_public", Boolean),
    Column("contest_id", Id, ForeignKey("contests.id")),
    required("warm_up", Integer),
    required("suspended", Boolean),
    required("least_people", Integer),
    required("host_id", Id, ForeignKey("members.id")),
    required("host_seen_at", Double),
    required("game", Text),
    required("options", Text),
    Column("seats", Integer),
    required("hands", Integer),
    Column("timer", Integer),
    required("bots", Text),
    Column("lesson", Text),
    flag("in_room"),
    flag("without_bots"),
    required("terms_version", Integer),
    Column("book", Text),
    required("secret", LargeBinary),
    required("public_values", Text),
    required("phase", Text),
    required("hand_number", Integer),
    Column("due_at", Double),
    Column("nudge_at", Double),
    Column("ending", Text),
    Column("step_seconds", Double),
    Column("timed_from", BigInteger),
    Column("stated_due_at", Double),
    Column("missing_permissions", Text),
    Column("rematch_id", Id),
    Column("sitting_id", Id),
    required("revision", BigInteger),
    required("shown_revision", BigInteger),
    Index(None, "due_at", **where("due_at IS NOT NULL")),
    Index(None, "nudge_at", **where("nudge_at IS NOT NULL")),
    Index("ix_tables_lagging", "id", **where("shown_revision < revision")),
    Index(None, "guild_id", "phase", "id"),
    Index(None, "host_id"),
    Index(None, "contest_id", **where("contest_id IS NOT NULL")),
    Index(None, "sitting_id", **where("sitting_id IS NOT NULL")),
    # A button carries a table's id, so an id must never be given out twice.
    sqlite_autoincrement=True,
)

sitters = Table(
    "sitters",
    metadata,
    key("table_id", Id, ForeignKey("tables.id")),
    key("member_id", Id, ForeignKey("members.id")),
    required("person_id", Id, ForeignKey("people.id")),
    required("position", Integer),
    required("status", Text),
    required("kicked", Boolean),
    required("forfeited", Boolean),
    required("misses", Integer),
    Column("remark", Text),
    flag("leaving"),
    Index("ix_sitters_one_seat", "person_id", unique=True, **where("status != 'left'")),
    Index(None, "member_id", "table_id"),
    Index(None, "person_id", "table_id"),
)

hands = Table(
    "hands",
    metadata,
    key("id", Id),
    required("table_id", Id, ForeignKey("tables.id")),
    required("number", Integer),
    required("rules_version", Integer),
    required("seed", LargeBinary),
    required("status", Text),
    required("step", Integer),
    required("stake", BigInteger),
    required("for_chips", Boolean),
    Column("house", BigInteger),
    Column("ended_at", Double),
    # Its story, if it had one, and the seat that has the credit.
    Column("headline", Text),
    Column("hero", Integer),
    flag("bluff_shown"),
    UniqueConstraint("table_id", "number"),
)

hand_seats = Table(
    "hand_seats",
    metadata,
    key("hand_id", Id, ForeignKey("hands.id")),
    key("seat", Integer),
    Column("member_id", Id, ForeignKey("members.id")),
    Column("bot", Text),
    required("bot_number", Integer),
    Column("payoff", BigInteger),
    Index(None, "member_id", "hand_id", **where("member_id IS NOT NULL")),
)

moves = Table(
    "moves",
    metadata,
    key("hand_id", Id, ForeignKey("hands.id")),
    key("step", Integer),
    key("seat", Integer),
    required("move", Text),
    required("by_default", Boolean),
    Column("sent_at", Double),
)

# Running sums of settled hands, so that a board never reads the hands themselves.
totals = Table(
    "totals",
    metadata,
    key("member_id", Id, ForeignKey("members.id")),
    key("period", Text),
    key("game", Text),
    key("with_bots", Boolean),
    required("guild_id", BigInteger),
    required("hands", Integer),
    required("wins", Integer),
    required("net", BigInteger),
    Index(None, "guild_id", "period", "game", "with_bots", "net", "member_id"),
)

# The awards of closed tables. `title` is a stored phrase.
awards = Table(
    "awards",
    metadata,
    key("table_id", Id, ForeignKey("tables.id")),
    key("title", Text),
    required("member_id", Id, ForeignKey("members.id")),
    Index(None, "member_id", "title"),
)

promises = Table(
    "promises",
    metadata,
    key("hand_id", Id, ForeignKey("hands.id")),
    key("member_id", Id, ForeignKey("members.id")),
    required("is_kept", Boolean),
    Index(None, "member_id", "is_kept"),
)

# What the shark has learnt of a member or a bot, in one game with one set of options.
reads = Table(
    "reads",
    metadata,
    key("guild_id", BigInteger),
    key("subject", Text),
    key("game", Text),
    required("read", Text),
)

lessons = Table(
    "lessons",
    metadata,
    key("person_id", Id, ForeignKey("people.id")),
    key("lesson", Text),
    required("passed", Boolean),
    Column("stars", Integer, nullable=False, server_default="0"),
)

# Where each of a table's screens is on Discord. `member_id` is 0 for the public one.
messages = Table(
    "messages",
    metadata,
    key("id", Id),
    Column("table_id", Id, ForeignKey("tables.id")),
    Column("bulletin_id", Id, ForeignKey("bulletins.id")),
    required("member_id", Id),
    required("kind", Text),
    required("channel_id", BigInteger),
    required("message_id", BigInteger),
    Column("token", Text),
    required("token_expires_at", Double),
    required("is_original", Boolean),
    Column("attempt", BigInteger),
    Column("edition", Integer, nullable=False, server_default="0"),
    Column("title_hash", BigInteger),
    Column("refused_at", Double),
    Column("retry_at", Double),
    Column("tried_at", Double),
    Column("words_hash", BigInteger),
    UniqueConstraint("table_id", "member_id", "kind"),
    UniqueConstraint("bulletin_id", "member_id", "kind"),
    Index(None, "channel_id", "message_id"),
    Index(None, "member_id"),
    Index("ix_messages_held", "retry_at", **where("retry_at IS NOT NULL")),
)

# Whom a table's host has challenged. It is kept for a day, so that nobody can be pestered.
challenges = Table(
    "challenges",
    metadata,
    key("table_id", Id, ForeignKey("tables.id")),
    required("person_id", Id, ForeignKey("people.id")),
    required("made_at", Double),
    Index(None, "person_id"),
)

# The token of a member's last Join or Check in, by which a private message can reach them.
contacts = Table(
    "contacts",
    metadata,
    key("member_id", Id, ForeignKey("members.id")),
    required("channel_id", BigInteger),
    required("token", Text),
    required("token_expires_at", Double),
    flag("in_room"),
)

# Messages that belong to no table, waiting to be sent or brought up to date.
bulletins = Table(
    "bulletins",
    metadata,
    key("id", Id),
    required("guild_id", BigInteger, ForeignKey("guilds.id")),
    required("kind", Text),
    required("subject", BigInteger),
    required("member_id", Id),
    required("channel_id", BigInteger),
    Column("edition", Integer, nullable=False, server_default="0"),
    flag("in_room"),
    required("revision", BigInteger),
    required("shown_revision", BigInteger),
    UniqueConstraint("kind", "subject", "member_id"),
    Index(None, "guild_id"),
    Index(None, "member_id"),
    Index("ix_bulletins_lagging", "id", **where("shown_revision < revision")),
    sqlite_autoincrement=True,
)
