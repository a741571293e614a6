"""One member challenges another to a table for just the two of them."""

from dataclasses import replace

from sqlalchemy import bindparam, delete, insert, select, update

from bot.services.core.transaction import Refusal, Tx, moment
from bot.services.core.when import DAY
from bot.services.people import erasures, standing
from bot.services.people.members import Caller, member_of, person_of
from bot.services.play import dealer, lobbies, seating, tables
from bot.services.play.guests import guest_of
from bot.services.play.tables import Ending, Phase, Table
from bot.services.play.terms import Terms
from bot.storage import schema
from bot.storage.schema import challenges, members, people
from engine.phrases import phrase

HOUR = 3_600
MOST_SENT, MOST_RECEIVED = 5, 3
"""Challenges in an hour that were not accepted."""

_TABLES = schema.tables.c
_IS_OLD = challenges.c.made_at <= bindparam("now") - DAY
EXPIRED = select(challenges.c.table_id, _TABLES.guild_id).join(schema.tables).where(_IS_OLD)


def issue(tx: Tx, caller: Caller, channel_id: int, user: str, terms: Terms) -> int:
    """Opens the table, with the caller seated. Of the other, it stores only their id."""
    game, host = terms.game, member_of(tx, caller)
    if user == caller.user:
        raise Refusal(phrase("Challenge someone else. To play alone against bots, use `/play`."))
    if 2 not in game.seat_range:
        raise Refusal(
            phrase(
                "{game} takes {seats} players or more. Use `/play`.",
                game=game.title,
                seats=game.seat_range[0],
            )
        )
    person_id = None if erasures.find(tx, user) else _person(tx, user)
    if person_id is None or not _may_be_challenged(tx, host.guild_id, person_id):
        raise Refusal(phrase("They are not taking challenges. Open a table with `/play` instead."))
    _check_not_pestering(tx, host.person_id, person_id)
    table_id = lobbies.open_table(tx, caller, channel_id, replace(terms, seats=2))
    tx.run(insert(challenges).values(table_id=table_id, person_id=person_id, made_at=tx.now))
    return table_id


def accept(tx: Tx, caller: Caller, table_id: int) -> None:
    with tables.locked(tx, table_id, caller) as table:
        _check_open(table)
        if caller.user != guest_of(tx, table_id):
            raise Refusal(
                phrase("Only the one who was challenged can accept. Make your own: `/challenge`.")
            )
        seating.seat(tx, caller, table)
        table.least_people = 2
        dealer.deal(tx, table)


def rematch(tx: Tx, caller: Caller, table_id: int, terms: Terms | None = None) -> tuple[int, bool]:
    """As `lobbies.rematch`. After a challenge it is another one, so the seats stay theirs."""
    old = tables.load(tx, table_id, caller)
    if not old.was_a_challenge:
        return lobbies.rematch(tx, caller, table_id, terms)
    if (own := old.sitter_for(caller.user)) is None:
        raise Refusal(phrase("This challenge is between two others. Make your own: `/challenge`."))
    new_id, is_new = lobbies.rematch(tx, caller, table_id, terms)
    if is_new:
        (rival,) = (each for each in old.sitters if each is not own)
        if not (rival.user and _may_be_challenged(tx, old.guild_id, rival.person_id)):
            raise Refusal(
                phrase("They are not taking challenges. Open a table with `/play` instead.")
            )
        _check_not_pestering(tx, own.person_id, rival.person_id)
        tx.run(
            insert(challenges).values(table_id=new_id, person_id=rival.person_id, made_at=tx.now)
        )
    else:
        with tables.locked(tx, new_id) as table:
            if table.phase == Phase.LOBBY:
                table.least_people = 2
                dealer.deal(tx, table)
    return new_id, is_new


def decline(tx: Tx, caller: Caller, table_id: int) -> None:
    """The challenger withdraws it in the same way."""
    with tables.locked(tx, table_id, caller) as table:
        _check_open(table)
        if table.is_hosted_by(caller.user):
            dealer.close(tx, table, Ending.DESERTED)
        elif caller.user == guest_of(tx, table_id):
            dealer.close(tx, table, Ending.DECLINED)
        else:
            raise Refusal(
                phrase("This challenge is between two others. Make your own: `/challenge`.")
            )


def preference(tx: Tx, caller: Caller, wanted: bool | None = None) -> bool:
    """Reads whether a person takes challenges, or changes it."""
    if wanted is None:
        return not tx.run(select(people.c.refuses_challenges).filter_by(user=caller.user)).scalar()
    this_person = update(people).filter_by(id=person_of(tx, caller.user))
    tx.run(this_person.values(refuses_challenges=not wanted, expires_at=None))
    return wanted


def forget_expired(tx: Tx, table_id: int) -> None:
    tx.run(delete(challenges).filter_by(table_id=table_id).where(_IS_OLD), {"now": tx.now})


def _person(tx: Tx, user: str) -> int:
    """Someone who has never used the bot is forgotten along with the challenge."""
    tx.add_if_new(people, user=user, wants_dms=True, expires_at=tx.now + DAY)
    sooner = update(people).filter_by(user=user).where(people.c.expires_at < tx.now + DAY)
    tx.run(sooner.values(expires_at=tx.now + DAY))
    return person_of(tx, user)


def _check_open(table: Table) -> None:
    if table.phase != Phase.LOBBY:
        raise Refusal(phrase("That challenge is over. Make a new one with `/challenge`."))


def _may_be_challenged(tx: Tx, guild_id: int, person_id: int) -> bool:
    refuses = select(people.c.refuses_challenges).filter_by(id=person_id)
    theirs = select(members.c.id).filter_by(person_id=person_id)
    is_barred = tx.run(theirs.where(members.c.id.in_(standing.barred(guild_id)))).first()
    return not (tx.run(refuses).scalar() or is_barred)


def _check_not_pestering(tx: Tx, sender: int, person_id: int) -> None:
    """Counts across servers. Both are people's ids."""
    # Subqueries, so that the day's challenges lead to their tables, and not a host's past to them.
    its = select(members.c.person_id).join_from(schema.tables, members)
    its = its.where(_TABLES.id == challenges.c.table_id, _TABLES.hand_number == 0)
    host, ending = its.scalar_subquery(), its.with_only_columns(_TABLES.ending).scalar_subquery()
    unaccepted = tx.run(
        select(challenges, host.label("sender"), ending.label("ending"))
        .where(challenges.c.made_at > tx.now - DAY)
        .where((host == sender) | ((challenges.c.person_id == person_id) & host.is_not(None)))
    ).all()
    for row in unaccepted:
        again_at = row.made_at + (DAY if row.ending == Ending.DECLINED else HOUR)
        if (row.sender, row.person_id) == (sender, person_id) and tx.now < again_at:
            raise Refusal(
                phrase(
                    "They have not taken up your last challenge. You can ask again {time}.",
                    time=moment(again_at),
                )
            )
    recent = [row for row in unaccepted if row.made_at > tx.now - HOUR]
    if sum(row.sender == sender for row in recent) >= MOST_SENT:
        raise Refusal(
            phrase("That is enough challenges for one hour. Open a table for all with `/play`.")
        )
    if sum(row.person_id == person_id for row in recent) >= MOST_RECEIVED:
        raise Refusal(phrase("They have had several challenges in the last hour. Try again later."))
