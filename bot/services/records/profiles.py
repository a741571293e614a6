"""One member's record, as they see it or as another member does."""

from typing import NamedTuple

from sqlalchemy import func, select

from bot.services.competitions import archive, scoreboards
from bot.services.competitions.scoreboards import EventRecord
from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx
from bot.services.nights import ratings, titles
from bot.services.nights.ratings import Skill
from bot.services.party import rivalries
from bot.services.party.rivalries import Rivalry
from bot.services.people import presence, standing
from bot.services.people.members import Member
from bot.services.play import honours, lessons
from bot.services.play.honours import Honours
from bot.services.records import history, leaderboards
from bot.services.records.leaderboards import Record
from bot.services.rounds import streaks
from bot.services.rounds.streaks import Streak
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.services.seasons.standings import Ranking, Standing
from bot.storage.schema import hand_seats, members, people
from bot.storage.schema.rounds import entries, open_rounds
from engine.phrases import phrase


class Rival(NamedTuple):
    name: str
    username: str | None
    score: Rivalry


class Profile(NamedTuple):
    member: Member
    username: str | None
    season: Season
    standing: Standing | None
    streak: Streak
    seasons_won: list[Season]
    nights_won: int
    stars: int
    records: list[Record]
    honours: Honours
    puzzles: int
    crowd_rounds: int
    night_rounds: EventRecord | None
    skills: list[Skill]
    has_hands: bool
    """Practice counts here."""
    closest_rival: Rival | None
    """Only in their own, since it shows whom they play with."""
    rivalry: Rivalry | None
    """The asker's against them. None in their own."""


def profile(tx: Tx, asker: Member, user: str | None = None) -> Profile:
    member = _other(tx, asker, user) if user else asker
    is_own, season = member.id == asker.id, calendar.running(tx, member.guild_id)
    closest_rival = _closest_rival(tx, member) if is_own else None
    puzzles, crowd_rounds = _rounds_entered(tx, member)
    a_hand = history.SETTLED.join(hand_seats).where(hand_seats.c.member_id == member.id).limit(1)
    return Profile(
        member=member,
        username=tx.run(select(members.c.username).filter_by(id=member.id)).scalar(),
        season=season,
        standing=Ranking(tx, season).of(member.id),
        streak=streaks.of_member(tx, member),
        seasons_won=archive.won_by(tx, member),
        nights_won=titles.own_nights(tx, member).won,
        stars=lessons.stars_of(tx, member.person_id).earned,
        records=leaderboards.records(tx, member),
        honours=honours.of_member(tx, member.id),
        puzzles=puzzles,
        crowd_rounds=crowd_rounds,
        night_rounds=scoreboards.of_member(tx, member.id),
        skills=ratings.of_member(tx, member.id),
        has_hands=tx.run(a_hand).first() is not None,
        closest_rival=closest_rival,
        rivalry=None if is_own else rivalries.between(tx, asker.id, member.id),
    )


def _rounds_entered(tx: Tx, member: Member) -> tuple[int, int]:
    """Dailies, and crowds' rounds."""
    entered = select(func.count(open_rounds.c.day), func.count()).join_from(entries, open_rounds)
    dailies, both = tx.run(
        entered.where(entries.c.member_id == member.id, ~entries.c.is_struck)
    ).one()
    return dailies, both - dailies


def _closest_rival(tx: Tx, member: Member) -> Rival | None:
    out = set(tx.run(standing.cannot_win(member.guild_id)).scalars())
    if (rival_id := rivalries.closest(tx, member.id, out)) is None:
        return None
    named = select(people.c.user, members.c.name, members.c.username).join_from(members, people)
    user, name, username = tx.run(named.where(members.c.id == rival_id)).one()
    presence.review(tx, member.guild_id, [user])
    return Rival(name, username, rivalries.between(tx, member.id, rival_id))


def _other(tx: Tx, asker: Member, user: str) -> Member:
    """Someone erased, barred or gone gets the same answer as someone who has never played."""
    presence.review(tx, asker.guild_id, [user])
    query = select(members).filter_by(guild_id=asker.guild_id).join(people).filter_by(user=user)
    is_shown = members.c.id.not_in(standing.cannot_win(asker.guild_id)) | (members.c.id == asker.id)
    if (row := tx.run(query.where(is_shown)).first()) is None:
        raise Refusal(phrase("I have no record to show for them in this server."))
    return from_row(Member, row, guild_name=asker.guild_name)
