"""What must hold of nights, seasons and daily rounds. As in `checks`, a line for each fault."""

import re
from collections import Counter, defaultdict

from tests.wire.faults.reading import lines, night_of, offered, round_revealed, title
from tests.wire.stand_in import text

_PEOPLE = "JOIN members ON members.id = member_id JOIN people ON people.id = person_id"


async def unfinished(database, crowd):
    wrong = [f"a {each.name} is still taking entries" for each in crowd.dailies if each.is_picking]
    for words, query in {
        "night {} is at {} {}": "SELECT id, phase, round FROM nights WHERE due_at IS NOT NULL",
        "contest {} is not scored": "SELECT id FROM contests WHERE status = 'open'",
        "member {} is in the queue": "SELECT member_id FROM queue",
        "daily round {} is open": "SELECT id FROM open_rounds WHERE status != 'closed'",
        "the {} bulletin of {} is unsent": (
            "SELECT kind, subject FROM bulletins WHERE shown_revision < revision"
        ),
    }.items():
        wrong += [words.format(*row) for row in await database.rows(query)]
    return wrong


async def misscored(database):
    """Each contest has one placing for each player, from its hands, and is ranked once."""
    at_tables = "JOIN tables ON tables.id = table_id WHERE contest_id = contests.id"
    of_member = (
        "FROM results JOIN matches ON matches.id = match_id WHERE member_id = kept.member_id"
    )
    wrong = []
    for words, query in {
        "night {} did not score each round once": (
            "SELECT id FROM nights WHERE phase = 'over' AND (round, round) != (SELECT count(*), "
            "count(DISTINCT round) FROM contests WHERE night_id = nights.id AND status = 'scored')"
        ),
        "contest {} did not place all its players": (
            "SELECT id FROM contests WHERE status = 'scored' AND "
            "(SELECT count(*) FROM placings WHERE contest_id = contests.id) != "
            f"(SELECT count(*) FROM sitters {at_tables})"
        ),
        "contest {}: the net of member {} is not that of their hands": (
            "SELECT id, member_id FROM contests JOIN placings ON id = contest_id WHERE net != "
            "(SELECT coalesce(sum(payoff), 0) FROM hand_seats JOIN hands ON hands.id = hand_id "
            f"{at_tables} AND for_chips AND hand_seats.member_id = placings.member_id)"
        ),
        "contest {} is ranked, and in no season": (
            "SELECT id FROM contests WHERE ranked AND status = 'scored' AND id NOT IN "
            "(SELECT contest_id FROM matches WHERE season_id IS NOT NULL)"
        ),
        "season {} has miscounted the matches of member {}": (
            "SELECT season_id, member_id FROM standings AS kept WHERE played != "
            f"(SELECT count(*) {of_member} AND season_id = kept.season_id) "
            "AND season_id NOT IN (SELECT id FROM seasons WHERE is_automatic)"
        ),
        "the {} rating of member {} has miscounted their matches": (
            "SELECT game, member_id FROM ratings AS kept WHERE played != "
            f"(SELECT count(*) {of_member} AND game = kept.game)"
        ),
    }.items():
        wrong += [words.format(*row) for row in await database.rows(query)]
    return wrong


async def lost_wishes(database, crowd):
    """The pick of someone who has left may be dropped at the close."""
    timers = dict(await database.rows("SELECT id, timer FROM tables"))
    picks = defaultdict(list)
    for user, move in await database.rows(f'SELECT people."user", move FROM entries {_PEOPLE}'):
        picks[int(user)].append(move)
    return [
        f"table {table}: a timer of {wish.value} was confirmed, and {timers[table]} is stored"
        for table, wish in crowd.timers.items()
        if wish.confirmed and timers[table] != wish.value
    ] + [
        f"user {user}'s pick of {wish.value} was confirmed, and is not stored"
        for group in crowd.dailies
        for day in group.days
        for user, wish in day.items()
        if wish.confirmed and user not in group.gone
        if wish.value not in map(group.value_of, picks[user])
    ]


async def early_picks(database, crowd):
    """All that a daily round may say in public is a closed round's reveal."""
    closes_at = dict(await database.rows("SELECT id, closes_at FROM open_rounds"))
    return [
        f"{text(post)[:200]} was public before its close"
        for group in crowd.dailies
        for post in group.posts
        if group.posted_at[post["id"]] < closes_at.get(round_revealed(post), float("inf"))
    ]


async def lagging_scoreboards(database, crowd):
    """Those that people are looking at, of the nights that are under way."""
    nights = await database.rows("SELECT id, phase, round FROM nights WHERE due_at IS NOT NULL")
    boards = {night: board for each in crowd.nights for night, board in each.live.items()}
    return [
        f"night {night} is at {phase} {round}, but its scoreboard shows {lines(boards[night])}"
        for night, phase, round in nights
        if crowd.discord.exists(boards.get(night))
        and ("Sign-up" if phase == "sign-up" else f"Round {round} of") not in text(boards[night])
    ]


async def wrong_posts(database, crowd):
    """Each post is there once, and says what the database does. There are no others."""
    posted, wrong = defaultdict(list), []
    for group in crowd.events:
        for message in filter(
            crowd.discord.is_public, crowd.discord.messages[group.channel].values()
        ):
            if name := _name(message):
                posted[name].append(message)
    expected = await _of_nights(database) | await _of_seasons(database)
    expected |= await _of_showdowns(database, wrong)
    for name, patterns in (expected | await _of_numbers(database, crowd, wrong)).items():
        copies = posted.pop(name, [])
        if len(copies) != 1:
            times = [round(each.created_at - copies[0].created_at) for each in copies]
            wrong.append(f"{name} is there {len(copies)} times, at seconds {times}")
        for copy in copies:
            missing = [each for each in patterns if not re.search(each, "\n".join(lines(copy)))]
            missing += ["no buttons"] * bool(offered(copy, "night-leave"))
            wrong += [f"{name} should have {each!r}: {lines(copy)}" for each in missing]
    return wrong + [f"{name} should not have been posted" for name in posted]


