"""`/round`: a round that a member hosts for everyone in a channel."""

from sqlalchemy import insert, select

from bot.services.core.transaction import Refusal, Tx, moment
from bot.services.people import moderator_log, standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.moderator_log import Deed
from bot.services.rounds import announcing, entering, open_rounds, results
from bot.services.rounds.open_rounds import Kind, OpenRound, Status
from bot.services.seasons import calendar
from bot.storage.schema.rounds import open_rounds as rows
from engine.formats import open_round
from engine.moves import Move
from engine.phrases import phrase
from engine.reading import number_between

USUAL_MINUTES, MOST_MINUTES = 3, 1_440
COUNT_SECONDS = 3  # How often the number of entrants is brought up to date.
CLOSED = phrase("That round has closed, so nothing changed. Open another with `/round`.")


def host(
    tx: Tx,
    caller: Caller,
    channel_id: int,
    game: str,
    minutes: int,
    options: str = "",
    repeats: int | None = None,
) -> OpenRound:
    member = _admitted(tx, caller)
    terms = open_round.terms_of(open_round.read(game, options))
    closes_at = tx.now + 60 * number_between("minutes", minutes, 1, MOST_MINUTES)
    calendar.lock(tx, member.guild_id)
    if other := open_in(tx, member.guild_id, channel_id):
        raise Refusal(
            phrase(
                "A round is open here until {time}. Its host or a moderator can press **Reveal "
                "now**.",
                time=moment(other.closes_at, "t"),
            )
        )
    add = insert(rows).values(
        guild_id=member.guild_id,
        kind=Kind.CROWD,
        host_id=member.id,
        channel_id=channel_id,
        terms=terms,
        minutes=minutes,
        repeats=repeats,
        status=Status.OPEN,
        closes_at=closes_at,
        due_at=closes_at,
        scored_to=0,
    )
    opened = open_rounds.of_row(tx.run(add.returning(rows)).one())
    announcing.announce(tx, opened)
    return opened


def again(tx: Tx, caller: Caller, channel_id: int, round_id: int) -> OpenRound:
    """Repeats a closed round, with whoever asks as its host."""
    before = results.closed(tx, caller.guild_id or 0, round_id)
    key, _, options = before.terms.partition(" ")
    return host(tx, caller, channel_id, key, before.minutes or USUAL_MINUTES, options, before.id)


def open_in(tx: Tx, guild_id: int | None, channel_id: int) -> OpenRound | None:
    query = select(rows).filter_by(guild_id=guild_id, day=None, channel_id=channel_id)
    query = query.where(rows.c.due_at.is_not(None))
    query = query.where(rows.c.status == Status.OPEN, rows.c.closes_at > tx.now)
    return next(map(open_rounds.of_row, tx.run(query)), None)


def still_open(tx: Tx, caller: Caller, round_id: int) -> OpenRound:
    found = open_rounds.find(tx, caller.guild_id or 0, round_id)
    if not found or found.day or not found.is_open(tx.now):
        raise Refusal(CLOSED)
    return found


def own_entries(tx: Tx, member: Member, found: OpenRound) -> tuple[Move | None, Move | None]:
    """A member's entry in a round, and in the one that it repeats."""
    before = open_rounds.find(tx, found.guild_id, found.repeats) if found.repeats else None
    earlier = open_rounds.move_of(tx, before, member.id) if before else None
    return open_rounds.move_of(tx, found, member.id), earlier


def enter(tx: Tx, caller: Caller, round_id: int, text: str) -> tuple[OpenRound, Move]:
    member, locked = _admitted(tx, caller), _locked(tx, caller, round_id)
    move = locked.game.entry.read(text)
    entering.seal(tx, locked, caller, member, locked.channel_id or 0, move)
    announcing.refresh_within(tx, locked, COUNT_SECONDS)
    return locked, move


def reveal_now(tx: Tx, caller: Caller, round_id: int) -> None:
    member, locked = member_of(tx, caller), _locked(tx, caller, round_id)
    _check_host(caller, member, locked)
    open_rounds.change(tx, locked, closes_at=tx.now, due_at=tx.now)
    if member.id != locked.host_id:
        deed = phrase("revealed a round in <#{channel}>", channel=locked.channel_id)
        moderator_log.record(tx, member, Deed.ROUND, "", deed)


def data(
    tx: Tx, caller: Caller, member: Member, round_id: int
) -> tuple[OpenRound, list[results.Line]]:
    """For the host: who entered what, the smallest entry first."""
    found = results.closed(tx, member.guild_id, round_id)
    if found.day:
        raise Refusal(results.NO_RESULT)
    _check_host(caller, member, found)
    return found, sorted(results.lines(tx, found), key=lambda each: (each.move, each.name))


def _admitted(tx: Tx, caller: Caller) -> Member:
    member = member_of(tx, caller)
    standing.admit(tx, caller, member)
    return member


def _locked(tx: Tx, caller: Caller, round_id: int) -> OpenRound:
    tx.run(select(rows.c.id).filter_by(id=round_id).with_for_update(key_share=True)).all()
    return still_open(tx, caller, round_id)


def _check_host(caller: Caller, member: Member, found: OpenRound) -> None:
    if member.id != found.host_id and not caller.moderates(found.guild_id):
        raise Refusal(phrase("Only the round's host or a moderator can do that."))
