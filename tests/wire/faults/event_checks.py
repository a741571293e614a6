"""What must hold of nights, seasons and open rounds. As in `checks`, a line for each fault."""

import re
import time
from collections import Counter, defaultdict
from datetime import date

from numpy import sign, subtract

from tests.wire.faults.events import CHAMPION, CastlesRound
from tests.wire.faults.reading import lines, night_of, offered, round_offered, round_revealed, title
from tests.wire.stand_in import text

_PEOPLE = "JOIN members ON members.id = member_id JOIN people ON people.id = person_id"
_SUBJECT = re.compile(r"\D+\d+")


async def unfinished(database, crowd):
    wrong = [f"a {each.name} is still taking entries" for each in crowd.dailies if each.is_picking]
    for words, query in {
        "night {} is at {} {}": "SELECT id, phase, round FROM nights WHERE due_at IS NOT NULL",
        "contest {} is not scored": "SELECT id FROM contests WHERE status = 'open'",
        "night {} is not counted": "SELECT id FROM nights WHERE is_uncounted",
        "season {} is not closed": (
            f"SELECT id FROM seasons WHERE closed_at IS NULL AND ends_at < {time.time()}"
        ),
        "round {} is open": "SELECT id FROM open_rounds WHERE due_at IS NOT NULL",
        "the {} bulletin of {} is unsent": (
            "SELECT kind, subject FROM bulletins WHERE shown_revision < revision"
        ),
    }.items():
        wrong += [words.format(*row) for row in await database.rows(query)]
    return wrong