def _name(message):
    if number := round_revealed(message):
        return f"daily round {number}"
    if night := night_of(message):
        return f"night {night}"
    found = re.search(r"(night|match|Season) \d+( is over| · after round \d+)?", title(message))
    return found and found[0]


async def _of_nights(database):
    """The patterns that each post must match, by its name. Queued matches are here too."""
    points, patterns = defaultdict(Counter), {}
    for night, contest, user, scored in await database.rows(
        'SELECT night_id, contest_id, people."user", points FROM placings '
        f"JOIN contests ON contests.id = contest_id {_PEOPLE}"
    ):
        points[f"night {night}" if night else f"match {contest}"][user] += scored
    for night, round in await database.rows(
        "SELECT night_id, round FROM contests WHERE status = 'scored' AND round < "
        "(SELECT count(*) FROM night_rounds WHERE night_id = contests.night_id)"
    ):
        patterns[f"night {night} · after round {round}"] = [f"Round {round} (to|scores)"]
    for night, phase in await database.rows("SELECT id, phase FROM nights"):
        scores = points[f"night {night}"]
        if phase == "over":
            best = [f"user{user}" for user in scores if scores[user] > max(scores.values()) - 1e-6]
            patterns[f"night {night} is over"] = [f"({'|'.join(best)}).* won|Nobody scored"]
    return patterns | {
        name: [rf"user{user}.*\*\*{each:.0f}\*\* points" for user, each in scores.items()]
        for name, scores in points.items()
    }


async def _of_seasons(database):
    patterns = {}
    for number, closed_at in await database.rows(
        "SELECT number, closed_at FROM seasons WHERE NOT is_automatic"
    ):
        patterns |= {f"Season {number}": []} | (
            {f"Season {number} is over": []} if closed_at else {}
        )
    for number, user, mean in await database.rows(
        'SELECT number, people."user", mean FROM standings JOIN seasons ON seasons.id = season_id '
        f"{_PEOPLE} WHERE closed_at IS NOT NULL AND merit IS NOT NULL AND NOT is_automatic"
    ):
        patterns[f"Season {number} is over"].append(rf"user{user}.*\*\*{mean:.2f}\*\*")
    return patterns


async def _of_showdowns(database, wrong):
    """Also adds to `wrong` each day that is not scored whole, or not in its league once."""
    scores, patterns = defaultdict(dict), {}
    for round, user, score in await database.rows(
        f'SELECT round_id, people."user", score FROM entries {_PEOPLE} '
        "WHERE round_id IN (SELECT id FROM open_rounds WHERE kind = 'showdown')"
    ):
        scores[round][user] = score
    for round, scored in scores.items():
        counts = len(scored) > 2
        if counts and (None in scored.values() or abs(sum(scored.values()) - 150) > 0.01):
            wrong.append(f"showdown {round} has the scores {scored}")
        elif len(scored) > 1:
            lines = [rf"user{user}.*\*\*{each or 0:g}\*\*" for user, each in scored.items()]
            patterns[f"daily round {round}"] = lines if counts else ["scores nothing"]
    miscounted = await database.rows(
        "SELECT member_id FROM standings AS kept JOIN seasons ON seasons.id = kept.season_id "
        "WHERE is_automatic AND played != (SELECT count(score) FROM entries JOIN open_rounds "
        "ON open_rounds.id = round_id WHERE open_rounds.season_id = kept.season_id "
        "AND member_id = kept.member_id)"
    )
    wrong += [f"the league has miscounted the days of member {each}" for (each,) in miscounted]
    return patterns


async def _of_numbers(database, crowd, wrong):
    """Also adds to `wrong` each prize that went astray. Whoever has left may be passed over."""
    picks, patterns = defaultdict(dict), {}
    gone = {str(user) for each in crowd.numbers for user in each.gone}
    for round, user, number in await database.rows(
        f'SELECT round_id, people."user", CAST(move AS INTEGER) FROM entries {_PEOPLE} '
        "WHERE round_id IN (SELECT id FROM open_rounds WHERE kind = 'number')"
    ):
        picks[round][user] = number
    prizes = await database.rows(
        'SELECT key, people."user", amount FROM transfers '
        "JOIN members ON members.id = target_owner "
        "JOIN people ON people.id = person_id WHERE key LIKE 'number:%'"
    )
    paid = {int(key.split(":")[1]): (user, amount) for key, user, amount in prizes}
    for round, picked in picks.items():
        winner, prize = paid.get(round, (None, 0))
        staying = {user: number for user, number in picked.items() if user not in gone}
        if len(picked) > 1:
            said = rf"user{winner}.* won {prize:,} chips with \*\*{picked.get(winner, 0):,}\*\*"
            patterns[f"daily round {round}"] = [said if winner else "Nobody won"]
        if staying == picked and winner != _winner(picked):
            wrong.append(f"daily number {round} paid {winner}, for the picks {picked}")
    return patterns


def _winner(picks):
    times = Counter(picks.values())
    alone = [user for user, number in picks.items() if times[number] == 1]
    return min(alone, key=picks.get, default=None) if len(picks) > 1 else None
