"""Works out how a night stands in a round, and notes it for the tables that have ended."""

from collections.abc import Mapping

from sqlalchemy import select, update

from bot.services.core.transaction import Tx
from bot.services.events import contests, tallies
from bot.services.events.contests import ContestStatus
from bot.services.party.progress import Progress, Standing
from bot.services.people import standing
from bot.storage.schema.contests import contests as contest_rows
from bot.storage.schema.contests import night_players, placings


def progress(tx: Tx, contest_id: int) -> Progress:
    contest = tx.run(select(contest_rows).filter_by(id=contest_id)).one()
    seated, scored = contests.seatings(tx, contest_id), tallies.rounds_of(tx, contest.night_id)
    rounds = {number: points for number, points in scored.items() if number <= contest.round}
    field = set[int]().union(*rounds.values(), *seated.values())
    field -= set(tx.run(standing.excluded(contest.guild_id)).scalars())
    earlier = {number: points for number, points in rounds.items() if number < contest.round}
    before = tallies.tally(earlier, field) if earlier and contest.round in rounds else {}
    nets: Mapping[int, int | None]
    if contest.status == ContestStatus.OPEN:
        live = contests.nets(tx, contest_id)
        nets = {each: live[each] for table in seated.values() for each in table if table[each]}
    else:
        placed = tallies.SCORES.where(placings.c.contest_id == contest_id)
        nets = {row.member_id: row.net for row in tx.run(placed)}
    joined = tx.run(select(night_players).filter_by(night_id=contest.night_id))
    states = {row.member_id: (row.present, row.ready) for row in joined}
    standings = (
        Standing(
            each,
            place,
            before[each].place if before else None,
            points,
            nets.get(each),
            *states[each],
        )
        for each, (place, points) in sorted(tallies.tally(rounds, field).items())
    )
    playing = len(contests.open_tables(tx, contest_id))
    return Progress(len(seated), playing, contests.hands_left(tx, contest_id), tuple(standings))


def note(tx: Tx, contest_id: int, is_last: bool = False) -> None:
    text, this = progress(tx, contest_id).as_text(), update(contest_rows).filter_by(id=contest_id)
    changed = this.where(contest_rows.c.progress.is_distinct_from(text)).values(progress=text)
    if tx.run(changed).rowcount or is_last:
        contests.redraw_closed_tables(tx, contest_id)
