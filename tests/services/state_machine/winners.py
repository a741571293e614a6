"""Nobody barred, erased, gone or disqualified is shown as a winner, and a season has one champion.

Who is out is read from the bare rows, with no help from the services.
"""

import re
from dataclasses import replace

from bot.screens.competitions import night_posts
from bot.services.competitions import archive, champions, scoreboards
from bot.services.competitions.champions import Decided
from bot.services.core.rows import from_row
from bot.services.nights import titles
from bot.services.people.members import Member
from bot.services.posts.outbox import NEWS_SECONDS, Topic
from bot.services.records import leaderboards, profiles
from bot.services.records.leaderboards import Tab
from bot.services.rounds import results
from bot.services.seasons import calendar
from tests.services.state_machine.checks import KEPT, rows

_HONOUR = re.compile(r"🏆|🥇|👑|\*\* won")


def members_of(tx, guild):
    query = f"SELECT members.*, 'Server' AS guild_name FROM members WHERE guild_id = {guild}"
    return [from_row(Member, row) for row in rows(tx, query)]


def servers(tx):
    return [guild for (guild,) in rows(tx, f"SELECT DISTINCT guild_id FROM members WHERE {KEPT}")]


def out_of(tx, guild, season=None, night=None, round=None):
    """The names of those who may not win, by member."""
    seasons = f"({season or 0}, (SELECT season_id FROM nights WHERE id = {night or 0}))"
    query = f"""SELECT members.id, name FROM members JOIN people ON people.id = person_id
        WHERE guild_id = {guild} AND ("user" IS NULL OR left_at IS NOT NULL OR members.id IN (
            SELECT member_id FROM bars
            UNION SELECT member_id FROM strikes WHERE season_id IN {seasons}
            UNION SELECT member_id FROM season_absences WHERE season_id = {season or 0}
            UNION SELECT member_id FROM night_players WHERE night_id = {night or 0} AND is_struck
            UNION SELECT member_id FROM entries WHERE round_id = {round or 0} AND is_struck
        ))"""
    return dict(rows(tx, query))


def honoured(screen):
    """The words of the lines that name a winner, less whoever they beat or took the title from."""
    lines = [*screen.lines, *(line for each in screen.sections for line in each.lines)]
    kept = [re.split(", over |passes from", line)[0] for line in lines if _HONOUR.search(line)]
    return " ".join(kept)


def _named_in(words, names):
    return {name for name in names if re.search(rf"\b{name}\b", words)}


def _names_only(words, names, winners):
    """Of many who are level, only the first few are named."""
    named = _named_in(words, names)
    return named <= set(winners) and len(named) >= min(3, len(winners))


def facts(tx):
    """All that decides who has won. While it stays the same, the pages need no second look."""
    return [
        rows(tx, f"SELECT {what}")
        for what in (
            'members.id, left_at, "user" FROM members JOIN people ON people.id = person_id',
            "id, phase, round, is_uncounted FROM nights",
            "id, status, is_void FROM contests",
            "id, due_at FROM open_rounds WHERE status = 'closed'",
            "night_id, member_id, present, is_struck FROM night_players",
            *(f"* FROM {each}" for each in ("bars", "strikes", "seasons", "standings")),
        )
    ]


def pages_are_true(tx):
    """Of all that a member can look up."""
    tx.roster = _Unasked()
    for guild in servers(tx):
        members = members_of(tx, guild)
        shown = {member.id: profiles.profile(tx, member) for member in members}
        _leaderboards(tx, members[0])
        _seasons(tx, members[0], shown, _nights(tx, members[0], shown))
        _invitations(tx, guild)
        _open_rounds(tx, guild, members)


class _Unasked:
    """A check must not itself bring the bot news of who has left."""

    def recall(self, *_, **__):
        return {}


def _leaderboards(tx, reader):
    out = out_of(tx, reader.guild_id)
    for tab in (Tab.PEOPLE, Tab.BOTS, Tab.BALANCE):
        entries = leaderboards.leaderboard(tx, reader, tab).entries
        assert out.keys().isdisjoint(each.member_id for each in entries), tab


def _nights(tx, reader, profile_of):
    """Returns the names of the winners of each night that has been counted."""
    guild, history = reader.guild_id, titles.history(tx, reader)
    past = {
        each.id: each.winners for each in titles.with_winners(tx, guild, titles.finished(guild))
    }
    assert all(past[each.id] == each.winners for each in history.nights)
    for night, phase, is_uncounted in rows(
        tx, f"SELECT id, phase, is_uncounted FROM nights WHERE guild_id = {guild}"
    ):
        board, out = scoreboards.of_night(tx, night), out_of(tx, guild, night=night)
        assert not {each.name for each in board.standings} & set(out.values()), board.standings
        assert out.keys().isdisjoint(past.get(night, ())), f"Night {night} has the wrong winner."
        if board.holder:
            assert board.holder.winners == past[board.holder.id]
        if phase == "over" and not is_uncounted:
            first = {each.name for each in board.standings if each.place == 1}
            assert first == set(past.get(night, {}).values())
            podium = honoured(night_posts.podium_screen(scoreboards.of_podium(tx, board.night.id)))
            assert _named_in(podium, [each.member.name for each in profile_of.values()]) == first
    for member, profile in profile_of.items():
        assert profile.nights_won == sum(member in winners for winners in past.values())
    record_holders = {name for each in history.records for name in each.names}
    assert record_holders.isdisjoint(out_of(tx, guild).values())
    return past


