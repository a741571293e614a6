"""The showdown: entering the day's, and scoring it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from sqlalchemy import bindparam, select, update

from bot.services.core.transaction import Refusal, Tx
from bot.services.people.members import Caller, Member
from bot.services.rounds import open_rounds
from bot.services.rounds.open_rounds import Entry, Kind, OpenRound
from bot.services.seasons import calendar, standings
from bot.services.seasons.calendar import Season
from bot.storage.prepared import Prepared
from bot.storage.schema.rounds import entries
from bot.storage.schema.seasons import strikes
from engine import showdown
from engine.phrases import phrase
from engine.showdown import Bets, Ladder

MOST_ENTRIES = 10_000
SCORES_A_STEP = 500
FIRST_STYLE = next(iter(showdown.STYLES))

_FIELD = Prepared(
    select(entries.c.member_id, entries.c.move)
    .where(entries.c.round_id == bindparam("round"))
    .where(
        entries.c.member_id.not_in(
            select(strikes.c.member_id).where(strikes.c.season_id == bindparam("season"))
        )
    )
    .order_by(entries.c.member_id)
)
_SCORE = Prepared(
    update(entries).filter_by(round_id=bindparam("round"), member_id=bindparam("member"))
)


@dataclass(frozen=True)
class Today:
    """What one member may know before the close."""

    guild_id: int
    round: OpenRound
    entrants: int
    bets: Bets = field(repr=False)
    """Their entry, or else what one would start from."""
    has_entered: bool
    has_played: bool
    """Whether they have entered on any day."""
    last_closed: OpenRound | None
    season: Season
    standing: standings.Standing | None

    @property
    def ladder(self) -> Ladder:
        return numbers(self.round.terms)


def numbers(text: str) -> tuple[int, ...]:
    """A stored ladder or entry."""
    return tuple(map(int, text.split()))


def enter(tx: Tx, caller: Caller, channel_id: int, text: str, day: int | None = None) -> Member:
    """`day` is the one that a button or a form was made for. No text repeats the last entry."""

    def typed(before: Bets, ladder: Ladder) -> Bets:
        return showdown.read_bets(text, ladder) if text else before

    return _enter(tx, caller, channel_id, day, typed)


def set_bet(tx: Tx, caller: Caller, channel_id: int, day: int, card: int, bet: int) -> Member:
    def changed(before: Bets, ladder: Ladder) -> Bets:
        return showdown.read_bets(_text((*before[:card], bet, *before[card + 1 :])), ladder)

    return _enter(tx, caller, channel_id, day, changed)


def _enter(
    tx: Tx, caller: Caller, channel_id: int, day: int | None, choose: Callable[[Bets, Ladder], Bets]
) -> Member:
    member = open_rounds.daily_entrant(tx, caller, phrase("The showdown"))
    locked = open_rounds.lock(
        tx, _with_ladder(open_rounds.current(tx, member.guild_id, Kind.SHOWDOWN))
    )
    if locked is None or day not in (None, locked.day):
        raise Refusal(
            phrase("That showdown has closed, and the bets have changed. Use `/showdown` again.")
        )
    calendar.check_not_struck(tx, calendar.running(tx, member.guild_id), member.id)
    latest, ladder = open_rounds.latest_entry(tx, member, Kind.SHOWDOWN), numbers(locked.terms)
    if latest.day != locked.day and open_rounds.entrants(tx, locked) >= MOST_ENTRIES:
        raise Refusal(
            phrase(
                "Today's showdown is full: it takes {most_entries:,} entries.",
                most_entries=MOST_ENTRIES,
            )
        )
    bets = choose(_starting_from(latest, ladder), ladder)
    open_rounds.enter(tx, locked, member, channel_id, _text(bets), caller.sent_at)
    return member


def today(tx: Tx, member: Member) -> Today:
    seen = open_rounds.today(tx, member, Kind.SHOWDOWN)
    daily, season = _with_ladder(seen.round), calendar.running(tx, member.guild_id)
    return Today(
        guild_id=member.guild_id,
        round=daily,
        entrants=seen.entrants,
        bets=_starting_from(seen.latest, numbers(daily.terms)),
        has_entered=seen.has_entered,
        has_played=bool(seen.latest.move),
        last_closed=seen.last_closed,
        season=season,
        standing=standings.Ranking(tx, season).of(member.id),
    )


def field_of(tx: Tx, found: OpenRound) -> dict[int, Bets]:
    """The entries that meet, by member: all but those of the disqualified."""
    which = {"round": found.id, "season": found.season_id}
    return {member_id: numbers(move) for member_id, move in tx.rows(_FIELD, which)}


def score(tx: Tx, sealed: OpenRound) -> tuple[list[int], bool]:
    """Scores the next block of entries. Returns their members, and whether more are left."""
    entered = field_of(tx, sealed)
    done = bisect_right(list(entered), sealed.scored_to)
    block = slice(done, done + SCORES_A_STEP)
    member_ids = list(entered)[block]
    scores: Iterable[float | None] = [None] * len(member_ids)
    if len(entered) >= showdown.FEWEST_ENTRANTS:
        scores = showdown.scores(numbers(sealed.terms), list(entered.values()), block)
    scored = zip(member_ids, scores, strict=True)
    tx.rows(_SCORE, *({"round": sealed.id, "member": m, "score": each} for m, each in scored))
    if has_more := block.stop < len(entered):
        open_rounds.change(tx, sealed, scored_to=member_ids[-1])
    return member_ids, has_more


def _with_ladder(daily: OpenRound) -> OpenRound:
    terms = daily.terms or _text(showdown.ladder_for(daily.guild_id, daily.day))
    return replace(daily, terms=terms)


def _starting_from(latest: Entry, ladder: Ladder) -> Bets:
    if not latest.move:
        return showdown.in_style(FIRST_STYLE, ladder)
    return showdown.carried_over(numbers(latest.move), numbers(latest.terms), ladder)


def _text(chips: Iterable[int]) -> str:
    return " ".join(map(str, chips))
