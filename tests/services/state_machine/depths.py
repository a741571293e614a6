"""States that take some reaching, each as the rows that show it."""

from tests.services.state_machine.checks import rows

DEPTHS = {
    "a sealed move waits": "moves JOIN hands ON hands.id = hand_id AND hands.step = moves.step"
    " WHERE status = 'open'",
    "a table is played to its end": "tables WHERE ending = 'finished' AND contest_id IS NULL",
    "someone sits out": "sitters WHERE status IN ('away', 'short')",
    "a hand is refunded": "hands WHERE status = 'refunded'",
    "a hand is void": "hands WHERE status = 'void'",
    "a night is paused in play": "nights WHERE paused AND phase = 'playing'",
    "a night seats a second round": "contests WHERE round > 1",
    "a night ends with a score": "nights JOIN contests ON night_id = nights.id"
    " WHERE phase = 'over' AND status = 'scored'",
    "a night's round is ranked": "matches JOIN contests ON contests.id = contest_id"
    " WHERE night_id IS NOT NULL",
    "a queued match is played to its end": "tables JOIN contests ON contests.id = contest_id"
    " WHERE night_id IS NULL AND ending = 'finished'",
    "a match has a leaver": "results WHERE net IS NULL",
    "a match is past a cap": "results JOIN matches ON matches.id = match_id"
    " WHERE NOT counted AND NOT voided AND season_id IS NOT NULL",
    "a match is void": "matches WHERE voided",
    "a season closes with standings": "standings JOIN seasons ON seasons.id = season_id"
    " WHERE closed_at IS NOT NULL",
    "a ranked member is barred": "results JOIN bars ON bars.member_id = results.member_id",
    "a player is erased": "hand_seats JOIN members ON members.id = member_id"
    ' JOIN people ON people.id = person_id WHERE "user" IS NULL',
    "a ranked member has gone": "results JOIN members ON members.id = member_id"
    " WHERE left_at IS NOT NULL",
    "ratings are half replayed": "results WHERE stale",
    "a server is half deleted": "guilds WHERE deleting",
    "a daily number is won": "open_rounds WHERE prize > 0",
}


def depths(tx):
    (found,) = rows(
        tx, "SELECT " + ", ".join(f"EXISTS(SELECT 1 FROM {q})" for q in DEPTHS.values())
    )
    return {name for name, reached in zip(DEPTHS, found, strict=True) if reached}
