"""What a closed round shows: to the public, to each entrant, and in the exports.

No place and no win goes to anyone in `standing.cannot_win`, whenever they came to be in it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Select,
    func,
    literal_column,
    select,
    union_all,
)

from bot.services.core.transaction import Refusal, Tx
from bot.services.people import standing
from bot.services.people.members import Member, exported_id
from bot.services.rounds import open_rounds
from bot.services.rounds.open_rounds import OpenRound, Status
from bot.services.seasons import boards, calendar
from bot.services.seasons.boards import SeasonBoard
from bot.storage.schema import members, people
from bot.storage.schema.rounds import entries
from bot.storage.schema.rounds import open_rounds as rows
from engine import options
from engine.field import Ranked, RoundRobin
from engine.formats import open_round
from engine.formats.open_round import Change, Shift
from engine.moves import Move, written
from engine.phrases import phrase
from engine.scoring import places

MOST_RANKED = 10
MOST_MET = 500
"""In a larger field, an entrant's own meetings and advice are against only this many."""
NO_RESULT = phrase("That round has no result here.")

_NAMED = select(members.c.id, members.c.name, entries.c.move, entries.c.score).join_from(
    entries, members
)


_BEST_FIRST = entries.c.score.desc().nulls_last(), entries.c.member_id


class Placed(NamedTuple):
    place: int
    name: str
    score: float
    move: Move | None
    """Only a winner's is published."""


class Result(NamedTuple):
    """What the channel may see. Until the close, that is only who has entered."""

    round: OpenRound
    entrants: int
    top: Sequence[Placed] = ()
    """The first few. Of a number game, only its winners."""
    winners: int = 0
    is_corrected: bool = False
    host_name: str = ""
    season: SeasonBoard | None = None
    shift: Shift | None = None
    names: Sequence[str] = ()
    """Of an open daily: the first few who have played."""
    against_house: Sequence[tuple[str, float]] = ()
    """Of a daily with too few to count: each entrant's name and score, the best first."""
    meeting_winner: str = ""
    """Of such a daily's one meeting."""


class OwnResult(NamedTuple):
    result: Result
    move: Move | None
    score: float | None = None
    place: int | None = None
    has_won: bool = False
    is_out: bool = False
    meetings: tuple[list[str], list[str], list[str]] = ([], [], [])
    """The rivals beaten, drawn with and lost to."""
    change: Change | None = None
    against_house: float | None = None
    is_sample: bool = False
    """Whether the meetings, and the change, are against only part of the field."""


class Line(NamedTuple):
    """An entry, as it is exported."""

    player: str
    name: str
    move: Move
    score: float | None
    has_won: bool
    sent_at: float | None


def closed(tx: Tx, guild_id: int, round_id: int) -> OpenRound:
    found = open_rounds.find(tx, guild_id, round_id)
    if found is None or found.status != Status.CLOSED:
        raise Refusal(NO_RESULT)
    return found


def result(tx: Tx, guild_id: int, round_id: int) -> Result | None:
    found = open_rounds.find(tx, guild_id, round_id)
    if found is None or not open_round.is_installed(found.terms):
        return None
    if found.status != Status.CLOSED and found.day:
        first = _may_win(found).with_only_columns(members.c.name).order_by(entries.c.member_id)
        names = tx.run(first.limit(MOST_RANKED)).scalars().all()
        return Result(found, open_rounds.entrants(tx, found), names=names)
    if found.status != Status.CLOSED:
        host = tx.run(select(members.c.name).filter_by(id=found.host_id)).scalar()
        return Result(found, open_rounds.entrants(tx, found), host_name=host or "")
    shown = in_brief(tx, found)
    if isinstance(found.game, RoundRobin):
        shown = _with_ranking(tx, shown)
    if shown.entrants < found.occasion.fewest:
        shown = _with_house(tx, shown)
    if found.season_id:
        shown = shown._replace(season=boards.page_of(tx, calendar.load(tx, found.season_id)))
    if found.repeats and (before := open_rounds.find(tx, guild_id, found.repeats)):
        fields = open_rounds.field_of(tx, before), open_rounds.field_of(tx, found)
        shown = shown._replace(shift=open_round.shift(*fields) if all(fields) else None)
    return shown


