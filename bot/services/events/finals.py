"""Which league a final is for, and who has earned a place in it."""

from bot.services.core.transaction import Refusal, Tx
from bot.services.seasons import leagues
from bot.services.seasons.calendar import Season
from bot.services.seasons.standings import Ladder, Standing
from bot.storage.schema.seasons import seasons
from engine.phrases import phrase

MOST_FINALISTS = 32


def league_before(tx: Tx, guild_id: int, starts_at: float) -> Season:
    """The last to end by then, or else the one that is running."""
    begun = leagues.of_server(guild_id).where(seasons.c.starts_at <= tx.now)
    found = leagues.first(tx, begun.where(seasons.c.ends_at <= starts_at)) or leagues.first(
        tx, begun
    )
    if found is None:
        raise Refusal(phrase("A final needs a league, and none has begun here. See `/showdown`."))
    return found


def finalists(tx: Tx, league_id: int, places: int) -> list[Standing]:
    """The best first. Whoever shares the last of those places is in too."""
    top = Ladder(tx, league_id).stretch(0, 2 * places)
    return [each for each in top if each.place and each.place <= places]
