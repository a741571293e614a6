"""Every place that shows a score, against the others and against the hands that were played."""

from collections import Counter, defaultdict
from statistics import fmean

from pytest import approx

from bot.services.competitions import scoreboards
from bot.services.core.rows import from_row
from bot.services.people.members import Member
from bot.services.records import leaderboards
from bot.services.seasons import boards, ratings
from tests.services.state_machine.checks import KEPT, rows


def all_agree(tx):
    query = f"SELECT members.*, 'Server' AS guild_name FROM members WHERE {KEPT}"
    members = [from_row(Member, row) for row in rows(tx, query)]
    placings = rows(
        tx,
        f"""SELECT * FROM (SELECT placings.*, contests.guild_id, night_id, name,
            COALESCE(voided, FALSE) AS voided FROM placings JOIN members ON members.id = member_id
            JOIN contests ON contests.id = placings.contest_id
            LEFT JOIN matches ON matches.contest_id = contests.id) AS placed WHERE {KEPT}""",
    )
    listed = {member: _all_matches(tx, member) for member in members}
    _placings_follow_the_hands(tx, placings)
    _posts(tx, placings)
    _scoreboards(tx, placings)
    _match_lists(placings, listed)
    _standings_and_export(tx, listed)
    _stats(tx, placings, members)
    _ratings(tx)


def _all_matches(tx, member, page=0):
    found = boards.matches_of(tx, member, page)
    return found.matches + (_all_matches(tx, member, page + 1) if found.more else [])


def _by(field, things):
    groups = defaultdict(list)
    for each in things:
        groups[getattr(each, field)].append(each)
    return groups


def _placings_follow_the_hands(tx, placings):
    query = """SELECT contest_id, member_id, sum(payoff) FROM hand_seats
        JOIN hands ON hands.id = hand_id JOIN tables ON tables.id = table_id
        WHERE status = 'settled' AND number > warm_up GROUP BY contest_id, member_id"""
    won = Counter({(contest, member): net for contest, member, net in rows(tx, query)})
    for contest, field in _by("contest_id", placings).items():
        assert all(each.points == 0 for each in field if each.net is None), field
        stayed = [each for each in field if each.net is not None]
        for each in stayed:
            assert each.net == won[contest, each.member_id], each
            assert all((each.net > o.net) == (each.points > o.points) for o in stayed), field


def _posts(tx, placings):
    for match, field in _by("contest_id", _by("night_id", placings)[None]).items():
        post = scoreboards.of_match(tx, match)
        assert Counter(post.lines) == Counter((each.name, each.net, each.points) for each in field)
        assert post.is_void == field[0].voided


def _scoreboards(tx, placings):
    out = _off_the_boards(tx)
    for night, field in _by("night_id", placings).items():
        if night:
            scored = _by("member_id", (each for each in field if not each.voided))
            totals = [
                (theirs[0].name, round(sum(each.points for each in theirs), 3))
                for member, theirs in scored.items()
                if member not in out
            ]
            board = scoreboards.of_night(tx, night).standings
            shown = [(each.name, round(each.points, 3)) for each in board]
            assert Counter(x for x in shown if x[1]) == Counter(x for x in totals if x[1])
            assert shown == sorted(shown, key=lambda each: -each[1])


def _off_the_boards(tx, closed_season=None):
    gone = "id FROM members WHERE left_at IS NOT NULL"
    if closed_season:
        gone = f"member_id FROM season_absences WHERE season_id = {closed_season}"
    return {each for (each,) in rows(tx, f"SELECT member_id FROM bars UNION SELECT {gone}")}


def _match_lists(placings, listed):
    placed = {(each.contest_id, each.member_id): each for each in placings}
    for member, played in listed.items():
        for match in played:
            posted = placed[match.id, member.id]
            assert (match.net, match.points) == (posted.net, posted.points)


def _standings_and_export(tx, listed):
    for guild, seasons in _by("guild_id", rows(tx, f"SELECT * FROM seasons WHERE {KEPT}")).items():
        exported = boards.export_standings(tx, guild)
        for season in seasons:
            expected, out = [], _off_the_boards(tx, season.closed_at and season.id)
            for member, matches in listed.items():
                played = [m for m in matches if m.season_number == season.number and not m.voided]
                if played and member.guild_id == guild and member.id not in out:
                    points = [each.points for each in played if each.counted]
                    assert len(points) <= season.most_matches
                    mean = round(100 * fmean(points or [0])) / 100
                    expected.append((member.name, mean, len(points), len(played)))
            export = [row for row in exported if row["season"] == season.number]
            assert sorted(expected) == sorted(
                (row["name"], row["points"], row["counted"], row["played"]) for row in export
            )
            board = boards.top(tx, season.id)
            ranked = [(row["rank"], row["name"], row["points"]) for row in export if row["rank"]]
            assert [(each.place, each.name, each.mean) for each in board.entries] == ranked[:10]
            assert ranked == sorted(ranked, key=lambda each: (-each[2], each[0]))
            assert board.ranked == len(ranked)


def _stats(tx, placings, members):
    query = """SELECT member_id, game, payoff FROM hand_seats JOIN hands ON hands.id = hand_id
        JOIN tables ON tables.id = table_id WHERE status = 'settled' AND book LIKE 'guild:%%'"""
    hands, placed = _by("member_id", rows(tx, query)), _by("member_id", placings)
    for member in members:
        shown = _by("game", leaderboards.records(tx, member))
        assert {
            game: [sum(getattr(each, part) for each in both) for part in ("hands", "wins", "net")]
            for game, both in shown.items()
        } == {
            game: [len(its), sum(each.payoff > 0 for each in its), sum(each.payoff for each in its)]
            for game, its in _by("game", hands[member.id]).items()
        }
        expected = []
        for at_nights in (True, False):
            theirs = [
                e for e in placed[member.id] if bool(e.night_id) == at_nights and not e.voided
            ]
            if theirs:
                net, mean = sum(e.net or 0 for e in theirs), fmean(e.points for e in theirs)
                expected.append((at_nights, len(theirs), net, approx(mean)))
        assert scoreboards.of_member(tx, member.id) == expected


def _ratings(tx):
    """Once a void has been worked through, it is as if that match had never been played."""
    query = f"""SELECT results.*, game FROM results JOIN matches ON matches.id = match_id
        WHERE NOT voided AND {KEPT} ORDER BY match_id"""
    results, expected = rows(tx, query), defaultdict(ratings.Rating)
    if any(each.stale for each in results):
        return
    for field in _by("match_id", results).values():
        game, points = field[0].game, {each.member_id: each.points for each in field}
        tables = [[each.member_id for each in at] for at in _by("table_number", field).values()]
        rated = ratings.rate({each: expected[each, game] for each in points}, points, tables)
        expected.update({(member, game): rating for member, rating in rated.items()})
    stored = rows(tx, f"SELECT ratings.* FROM ratings JOIN members ON id = member_id WHERE {KEPT}")
    assert {(e.member_id, e.game): approx((e.mu, e.sigma)) for e in stored} == expected