def in_brief(tx: Tx, found: OpenRound) -> Result:
    """A closed round with a number game's winners, but no ranking."""
    if not isinstance(found.game, Ranked):
        return Result(found, open_rounds.entrants(tx, found))
    winning, counts = _winning_picks(found), found.picks
    query = _may_win(found).where(entries.c.move.in_(map(written, winning)))
    if found.scored:
        query = query.where(entries.c.place == literal_column("1"))  # As its index spells it.
    winners = tx.run(query.order_by(members.c.id)).all()
    top = [Placed(1, row.name, row.score or 0, int(row.move)) for row in winners[:MOST_RANKED]]
    is_passed_over = len(winners) < sum(counts[pick] for pick in winning)
    is_ruled_on = _how_many(tx, found, _struck(found)) > 0
    if is_ruled_on:  # Its prize may have gone to someone else.
        found = replace(found, prize=0)
    return Result(found, sum(counts.values()), top, len(winners), is_passed_over or is_ruled_on)


def own_result(tx: Tx, member: Member, round_id: int) -> OwnResult:
    found = closed(tx, member.guild_id, round_id)
    game = found.game
    shown = in_brief(tx, found) if isinstance(game, Ranked) else Result(found, found.scored or 0)
    theirs = select(entries, _is_out(found).label("is_out")).filter_by(round_id=found.id)
    if (mine := tx.run(theirs.filter_by(member_id=member.id)).first()) is None:
        return OwnResult(shown, None)
    own = OwnResult(shown, game.entry.space.restore(mine.move), mine.score, is_out=mine.is_out)
    if puzzle := open_rounds.puzzle_of(tx, found):
        own = own._replace(against_house=puzzle.score(own.move))
    if not mine.is_out and mine.score is not None and mine.place:
        passed_over = _how_many(tx, found, _out(found), entries.c.score > mine.score)
        own = own._replace(place=mine.place - passed_over)
    if isinstance(game, RoundRobin):
        return _with_meetings(tx, own._replace(has_won=own.place == 1), game, member.id)
    return own._replace(has_won=not mine.is_out and own.move in _winning_picks(found))


def _with_meetings(tx: Tx, own: OwnResult, game: RoundRobin, member_id: int) -> OwnResult:
    found, who = own.result.round, entries.c.member_id
    field = _NAMED.where(entries.c.round_id == found.id, who.not_in(_struck(found)))
    rivals = tx.run(field.where(who != member_id).order_by(who).limit(MOST_MET + 1)).all()
    if not rivals or own.move is None or not tx.run(field.where(who == member_id)).first():
        return own
    is_sample = len(rivals) > MOST_MET
    rivals = sorted(rivals[:MOST_MET], key=lambda row: (row.score is None, -(row.score or 0)))
    moves = [game.entry.space.restore(row.move) for row in rivals]
    met = list(zip(rivals, game.margins([own.move], moves)[0], strict=True))
    beaten = [row.name for row, margin in met if margin > 0]
    level = [row.name for row, margin in met if margin == 0]
    lost_to = [row.name for row, margin in met if margin < 0]
    change = open_round.best_change(game, own.move, moves)
    if change and is_sample:
        gain = change.score - 100 * (len(beaten) + len(level) / 2) / len(met)
        change = change._replace(score=min(100, (own.score or 0) + gain))
    return own._replace(meetings=(beaten, level, lost_to), change=change, is_sample=is_sample)


def lines(tx: Tx, found: OpenRound) -> list[Line]:
    """Every entry, the best first. One that cannot win has no score."""
    out = _is_out(found).label("is_out")
    query = _NAMED.join(people).add_columns(people.c.user, entries.c.sent_at, out)
    every = tx.run(query.where(entries.c.round_id == found.id).order_by(*_BEST_FIRST)).all()
    every = sorted(every, key=lambda row: row.is_out)
    game = found.game if open_round.is_installed(found.terms) else None
    winning = _winning_picks(found) if game else ()
    best = next((row.score for row in every if not row.is_out), None)
    found_lines = []
    for row in every:
        move = game.entry.space.restore(row.move) if game else row.move
        score = None if row.is_out else row.score
        is_best = move in winning if isinstance(game, Ranked) else score == best is not None
        who = exported_id(row.user, row.id), row.name
        found_lines.append(Line(*who, move, score, is_best and not row.is_out, row.sent_at))
    return found_lines