async def misscored(database):
    """Each contest has one placing for each player, from its hands, and is ranked once."""
    at_tables = "JOIN tables ON tables.id = table_id WHERE contest_id = contests.id"
    of_season = "season_id = kept.season_id AND member_id = kept.member_id"
    wrong = []
    for words, query in {
        "night {} did not score each round once": (
            "SELECT id FROM nights WHERE phase = 'over' AND format = 'points' "
            "AND (round, round) != (SELECT count(*), "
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
        "night {} is ranked, and in no season": (
            "SELECT id FROM nights WHERE ranked AND phase = 'over' AND season_id IS NULL"
        ),
        "season {} has miscounted the days and nights of member {}": (
            "SELECT season_id, member_id FROM standings AS kept WHERE played != "
            "(SELECT count(score) FROM entries JOIN open_rounds ON id = round_id "
            f"WHERE {of_season}) + (SELECT count(score) FROM night_players "
            f"JOIN nights ON id = night_id WHERE ranked AND {of_season})"
        ),
        "season {} has {} finals": (
            "SELECT season_id, count(*) FROM nights WHERE finalists > 0 "
            "GROUP BY season_id HAVING count(*) > 1"
        ),
        "the {} rating of member {} has miscounted their rounds": (
            "SELECT game, member_id FROM ratings AS kept WHERE played != "
            "(SELECT count(*) FROM placings JOIN contests ON id = contest_id "
            "WHERE is_rated AND member_id = kept.member_id AND game = kept.game)"
        ),
        "the disqualified member {} keeps a place or a rating from night {}": (
            "SELECT member_id, id FROM strikes JOIN nights USING (season_id) JOIN night_players "
            "USING (member_id) WHERE night_id = id AND (place > 0 OR member_id IN "
            "(SELECT member_id FROM placings JOIN contests ON id = contest_id "
            "WHERE is_rated AND night_id = nights.id))"
        ),
    }.items():
        wrong += [words.format(*row) for row in await database.rows(query)]
    return wrong


async def lost_wishes(database, crowd):
    """The pick of someone who has left may be dropped at the close."""
    timers = dict(await database.rows("SELECT id, timer FROM tables"))
    picks = defaultdict(list)
    entries = await database.rows(f'SELECT round_id, people."user", move FROM entries {_PEOPLE}')
    for _, user, move in entries:
        picks[int(user)].append(move)
    return (
        [
            f"round {round}: user {user}'s pick of {wish.value} was confirmed, and is not stored"
            for group in crowd.rounds
            for (round, user), wish in group.picks.items()
            if wish.confirmed and (round, str(user), str(wish.value)) not in entries
        ]
        + [
            f"table {table}: a timer of {wish.value} was confirmed, and {timers[table]} is stored"
            for table, wish in crowd.timers.items()
            if wish.confirmed and timers[table] != wish.value
        ]
        + [
            f"user {user}'s pick of {wish.value} was confirmed, and is not stored"
            for group in crowd.dailies
            for day in group.days
            for user, wish in day.items()
            if wish.confirmed and user not in group.gone
            if wish.value not in map(group.value_of, picks[user])
        ]
    )


async def early_picks(database, crowd):
    """A daily round may post only a closed round's reveal, and a `/round`'s card has no plan."""
    closes_at = dict(await database.rows("SELECT id, closes_at FROM open_rounds"))
    return [
        f"{text(post)[:200]} was public before its close"
        for group in crowd.dailies
        for post in group.posts
        if group.posted_at[post["id"]] < closes_at.get(round_revealed(post), float("inf"))
    ] + [slip for group in crowd.rounds for slip in group.slips]


async def lagging_scoreboards(database, crowd):
    """Those that people are looking at, of the nights that are under way."""
    nights = await database.rows(
        "SELECT id, phase, round, format FROM nights WHERE due_at IS NOT NULL"
    )
    boards = {night: board for each in crowd.nights for night, board in each.live.items()}

    def is_current(board, phase, round, format):
        if phase == "sign-up":
            return "Sign-up" in text(board)
        return (
            f"Round {round} of" in text(board)
            if format == "points"
            else "Sign-up" not in text(board)
        )

    return [
        f"night {night} is at {stage}, but its scoreboard shows {lines(boards[night])}"
        for night, *stage in nights
        if crowd.discord.exists(boards.get(night)) and not is_current(boards[night], *stage)
    ]


async def _champions(database):
    """Of each season that a moderator set up and that is decided, by number: their users."""
    found = {}
    for season, number, final in await database.rows(
        "SELECT id, number, final_id FROM seasons WHERE closed_at IS NOT NULL AND NOT is_automatic"
    ):
        struck = f"SELECT member_id FROM strikes WHERE season_id = {season}"
        its_rows = f"season_id = {season} AND member_id NOT IN ({struck})"
        winners = await database.rows(
            f'SELECT "user" FROM night_players {_PEOPLE} '
            f"WHERE night_id = {final or 0} AND place = 1"
        ) or await database.rows(
            f'SELECT "user" FROM standings {_PEOPLE} WHERE {its_rows} '
            f"AND merit = (SELECT max(merit) FROM standings WHERE {its_rows})"
        )
        found[number] = {int(user) for (user,) in winners}
    return found


async def wrong_roles(database, crowd):
    won, group = await _champions(database), crowd.season
    latest = next((won[number] for number in sorted(won, reverse=True) if won[number]), set())
    members = {each.user: crowd.discord.member(group.guild, each.user) for each in group.people}
    holders = {user for user, member in members.items() if CHAMPION in member.roles}
    return [] if holders == latest else [f"{holders} have the role, and {latest} won"]


async def wrong_posts(database, crowd):
    """Returns the lost, the repeated and the untrue. Each result has one post, in its channel."""
    posted, lost, repeated, untrue = defaultdict(list), [], [], []
    for group in crowd.events:
        for message in crowd.discord.messages[group.channel].values():
            if name := crowd.discord.is_public(message) and _name(message):
                posted[group.channel, name].append(message)
    expected = await _of_nights(database) | await _of_seasons(database)
    expected |= await _of_scored_days(database, untrue) | await _of_crowds(database)
    expected |= await _of_castles(database) | await _of_numbers(database, crowd, untrue)
    homes = await _homes(database, crowd)
    expected = {(homes[_SUBJECT.match(name)[0]], name): each for name, each in expected.items()}
    for (channel, name), patterns in (expected | await _of_leagues(database)).items():
        copies = posted.pop((channel, name), [])
        if not copies:
            lost.append(f"{name} is not in channel {channel}")
        elif len(copies) > 1:
            times = [round(each.created_at - copies[0].created_at) for each in copies]
            repeated.append(f"{name} is there {len(copies)} times, at seconds {times}")
        for copy in copies:
            missing = [each for each in patterns if not re.search(each, "\n".join(lines(copy)))]
            if offered(copy, "night-leave"):
                missing.append("no buttons")
            untrue += [f"{name} should have {each!r}: {lines(copy)}" for each in missing]
    untrue += [f"{name} should not be in channel {channel}" for channel, name in posted]
    return lost, repeated, untrue


async def _homes(database, crowd):
    """The channel of each night, open round and season that a moderator set up."""
    played_in = {each.guild: each.channel for each in crowd.dailies}
    days = await database.rows("SELECT id, guild_id FROM open_rounds WHERE day > 0")
    return {f"open round {number}": played_in[guild] for number, guild in days} | {
        f"{kind} {number}": channel
        for kind, query in {
            "night": "id, channel_id FROM nights",
            "open round": "id, channel_id FROM open_rounds WHERE kind = 'crowd'",
            "Season": "number, channel_id FROM seasons WHERE NOT is_automatic",
        }.items()
        for number, channel in await database.rows(f"SELECT {query}")
    }


def _name(message):
    if number := round_revealed(message):
        return f"open round {number}"
    if number := round_offered(message):
        return f"the card of open round {number}"
    if "played today" in text(message):
        return "the card of an open daily"
    if night := night_of(message):
        return f"night {night}"
    heading = title(message).replace(": on to the final", " is over")  # One post, at two stages.
    found = re.search(r"(night|Season) \d+( is over| · after (round \d+|the))?", heading)
    if not found and heading.endswith(" is over"):
        return heading
    return found and found[0]


async def _of_nights(database):
    """The patterns that each post must match, by its name."""
    points, patterns = defaultdict(Counter), {}
    for night, user, scored, round, last in await database.rows(
        'SELECT night_id, people."user", points, round, '
        "(SELECT count(*) FROM night_rounds WHERE night_id = contests.night_id) FROM placings "
        f"JOIN contests ON contests.id = contest_id {_PEOPLE}"
    ):
        points[night][user] += 2 * scored if 1 < round == last else scored
    for night, round, bracket_rounds in await database.rows(
        "SELECT night_id, contests.round, bracket_rounds FROM contests JOIN nights ON nights.id = "
        "night_id WHERE status = 'scored' AND contests.round < coalesce(bracket_rounds, "
        "(SELECT count(*) FROM night_rounds WHERE night_id = nights.id))"
    ):
        if bracket_rounds:
            patterns[f"night {night} · after the"] = [" over "]
        else:
            patterns[f"night {night} · after round {round}"] = [f"Round {round} (to|scores)"]
    winners, struck = defaultdict(list), defaultdict(list)
    for found, source in (
        (winners, f'night_id, "user" FROM night_players {_PEOPLE} WHERE place = 1'),
        (struck, f'nights.id, "user" FROM strikes JOIN nights USING (season_id) {_PEOPLE}'),
    ):
        for night, user in await database.rows(f"SELECT {source}"):
            found[night].append(user)
    for night, phase, format, corrected_at in await database.rows(
        "SELECT id, phase, format, corrected_at FROM nights"
    ):
        scores = {user: each for user, each in points[night].items() if user not in struck[night]}
        # A disqualification from a season has a night posted again only if it changes the winner.
        has_points = format == "points" and (corrected_at or not struck[night])
        patterns[f"night {night}"] = [
            rf"user{user}.*\*\*{each:.0f}\*\* points" for user, each in scores.items() if has_points
        ]
        if phase == "over":
            won = [f"🏆.*user{user}.* (won|wins)" for user in winners[night]]
            patterns[f"night {night} is over"] = won or ["Nobody scored|no champion"]
    return patterns


async def _of_seasons(database):
    opened = await database.rows("SELECT number FROM seasons WHERE NOT is_automatic")
    patterns = {f"Season {number}": [] for (number,) in opened}
    for number, users in (await _champions(database)).items():
        patterns[f"Season {number} is over"] = [f"🏆.*user{user}" for user in users]
    for number, user, points in await database.rows(
        'SELECT number, "user", points FROM standings JOIN seasons ON seasons.id = season_id '
        f"{_PEOPLE} WHERE closed_at IS NOT NULL AND NOT is_automatic"
    ):
        patterns[f"Season {number} is over"].append(rf"user{user}.*\*\*{points:g}\*\*")
    for number, user in await database.rows(
        f'SELECT number, "user" FROM strikes JOIN seasons ON seasons.id = season_id {_PEOPLE}'
    ):
        patterns[f"Season {number} is over"].append(rf"(?s)\A(?!.*user{user})")
    return patterns


async def _of_leagues(database):
    """The months that closed with a table, by channel and name, since each server has its own."""
    return {
        (channel, f"The {date.fromordinal(first_day):%B %Y} season is over"): []
        for channel, first_day in await database.rows(
            "SELECT channel_id, first_day FROM seasons WHERE is_automatic "
            "AND closed_at IS NOT NULL AND id IN (SELECT season_id FROM standings)"
        )
    }


async def _of_crowds(database):
    picks, patterns = defaultdict(dict), {}
    for round, repeats, user, number in await database.rows(
        'SELECT round_id, repeats, people."user", CAST(move AS INTEGER) FROM entries '
        f"JOIN open_rounds ON open_rounds.id = round_id {_PEOPLE} "
        "WHERE kind = 'crowd' AND terms LIKE 'two-thirds%'"
    ):
        picks[round][user] = number
        patterns[f"open round {round}"] = ["How the crowd moved"] if repeats else []
    for round, picked in picks.items():
        total = sum(picked.values())
        misses = {user: abs(3 * len(picked) * each - 2 * total) for user, each in picked.items()}
        closest = [user for user in picked if misses[user] == min(misses.values())]
        patterns[f"open round {round}"] += [f"🏆.*user{user}.* won" for user in closest]
    return patterns


async def _of_castles(database):
    plans, patterns = defaultdict(dict), {}
    for round, user, plan in await database.rows(
        'SELECT round_id, people."user", move FROM entries '
        f"JOIN open_rounds ON open_rounds.id = round_id {_PEOPLE} "
        "WHERE kind = 'crowd' AND terms LIKE 'castles%'"
    ):
        plans[round][user] = [*map(int, plan.split())]
    for round, sent in plans.items():
        wins = {
            user: sum(
                sign(sign(subtract(own, other)) @ CastlesRound.worth) for other in sent.values()
            )
            for user, own in sent.items()
        }
        best = [user for user in sent if wins[user] == max(wins.values())]
        patterns[f"open round {round}"] = [f"(🏆|🥇).*user{user}" for user in best]
    return patterns


async def _of_scored_days(database, wrong):
    """Of showdowns and castles. Also adds to `wrong` each day that is not scored whole."""
    scores, patterns = defaultdict(dict), {}
    for round, user, score in await database.rows(
        f'SELECT round_id, people."user", score FROM entries {_PEOPLE} '
        "JOIN open_rounds ON open_rounds.id = round_id WHERE day > 0 AND terms != 'smallest-number'"
    ):
        scores[round][user] = score
    for round, scored in scores.items():
        counts = len(scored) > 2
        if counts and (None in scored.values() or abs(sum(scored.values()) - 150) > 0.01):
            wrong.append(f"open round {round} has the scores {scored}")
        else:
            lines = [rf"user{user}.*\*\*{each or 0:g}\*\*" for user, each in scored.items()]
            patterns[f"open round {round}"] = lines if counts else ["of the house"]
    return patterns


async def _of_numbers(database, crowd, wrong):
    """Also adds to `wrong` each prize that went astray. Whoever has left may be passed over."""
    picks, patterns = defaultdict(dict), {}
    gone = {str(user) for each in crowd.numbers for user in each.gone}
    for round, user, number in await database.rows(
        f'SELECT round_id, people."user", CAST(move AS INTEGER) FROM entries {_PEOPLE} '
        "WHERE round_id IN (SELECT id FROM open_rounds WHERE terms = 'smallest-number' AND day > 0)"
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
        patterns[f"open round {round}"] = ["of the house"]
        if len(picked) > 1:
            said = rf"user{winner}.* won {prize:,} chips with \*\*{picked.get(winner, 0):,}\*\*"
            if winner in gone:  # Its post is corrected once the bot finds that they have left.
                said += rf"|(?s:\A(?!.*user{winner}).*Corrected: someone who may no longer win)"
            patterns[f"open round {round}"] = [said if winner else "Nobody won"]
        if staying == picked and winner != _winner(picked):
            wrong.append(f"daily number {round} paid {winner}, for the picks {picked}")
    return patterns


def _winner(picks):
    times = Counter(picks.values())
    alone = [user for user, number in picks.items() if times[number] == 1]
    return min(alone, key=picks.get, default=None) if len(picks) > 1 else None
