"""Works out how a night stands in a round, and notes it for the tables that have ended."""

from sqlalchemy import select, update

from bot.services.core.transaction import Tx
from bot.services.nights import contests, results
from bot.services.nights.contests import ContestStatus
from bot.services.nights.nights import Night
from bot.services.nights.results import Result
from bot.services.party.progress import Progress, Standing
from bot.storage.schema.contests import contests as contest_rows
from bot.storage.schema.contests import night_players
from engine.formats.base import Nets


def progress(tx: Tx, night: Night, contest_id: int) -> Progress:
    contest = tx.run(select(contest_rows).filter_by(id=contest_id)).one()
    seated = contests.seatings(tx, contest_id)
    past, out = results.past_of(tx, night), results.out_of(tx, night)

    def places_after(number: int) -> dict[int, Result]:
        so_far = [each for each in past.contests if each.round <= number]
        return results.placed(night, past._replace(contests=so_far), out)

    nets: Nets
    if contest.status == ContestStatus.OPEN:
        live, before = contests.nets(tx, contest_id), {}
        nets = {each: live[each] for table in seated.values() for each in table if table[each]}
    else:
        nets = {} if contest.is_void else past.in_round(contest.round)[-1].nets
        before = places_after(contest.round - 1) if nets else {}
    places = places_after(contest.round)
    field, unplaced = set(places).union(*seated.values()) - out, Result(len(places) + 1, 0)
    joined = select(night_players).filter_by(night_id=night.id).order_by(night_players.c.member_id)
    standings = (
        Standing(
            row.member_id,
            places.get(row.member_id, unplaced).place,
            before[row.member_id].place if row.member_id in before else None,
            places.get(row.member_id, unplaced).points,
            nets.get(row.member_id),
            row.present,
            row.ready,
        )
        for row in tx.run(joined).all()
        if row.member_id in field
    )
    playing = len(contests.open_tables(tx, contest_id))
    left, followed = contests.hands_left(tx, contest_id), contests.followed(tx, contest_id)
    return Progress(len(seated), playing, left, tuple(standings), followed)


def note(tx: Tx, night: Night, contest_id: int, is_last: bool = False) -> None:
    text = progress(tx, night, contest_id).as_text()
    this = update(contest_rows).filter_by(id=contest_id)
    changed = this.where(contest_rows.c.progress.is_distinct_from(text)).values(progress=text)
    if tx.run(changed).rowcount or is_last:
        contests.redraw_closed_tables(tx, contest_id)
