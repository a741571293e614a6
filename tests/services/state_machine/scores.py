"""Every place that shows a score, against the others and against the hands that were played."""

from collections import Counter, defaultdict
from math import ceil
from statistics import fmean

from pytest import approx

from bot.services.competitions import archive, scoreboards
from bot.services.nights import ratings
from bot.services.records import leaderboards
from bot.services.seasons import boards, calendar
from tests.services.state_machine.checks import KEPT, rows
from tests.services.state_machine.winners import members_of, out_of, servers


def all_agree(tx):
    placings = rows(
        tx,
        f"""SELECT * FROM (SELECT placings.*, contests.guild_id, night_id, name, game, is_void,
            CASE WHEN contests.round > 1 AND contests.round = (
                SELECT count(*) FROM night_rounds WHERE night_id = nights.id
            ) THEN 2 ELSE 1 END AS weight,
            member_id IN (
                SELECT member_id FROM strikes WHERE strikes.season_id = nights.season_id UNION
                SELECT member_id FROM night_players WHERE night_id = nights.id AND is_struck
            ) AS is_struck FROM placings JOIN members ON members.id = member_id
            JOIN contests ON contests.id = contest_id JOIN nights ON nights.id = night_id
        ) AS placed WHERE {KEPT}""",
    )
    _placings_follow_the_hands(tx, placings)
    _scoreboards(tx, placings)
    for guild in servers(tx):
        if not rows(tx, "SELECT 1 FROM open_rounds WHERE added_to IS NOT NULL"):  # In a recount.
            _standings_and_export(tx, guild)
        _stats(tx, placings, members_of(tx, guild))
    _ratings(tx, placings)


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
        assert all(each.points == 0 for each in field if each.net is None or each.is_struck), field
        stayed = [each for each in field if each.net is not None and not each.is_struck]
        for each in stayed:
            assert each.net == won[contest, each.member_id], each
            assert all((each.net > o.net) == (each.points > o.points) for o in stayed), field


def _scoreboards(tx, placings):
    for night, field in _by("night_id", placings).items():
        board, out = scoreboards.of_night(tx, night), out_of(tx, field[0].guild_id, night=night)
        if board.night.format == "points":
            scored = _by("member_id", (each for each in field if not each.is_void))
            totals = [
                (theirs[0].name, round(sum(each.weight * each.points for each in theirs), 3))
                for member, theirs in scored.items()
                if member not in out
            ]
            shown = [(each.name, round(each.points, 3)) for each in board.standings]
            assert Counter(x for x in shown if x[1]) == Counter(x for x in totals if x[1])
            assert shown == sorted(shown, key=lambda each: -each[1])


def _standings_and_export(tx, guild):
    """A total is the best two thirds of the days, and three times those of the ranked nights."""
    exported = archive.export(tx, guild)
    for season in calendar.listed(tx, calendar.newest_first(guild)):
        days, nights = (
            rows(
                tx, f"SELECT id, member_id, score FROM {its} season_id = {season.id} AND score >= 0"
            )
            for its in (
                "entries JOIN open_rounds ON id = round_id WHERE",
                "night_players JOIN nights ON id = night_id WHERE ranked AND",
            )
        )
        best_nights = ceil(2 * len(_by("id", nights)) / 3)
        expected = defaultdict(lambda: [0, 0])
        for scores, most, weight in ((days, season.best_days, 1), (nights, best_nights, 3)):
            for member, theirs in _by("member_id", scores).items():
                expected[member][0] += weight * sum(sorted(e.score for e in theirs)[::-1][:most])
                expected[member][1] += len(theirs)
        stored = rows(tx, f"SELECT * FROM standings WHERE season_id = {season.id}")
        totals = {each.member_id: approx([each.points, each.played], abs=0.01) for each in stored}
        assert totals == expected
        board = boards.page_of(tx, season)
        assert expected.keys() - out_of(tx, guild, season.id).keys() <= {
            each.member_id for each in board.entries
        }
        ranked = [
            (row["rank"], row["name"], row["points"])
            for row in exported
            if row["season"] == season.number and row["rank"]
        ]
        assert [(each.place, each.name, each.points) for each in board.entries] == ranked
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
        expected = None
        if theirs := [each for each in placed[member.id] if not each.is_void]:
            net, mean = sum(e.net or 0 for e in theirs), fmean(e.points for e in theirs)
            expected = len(theirs), net, approx(mean)
        assert scoreboards.of_member(tx, member.id) == expected


def _ratings(tx, placings):
    """Once a dispute has been worked through, it is as if that had never been played."""
    if any(each.is_stale for each in placings):
        return
    counted = [each for each in placings if each.turn and not (each.is_void or each.is_struck)]
    expected, played = defaultdict(ratings.Rating), Counter()
    for table in _by("table_id", sorted(counted, key=lambda each: each.turn)).values():
        game, nets = table[0].game, {each.member_id: each.net for each in table}
        for member, new in ratings.rate({m: expected[m, game] for m in nets}, nets).items():
            expected[member, game] = new
            played[member, game] += 1
    stored = rows(tx, f"SELECT ratings.* FROM ratings JOIN members ON id = member_id WHERE {KEPT}")
    assert played.keys() <= {(each.member_id, each.game) for each in stored}
    for each in stored:
        key = each.member_id, each.game
        assert (each.mu, each.sigma, each.played) == approx((*expected[key], played[key]))
