"""States that take some reaching, each as the rows that show it."""

from tests.services.state_machine.checks import rows

_OPEN_HANDS = (
    "moves JOIN hands ON hands.id = hand_id JOIN tables ON tables.id = table_id"
    " WHERE status = 'open' AND "
)
DEPTHS = {
    "a sealed move waits": "moves JOIN hands ON hands.id = hand_id AND hands.step = moves.step"
    " WHERE status = 'open'",
    "someone is home, and the cave goes on": f"{_OPEN_HANDS} move = 'home'"
    " AND moves.step < hands.step",
    "promises stand, and a choice waits": f"{_OPEN_HANDS} game = 'split-or-steal'"
    " AND moves.step = 1",
    "a plan waits": f"{_OPEN_HANDS} game = 'castles'",
    "a round of castles with options is scored": "open_rounds JOIN entries ON id = round_id"
    " WHERE terms LIKE 'castles troops=100%%' AND status = 'closed'",
    "a table is played to its end": "tables WHERE ending = 'finished' AND contest_id IS NULL",
    "someone sits out": "sitters WHERE status IN ('away', 'short')",
    "a hand is refunded": "hands WHERE status = 'refunded'",
    "a hand is void": "hands WHERE status = 'void'",
    "a night is paused in play": "nights WHERE paused AND phase = 'playing'",
    "a night seats a second round": "contests WHERE round > 1",
    "a night ends with a score": "nights JOIN contests ON night_id = nights.id"
    " WHERE phase = 'over' AND status = 'scored'",
    "a night is rated": "placings WHERE is_rated",
    "a night counts toward a season": "standings WHERE nights > 0",
    "a day counts toward a season": "standings WHERE played > nights",
    "a round has a leaver": "placings WHERE net IS NULL",
    "a round is void": "contests WHERE is_void",
    "a knockout is won": "nights JOIN night_players ON id = night_id"
    " WHERE format = 'knockout' AND finalists IS NULL AND place = 1",
    "a final is won": "nights JOIN night_players ON id = night_id"
    " WHERE finalists > 0 AND place = 1",
    "a reserve plays in a final": "nights JOIN night_players ON id = night_id"
    " WHERE position > finalists AND place > 0",
    "a champion has the role": "champions",
    "a season is corrected": "seasons WHERE corrected_at IS NOT NULL",
    "a night is corrected": "nights WHERE corrected_at IS NOT NULL",
    "someone is disqualified from a season": "strikes",
    "someone is disqualified from a night": "night_players WHERE is_struck",
    "a season closes with standings": "standings JOIN seasons ON seasons.id = season_id"
    " WHERE closed_at IS NOT NULL",
    "a ranked member is barred": "standings JOIN bars USING (member_id)",
    "a player is erased": "hand_seats JOIN members ON members.id = member_id"
    ' JOIN people ON people.id = person_id WHERE "user" IS NULL',
    "a ranked member has gone": "standings JOIN members ON members.id = member_id"
    " WHERE left_at IS NOT NULL",
    "ratings are half replayed": "placings WHERE is_stale",
    "a server is half deleted": "guilds WHERE deleting",
    "a round is played again": "open_rounds WHERE repeats > 0 AND status = 'closed'",
    "an open round is void": "open_rounds WHERE is_void",
    "someone is disqualified from an open round": "entries JOIN open_rounds ON id = round_id"
    " WHERE is_struck AND NOT is_void",
    "a daily number is won": "open_rounds WHERE prize > 0",
}


def depths(tx):
    (found,) = rows(
        tx, "SELECT " + ", ".join(f"EXISTS(SELECT 1 FROM {q})" for q in DEPTHS.values())
    )
    return {name for name, reached in zip(DEPTHS, found, strict=True) if reached}
