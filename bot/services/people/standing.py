"""Who may play in a server, be on its boards and win its prizes.

`member_of` has already refused anyone who asks from outside and is gone, banned or timed out.
"""

from collections.abc import Callable

from sqlalchemy import ColumnElement, CompoundSelect, Select, and_, bindparam, select, union_all

from bot.services.core.transaction import Refusal, Tx, moment
from bot.services.core.when import DAY
from bot.services.people import presence
from bot.services.people.members import TERMINAL_GUILD, Caller, Member
from bot.services.people.servers import Settings, settings_of
from bot.storage.prepared import Prepared
from bot.storage.schema import members
from bot.storage.schema.contests import night_players, nights
from bot.storage.schema.rounds import entries
from bot.storage.schema.seasons import season_absences, seasons, strikes
from bot.storage.schema.servers import bars
from engine.phrases import phrase, plural, sentences

LOST_ROLE = phrase(
    "Games are closed here, because the role that players need was deleted. A moderator can open "
    "them by setting `role` in `/admin gates`."
)
LOST_CHANNELS = phrase(
    "Games are closed here, because their channel was deleted. A moderator can open them with "
    "`/admin channels`."
)
# Made once, since an alias takes longer to make than its query takes to run.
_OWN, _PLAYER, _NIGHT, _ENTRY = (each.alias() for each in (members, night_players, nights, entries))
_BAR = Prepared(select(bars).where(bars.c.member_id == bindparam("member")))


def admit(tx: Tx, caller: Caller, member: Member, *, also_in: int | None = None) -> None:
    """Refuses a member who may not enter a table, night or open round here.

    `also_in` is a channel that takes this entry, whichever channels the server allows.
    """
    if member.guild_id == TERMINAL_GUILD:
        return
    check_not_barred(tx, member)
    settings = settings_of(tx, member.guild_id)
    _check_age(tx, _account_rule, caller.created_at, settings.account_days)
    is_here = caller.guild_id == member.guild_id
    if not (is_here and also_in in caller.channel_ids):
        if settings.lost_channels:
            raise Refusal(LOST_CHANNELS)
        if is_here:
            _check_channel(caller, settings)
    if settings.lost_role:
        raise Refusal(LOST_ROLE)
    if not (settings.role_id or settings.member_days):
        return
    seen = caller if is_here else presence.sighting_of(tx, member.guild_id, caller.user)
    if seen is None:
        raise Refusal(presence.CANNOT_TELL)
    if settings.role_id and settings.role_id not in seen.role_ids:
        raise Refusal(
            phrase(
                "You need the <@&{role_id}> role to play in this server.", role_id=settings.role_id
            )
            if is_here
            else phrase("You need a certain role to play in this server.")
        )
    _check_age(tx, _member_rule, seen.joined_at, settings.member_days)


def is_barred(tx: Tx, member: Member) -> bool:
    return bool(tx.rows(_BAR, {"member": member.id}))


def check_not_barred(tx: Tx, member: Member) -> None:
    if is_barred(tx, member):
        raise Refusal(
            phrase("A moderator has barred you from games in this server. Ask them about it.")
        )


def cannot_win(
    guild_id: int | ColumnElement[int],
    *,
    season_id: int | ColumnElement[int] | None = None,
    night_id: int | None = None,
    round_id: int | None = None,
) -> CompoundSelect[int]:
    """The ids of all who are off the boards and out of the prizes: there, or in one contest.

    Every podium, title, role, invitation and export asks this.
    """
    out = [barred(guild_id), *gone(guild_id)]
    if season_id is not None:
        out += [struck_from_season(season_id), absent_from(season_id)]
    if night_id:
        out += struck_from_night(night_id)
    if round_id:
        out.append(struck_from_round(round_id))
    return union_all(*out)


def may_win_season(
    guild_id: int | ColumnElement[int], member_id: ColumnElement[int]
) -> ColumnElement[bool]:
    """`cannot_win`, turned round, for each season of an outer query."""
    return and_(
        member_id.not_in(cannot_win(guild_id)),
        member_id.not_in(struck_from_season(seasons.c.id).correlate(seasons)),
        member_id.not_in(absent_from(seasons.c.id).correlate(seasons)),
    )


def barred(guild_id: int | ColumnElement[int]) -> Select[int]:
    return select(bars.c.member_id).filter_by(guild_id=guild_id)


def gone(guild_id: int | ColumnElement[int]) -> list[Select[int]]:
    """Those who have left or been banned, and those who have erased their data."""
    here = select(_OWN.c.id).filter_by(guild_id=guild_id)
    return [here.where(_OWN.c.left_at.is_not(None)), here.where(_OWN.c.is_erased)]


def absent_from(season_id: int | ColumnElement[int]) -> Select[int]:
    return select(season_absences.c.member_id).where(season_absences.c.season_id == season_id)


def struck_from_season(season_id: int | ColumnElement[int]) -> Select[int]:
    return select(strikes.c.member_id).where(strikes.c.season_id == season_id)


def struck_from_night(night_id: int) -> list[Select[int]]:
    """Those disqualified from the night itself, and from the season that it counts for."""
    its_season = select(_NIGHT.c.season_id).filter_by(id=night_id).scalar_subquery()
    own = select(_PLAYER.c.member_id).filter_by(night_id=night_id, is_struck=True)
    return [own, struck_from_season(its_season)]


def struck_from_round(round_id: int | ColumnElement[int]) -> Select[int]:
    return select(_ENTRY.c.member_id).where(_ENTRY.c.round_id == round_id, _ENTRY.c.is_struck)


def check_moderator(caller: Caller, guild_id: int | None = None) -> int:
    """Returns the server that the caller moderates, which must be `guild_id` if one is given."""
    if (
        caller.guild_id is None
        or not caller.is_moderator
        or guild_id not in (None, caller.guild_id)
    ):
        raise Refusal(phrase("That is for this server's moderators: it needs Manage Server."))
    return caller.guild_id


def _check_channel(caller: Caller, settings: Settings) -> None:
    if settings.channels and set(settings.channels).isdisjoint(caller.channel_ids):
        where = ", ".join(f"<#{channel_id}>" for channel_id in settings.channels)
        raise Refusal(phrase("Games in this server are played in {where}.", where=where))


def _check_age(tx: Tx, rule: Callable[[int], str], since: float | None, days: int) -> None:
    if days and (since is None or tx.now < since + days * DAY):
        at = (since or 0) + days * DAY
        when = phrase("You can join {soon}, on {date}.", soon=moment(at), date=moment(at, "f"))
        raise Refusal(sentences(rule(days), "" if since is None else when))


def _account_rule(days: int) -> str:
    return plural(
        "Your account must be a day old to play in this server.",
        "Your account must be {n:,} days old to play in this server.",
        days,
    )


def _member_rule(days: int) -> str:
    return plural(
        "You must have been a member for a day to play in this server.",
        "You must have been a member for {n:,} days to play in this server.",
        days,
    )