def _seasons(tx, reader, profile_of, night_winners):
    guild = reader.guild_id
    exported, archived = archive.export(tx, guild), archive.past(tx, guild).titles
    uncounted = {night for (night,) in rows(tx, "SELECT id FROM nights WHERE is_uncounted")}
    for season in calendar.listed(tx, calendar.newest_first(guild)):
        page, out = archive.season_page(tx, reader, season.number), out_of(tx, guild, season.id)
        won = {each.member_id: each.name for each in page.title.champions}
        leaders = {each.member_id for each in page.board.entries if each.place == 1}
        assert out.keys().isdisjoint(won.keys() | leaders), (season.number, won, leaders, out)
        if page.title.decided == Decided.NOT_YET:
            assert not won
        elif season.final_id not in uncounted:
            assert won.keys() == (night_winners.get(season.final_id, {}).keys() or leaders)
        assert all(each == page.title for each in archived if each.season.id == season.id)
        its_rows = [row for row in exported if row["season"] == season.number]
        assert {row["name"] for row in its_rows if row["champion"]} == set(won.values())
        assert won.keys() == {
            member
            for member, profile in profile_of.items()
            if season.id in [each.id for each in profile.seasons_won]
        }
        if page.last:
            assert page.last == archived[0]


def _invitations(tx, guild):
    for night, season, member in rows(
        tx,
        f"""SELECT id, season_id, member_id FROM nights JOIN night_players ON id = night_id
        WHERE guild_id = {guild} AND present AND finalists > 0 AND due_at IS NOT NULL""",
    ):
        assert member not in out_of(tx, guild, season, night), f"{member} is in final {night}."


def _open_rounds(tx, guild, members):
    for round, season, is_recounting in rows(
        tx,
        f"""SELECT id, season_id, due_at IS NOT NULL FROM open_rounds
        WHERE guild_id = {guild} AND status = 'closed'""",
    ):
        shown, out = results.result(tx, guild, round), out_of(tx, guild, season, round=round)
        assert {each.name for each in shown.top}.isdisjoint(out.values()), shown
        won = {each.name for each in shown.top if each.place == 1}
        assert won == {each.name for each in results.lines(tx, shown.round) if each.has_won}
        for each in members:
            if not is_recounting and (each.name in won or each.id in out):
                assert results.own_result(tx, each, round).has_won == (each.name in won)


def _won_round(screen):
    """As `honoured`, without the season's leaders."""
    ranking = [each for each in screen.sections[:1] if each.heading.endswith(" entrants")]
    return honoured(replace(screen, sections=ranking))


def is_fit_to_send(tx, post, screen):
    """Of a bulletin, as it goes out."""
    if post.kind == Topic.FINALIST:
        assert post.member_id not in out_of(tx, post.guild_id, night=post.subject)
    scope = {}
    if post.kind in (Topic.PODIUM, Topic.SEASON_CLOSED):
        scope = {"night" if post.kind == Topic.PODIUM else "season": post.subject}
    out = out_of(tx, post.guild_id, **scope)
    assert not _named_in(honoured(screen), out.values()), screen


def discord_is_true(tx, posts, roles):
    """Once all is sent: the roles, and the latest results. Older posts stay as they were."""
    for guild in servers(tx):
        if rows(tx, f"SELECT 1 FROM departures WHERE guild_id = {guild}"):
            continue
        names = [each.name for each in members_of(tx, guild)]
        closed = calendar.listed(tx, calendar.closed(guild))
        won = {each.id: champions.title_of(tx, each).champions for each in closed}
        for role in {each.terms.role_id for each in closed} - {None}:
            latest = next((won[e.id] for e in closed if e.terms.role_id == role and won[e.id]), [])
            assert roles[guild, role] == {each.user for each in latest}
        _recent_rounds(tx, guild, names, posts)
        nights = titles.finished(guild)
        watched = [*tx.run(nights.limit(1)).scalars(), *(each.final_id for each in closed[:2])]
        for night in titles.with_winners(tx, guild, nights):
            if night.id in watched and (post := posts.get((Topic.PODIUM, night.id))):
                assert _names_only(honoured(post), names, night.winners.values()), post
        for season in closed[:2]:
            if post := posts.get((Topic.SEASON_CLOSED, season.id)):
                verdict = " ".join(line for line in post.lines if "🏆" in line)
                assert _names_only(verdict, names, [each.name for each in won[season.id]]), post


def _recent_rounds(tx, guild, names, posts):
    for (round,) in rows(
        tx,
        f"""SELECT id FROM open_rounds WHERE guild_id = {guild} AND status = 'closed'
        AND closes_at > {tx.now - NEWS_SECONDS}""",
    ):
        shown = results.result(tx, guild, round)
        if post := posts.get((shown.round.topic, round)):
            won = {each.name for each in shown.top if each.place == 1}
            assert _names_only(_won_round(post), names, won), post
