"""One member's record, as they see it or as another member does."""

from typing import NamedTuple

from sqlalchemy import select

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
from bot.services.records import leaderboards
from bot.services.records.leaderboards import Record
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.services.seasons.standings import Ranking, Standing
from bot.storage.schema import members, people
from engine.phrases import phrase


class Profile(NamedTuple):
    member: Member
    records: list[Record]
    winnings: list[tuple[float, int]]
    """Only in their own, since it shows when they play."""
    rounds: EventRecord | None
    nights_won: int
    season: Season
    standing: Standing | None
    seasons_won: list[Season]
    skills: list[Skill]
    rivalry: Rivalry | None
    """The asker's against them. None in their own."""


def profile(tx: Tx, asker: Member, user: str | None = None) -> Profile:
    member = _other(tx, asker, user) if user else asker
    records, is_own = leaderboards.records(tx, member), member.id == asker.id
    return Profile(
        member,
        records,
        leaderboards.winnings(tx, member, sum(each.net for each in records)) if is_own else [],
        scoreboards.of_member(tx, member.id),
        titles.own_nights(tx, member).won,
        season := calendar.running(tx, member.guild_id),
        Ranking(tx, season).of(member.id),
        archive.won_by(tx, member),
        ratings.of_member(tx, member.id),
        None if is_own else rivalries.between(tx, asker.id, member.id),
    )


def _other(tx: Tx, asker: Member, user: str) -> Member:
    """Someone erased, barred or gone gets the same answer as someone who has never played."""
    presence.review(tx, asker.guild_id, [user])
    query = select(members).filter_by(guild_id=asker.guild_id).join(people).filter_by(user=user)
    is_shown = members.c.id.not_in(standing.cannot_win(asker.guild_id)) | (members.c.id == asker.id)
    if (row := tx.run(query.where(is_shown)).first()) is None:
        raise Refusal(phrase("I have no record to show for them in this server."))
    return from_row(Member, row, guild_name=asker.guild_name)