def export(tx: Tx, guild_id: int | None) -> Iterator[dict[str, Any]]:
    for found in _all_closed(tx, guild_id, select(rows).order_by(rows.c.id)):
        key, _, chosen = found.terms.partition(" ")
        is_installed = open_round.is_installed(key)
        yield {
            "guild": str(found.guild_id),
            "id": str(found.id),
            "kind": "daily" if found.day else "round",
            "game": key,
            "day": found.date.isoformat() if found.day else None,
            "options": open_round.chosen_options(found.game)
            if is_installed
            else options.split(chosen),
            "entries": [
                {"player": player, "name": name, "move": move, "score": score and round(score, 3)}
                for player, name, move, score, *_ in lines(tx, found)
            ],
        }


def export_showdowns(tx: Tx, guild_id: int | None) -> Iterator[dict[str, Any]]:
    query = select(rows).where(rows.c.terms.startswith("showdown "), rows.c.day.is_not(None))
    query = query.order_by(rows.c.guild_id, rows.c.day)
    for found in _all_closed(tx, guild_id, query):
        yield {
            "guild": str(found.guild_id),
            "day": found.date.isoformat(),
            "ladder": tuple(map(int, found.terms.partition("=")[2].split(","))),
            "entries": [
                {"player": player, "bets": bets, "score": score and round(score, 2)}
                for player, _, bets, score, *_ in lines(tx, found)
            ],
        }


def _all_closed(tx: Tx, guild_id: int | None, query: Select[Any]) -> list[OpenRound]:
    query = query.filter_by(status=Status.CLOSED)
    query = query if guild_id is None else query.filter_by(guild_id=guild_id)
    return list(map(open_rounds.of_row, tx.run(query)))


def _with_ranking(tx: Tx, shown: Result) -> Result:
    found = shown.round
    scored = _may_win(found).where(entries.c.score.is_not(None))
    best = tx.run(scored.order_by(*_BEST_FIRST).limit(MOST_RANKED)).all()
    place, restore = places({row.id: row.score for row in best}), found.game.entry.space.restore
    top = [
        Placed(place[who], name, score, restore(move) if place[who] == 1 else None)
        for who, name, move, score in best
    ]
    # A disqualified entry has no score.
    was_ahead = entries.c.score.is_(None) | (entries.c.score >= (best[0].score if best else 0))
    passed_over = _NAMED.where(entries.c.round_id == found.id, _is_out(found), was_ahead)
    return shown._replace(top=top, is_corrected=tx.run(passed_over.limit(1)).first() is not None)


def _with_house(tx: Tx, shown: Result) -> Result:
    found, game = shown.round, shown.round.game
    if not (puzzle := open_rounds.puzzle_of(tx, found)):
        return shown
    every = tx.run(_may_win(found).order_by(members.c.id)).all()
    moves = [game.entry.space.restore(row.move) for row in every]
    scores = [(row.name, puzzle.score(move)) for row, move in zip(every, moves, strict=True)]
    shown = shown._replace(against_house=sorted(scores, key=lambda each: -each[1]))
    have_met = len(moves) == 2
    if have_met and isinstance(game, RoundRobin) and (margin := game.margins(moves, moves)[0, 1]):
        return shown._replace(meeting_winner=every[0 if margin > 0 else 1].name)
    return shown


def _how_many(
    tx: Tx, found: OpenRound, few: CompoundSelect[int], *only: ColumnElement[bool]
) -> int:
    """Of a few members' entries. It looks each one up, where a join might read the whole field."""
    each = few.subquery()
    theirs = select(entries.c.member_id).filter_by(round_id=found.id, member_id=each.c[0])
    entered = theirs.where(*only).scalar_subquery()
    return int(tx.run(select(func.count(entered.distinct())).select_from(each)).scalar_one())


def _struck(found: OpenRound) -> CompoundSelect[int]:
    from_season = standing.struck_from_season(found.season_id or 0)
    return union_all(from_season, standing.struck_from_round(found.id))


def _winning_picks(found: OpenRound) -> tuple[int, ...]:
    game, counts = found.game, found.picks
    return game.winning(counts) if isinstance(game, Ranked) and sum(counts.values()) > 1 else ()


def _may_win(found: OpenRound) -> Select[Any]:
    return _NAMED.where(entries.c.round_id == found.id, ~_is_out(found))


def _is_out(found: OpenRound) -> ColumnElement[bool]:
    return entries.c.member_id.in_(_out(found))


def _out(found: OpenRound) -> CompoundSelect[int]:
    return standing.cannot_win(found.guild_id, season_id=found.season_id, round_id=found.id)
