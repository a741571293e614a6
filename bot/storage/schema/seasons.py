"""Seasons, their matches and standings, and skill ratings."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from bot.storage.schema.columns import Id, flag, key, metadata, required, where, where_set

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
    required("most_matches", Integer),
    required("least_matches", Integer),
    required("most_meetings", Integer),
    # A league has these, as dates' ordinals. Its `most_matches` is how many days count.
    Column("first_day", Integer),
    Column("last_day", Integer),
    # A monthly league that nobody started. These are numbered apart.
    flag("is_automatic"),
    Index(None, "guild_id", "is_automatic", "number", unique=True),
    Index("ix_seasons_open", "ends_at", **where("closed_at IS NULL")),
    sqlite_autoincrement=True,
)

# People know a match by its contest. `id` is the order of finishing, which a rebuild must keep.
matches = Table(
    "matches",
    metadata,
    key("id", Id),
    required("guild_id", BigInteger, ForeignKey("guilds.id")),
    required("contest_id", Id),
    Column("season_id", Id, ForeignKey("seasons.id")),
    required("game", Text),
    required("ended_at", Double),
    required("voided", Boolean),
    Index(None, "contest_id", unique=True),
    Index(None, "guild_id", "game", "id"),
    Index(None, "season_id"),
    sqlite_autoincrement=True,
)

results = Table(
    "results",
    metadata,
    key("match_id", Id, ForeignKey("matches.id")),
    key("member_id", Id, ForeignKey("members.id")),
    required("table_number", Integer),
    required("rivals", Integer),
    Column("net", BigInteger),
    required("points", Double),
    required("counted", Boolean),
    # The rating before this match, so that a void need not replay what came earlier.
    required("mu", Double),
    required("sigma", Double),
    # A void has changed that rating, and what follows from it is yet to be worked out.
    flag("stale"),
    Index(None, "member_id", "match_id"),
    Index("ix_results_stale", "match_id", **where_set("stale")),
)

# In a league, `mean` is the total of the days that count.
standings = Table(
    "standings",
    metadata,
    key("season_id", Id, ForeignKey("seasons.id")),
    key("member_id", Id, ForeignKey("members.id")),
    required("played", Integer),
    required("counted", Integer),
    required("mean", Double),
    Column("merit", BigInteger),
    Index(None, "season_id", "merit", "member_id"),
    Index(None, "member_id"),
)

# How many ranked members have each whole number of mean points, so that a place is found
# without counting everyone above it.
standing_bands = Table(
    "standing_bands",
    metadata,
    key("season_id", Id, ForeignKey("seasons.id")),
    key("band", Integer),
    required("size", Integer),
)

# Who had left the server when a season closed. Their return does not change its result.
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

ratings = Table(
    "ratings",
    metadata,
    key("member_id", Id, ForeignKey("members.id")),
    key("game", Text),
    required("mu", Double),
    required("sigma", Double),
    required("played", Integer),
)

# Roles that the bot gave out, and so may take back.
champions = Table(
    "champions",
    metadata,
    key("role_id", BigInteger),
    key("member_id", Id, ForeignKey("members.id")),
    Index(None, "member_id"),
)
