"""Game nights, the contests that their rounds are played as, and the results."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from bot.storage.schema.columns import Id, flag, key, metadata, required, where, where_set

nights = Table(
    "nights",
    metadata,
    key("id", Id),
    required("guild_id", BigInteger, ForeignKey("guilds.id")),
    required("channel_id", BigInteger),
    required("host_id", Id, ForeignKey("members.id")),
    required("ranked", Boolean),
    required("hands", Integer),
    Column("threads", Text),
    flag("in_room"),
    # What is left of the length asked for. NULL if each round has `hands`, however long that takes.
    Column("seconds_left", Double),
    Column("round_began_at", Double),
    required("phase", Text),
    required("paused", Boolean),
    required("stalled", Boolean),
    required("round", Integer),
    Column("starts_at", Double),
    Column("due_at", Double),
    Column("format", Text, nullable=False, server_default="points"),
    # How many rounds its bracket has, once that is drawn.
    Column("bracket_rounds", Integer),
    # A final is for this many from the top of its season. A ranked night gets one as it ends.
    Column("finalists", Integer),
    Column("season_id", BigInteger),
    Column("ended_at", Double),
    # It has ended, or been corrected, and its players' places are yet to be stored.
    flag("is_uncounted"),
    Column("corrected_at", Double),
    Column("role_id", BigInteger),
    # Whether it has **Notify me**, and whether that may give `role_id` rather than the bot's own.
    flag("notifies"),
    flag("offers_role"),
    flag("has_event"),
    # A night that recurs: how often, its usual time on the clock of the zone that it was planned
    # in, and the length asked for.
    Column("repeat_days", Integer),
    Column("wall_time", Text),
    Column("zone", Text),
    Column("seconds", Double),
    Column("empty_nights", Integer),
    flag("plans_next"),
    # Its games have a cap on their hands, and its last round counts double.
    flag("has_arc"),
    # Its host named no games, so they are fitted to whoever comes.
    flag("picks_games"),
    Index(None, "due_at", **where("due_at IS NOT NULL")),
    Index("ix_nights_recurring", "id", **where_set("plans_next")),
    Index("ix_nights_uncounted", "guild_id", **where_set("is_uncounted")),
    Index(None, "season_id", **where("season_id IS NOT NULL")),
    Index("ix_nights_unfinished", "guild_id", "id", **where("due_at IS NOT NULL")),
    Index(None, "guild_id", "id"),
    Index(None, "guild_id", "phase", "ended_at", "id"),
    Index(None, "host_id"),
    sqlite_autoincrement=True,
)

# `game` is a game's key or a preset's name.
night_rounds = Table(
    "night_rounds",
    metadata,
    key("night_id", Id, ForeignKey("nights.id")),
    key("number", Integer),
    required("game", Text),
)

night_players = Table(
    "night_players",
    metadata,
    key("night_id", Id, ForeignKey("nights.id")),
    key("member_id", Id, ForeignKey("members.id")),
    # The order of joining, or in a final their place in the season.
    required("position", Integer),
    required("present", Boolean),
    required("ready", Boolean),
    # The bot put them on the list, and they have not answered. They are called by ping, not by DM.
    flag("is_invited"),
    flag("is_struck"),
    # Once it is over: their place, and the share of the field that they beat.
    Column("place", Integer),
    Column("score", Double),
    Index(None, "night_id", "place"),
    Index(None, "member_id", "night_id"),
)

# A knockout's bracket. Slots 2n and 2n + 1 meet, for slot n of the next round. Seed 1 is the best.
berths = Table(
    "berths",
    metadata,
    key("night_id", Id, ForeignKey("nights.id")),
    key("round", Integer),
    key("slot", Integer),
    required("member_id", Id, ForeignKey("members.id")),
    required("seed", Integer),
    Index(None, "member_id"),
)

# A night's round: tables on equal chips, scored together. A past ladder's match may have no night.
contests = Table(
    "contests",
    metadata,
    key("id", Id),
    required("guild_id", BigInteger, ForeignKey("guilds.id")),
    Column("night_id", Id, ForeignKey("nights.id")),
    required("round", Integer),
    required("game", Text),
    required("ranked", Boolean),
    required("status", Text),
    # JSON: how its night stood when last looked at, for the tables that have finished.
    Column("progress", Text),
    Column("ended_at", Double),
    flag("is_void"),
    # The past ladder that it was played in.
    Column("ladder_id", BigInteger),
    Index("ix_contests_open", "id", **where("status = 'open'")),
    Index(None, "guild_id", "night_id"),
    Index(None, "night_id"),
    sqlite_autoincrement=True,
)

# The one record of a contest's result.
placings = Table(
    "placings",
    metadata,
    key("contest_id", Id, ForeignKey("contests.id")),
    key("member_id", Id, ForeignKey("members.id")),
    Column("table_id", BigInteger),
    Column("net", BigInteger),
    required("points", Double),
    # At a full ranked table: its turn in the order of rating, and the member's rating before it.
    Column("turn", BigInteger),
    Column("mu", Double),
    Column("sigma", Double),
    flag("is_rated"),
    # A dispute has changed something that its rating rests on.
    flag("is_stale"),
    Index(None, "contest_id", "net"),
    Index(None, "member_id", "contest_id"),
    Index(None, "member_id", "turn"),
    Index(None, "turn", **where("turn IS NOT NULL")),
    Index("ix_placings_stale", "turn", **where_set("is_stale")),
)

ratings = Table(
    "ratings",
    metadata,
    key("member_id", Id, ForeignKey("members.id")),
    key("game", Text),
    required("mu", Double),
    required("sigma", Double),
    required("played", Integer),
)
