"""Before the first deal: opening a table, changing its terms, starting, and rematches."""

import secrets
from dataclasses import replace

from sqlalchemy import insert

from bot.services.core.transaction import Refusal, Tx, moment
from bot.services.people import ledger, servers, standing
from bot.services.people.members import Caller, member_of
from bot.services.play import dealer, hands, seating, tables
from bot.services.play.guests import guest_of
from bot.services.play.tables import Phase, Status, Table
from bot.services.play.terms import Terms
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.storage import schema
from engine.circuit.stages import STAGES
from engine.outside import check_installed
from engine.phrases import phrase

HOST_PATIENCE_SECONDS = 120
SITTING_SECONDS = 1_800
"""How long after a table's last hand its sitting can go on, and its players are told if it does."""


def create(tx: Tx, terms: Terms, **columns: object) -> int:
    """An empty lobby."""
    fresh = {
        "phase": Phase.LOBBY,
        "terms_version": 1,
        "host_seen_at": tx.now,
        "suspended": False,
        "secret": secrets.token_bytes(32),
        "public_values": "",
        "warm_up": 0,
        "least_people": 0,
        "hand_number": 0,
        "revision": 0,
        "shown_revision": 0,
    }
    add = insert(schema.tables).returning(schema.tables.c.id)
    return int(tx.run(add, {**fresh, **tables.terms_columns(terms), **columns}).scalar_one())


def open_table(
    tx: Tx,
    caller: Caller,
    channel_id: int | None,
    terms: Terms,
    *,
    guild_id: int | None = None,
    known_secret: bytes | None = None,
    sitting_id: int | None = None,
) -> int:
    """Opens a lobby with the caller seated. A known secret makes it a practice table."""
    host = member_of(tx, caller, guild_id)
    table_id = create(
        tx,
        terms,
        guild_id=host.guild_id,
        channel_id=channel_id,
        host_id=host.id,
        sitting_id=sitting_id,
        book=None if known_secret else _book(tx, host.guild_id, terms),
        is_public=not terms.lesson,
        warm_up=STAGES[terms.lesson].warm_up if terms.lesson else 0,
        **({"secret": known_secret} if known_secret else {}),
    )
    with tables.locked(tx, table_id) as table:
        seating.seat(tx, caller, table)
    return table_id


def open_and_start(tx: Tx, caller: Caller, channel_id: int | None, terms: Terms) -> int:
    table_id = open_table(tx, caller, channel_id, terms)
    start(tx, caller, table_id)
    return table_id


def terms_to_change(tx: Tx, caller: Caller, table_id: int) -> Terms:
    table = tables.load(tx, table_id, caller)
    _check_may_change(tx, caller, table)
    return table.terms


def change_terms(tx: Tx, caller: Caller, table_id: int, terms: Terms) -> None:
    """Changes a lobby's terms. Everyone else sits out until they accept them."""
    with tables.locked(tx, table_id, caller) as table:
        _check_may_change(tx, caller, table)
        table.host_seen_at = tx.now
        seating.keep_lobby_open(tx, table)
        terms = replace(terms, in_room=table.terms.in_room)
        if terms == replace(table.terms, without_bots=False):
            return
        if len(table.seated) > terms.most_people:
            raise Refusal(
                phrase(
                    "{count} people are seated, so keep that many seats.", count=len(table.seated)
                )
            )
        table.book = _book(tx, table.guild_id, terms)
        table.terms, table.terms_version = terms, table.terms_version + 1
        seating.check_cover(tx, table, member_of(tx, caller, table.guild_id))
        for sitter in table.present:
            sitter.status = Status.SEATED if sitter.user == caller.user else Status.UNAGREED


def set_place(tx: Tx, caller: Caller, table_id: int, in_room: bool) -> None:
    """Moves play to the channel or to DMs. No stake changes, so nobody has to accept it."""
    with tables.locked(tx, table_id, caller) as table:
        _check_may_change(tx, caller, table)
        table.terms, table.host_seen_at = replace(table.terms, in_room=in_room), tx.now
        seating.keep_lobby_open(tx, table)


def start(tx: Tx, caller: Caller, table_id: int) -> None:
    with tables.locked(tx, table_id, caller) as table:
        _check_lobby(tx, table)
        sitter = table.sitter(member_of(tx, caller, table.guild_id).id)
        if sitter is None or sitter.status != Status.SEATED:
            raise Refusal(phrase("Press **Join** first."))
        free_for_all = table.host_seen_at + HOST_PATIENCE_SECONDS
        if sitter.member_id != table.host_id and tx.now < free_for_all:
            raise Refusal(
                phrase(
                    "Only the host can start the table. If they stay silent, press **Start** "
                    "again {time} (after 2 minutes) to take over.",
                    time=moment(free_for_all),
                )
            )
        table.host_id = sitter.member_id
        table.terms = table.terms.begun_by(len(table.seated))
        seating.add_public_value(table, caller)
        dealer.deal(tx, table)


def rematch(tx: Tx, caller: Caller, table_id: int, terms: Terms | None = None) -> tuple[int, bool]:
    """Seats only the caller, at the follow-up table. Returns it, and whether it is new.

    Without `terms`, it is the same game again.
    """
    with tables.locked(tx, table_id, caller) as old:
        if old.phase != Phase.CLOSED:
            raise Refusal(phrase("This table is still playing."))
        terms = replace(terms or old.terms, without_bots=False)
        check_installed(terms.game)
        if old.contest_id or old.terms.lesson:
            raise Refusal(phrase("This table has no rematch. Open your own with `/play`."))
        if old.rematch_id is not None:
            with tables.locked(tx, old.rematch_id) as table:
                if table.phase != Phase.CLOSED:
                    if table.terms.game.key != terms.game.key:
                        raise Refusal(
                            phrase(
                                "{game} is already chosen. Press **Next game** to join it.",
                                game=table.terms.game.title,
                            )
                        )
                    if replace(table.terms, in_room=terms.in_room, without_bots=False) != terms:
                        raise Refusal(
                            phrase("The rematch has new settings. Press **Join** on its lobby.")
                        )
                    seating.seat(tx, caller, table)
                    return table.id, False
        allowed = servers.settings_of(tx, old.guild_id).channels
        if caller.guild_id != old.guild_id and allowed and old.channel_id not in allowed:
            raise Refusal(
                phrase("Press **Play again** on the table itself, or use `/play` in the server.")
            )
        last = hands.numbered(tx, old.id, old.hand_number)
        goes_on = bool(last) and tx.now < (last[0].ended_at or 0) + SITTING_SECONDS
        if goes_on and old.rematch_id is None and not old.was_a_challenge:  # That has its own ping.
            _invite(tx, old, caller.user)
        sitting_id = (old.sitting_id or old.id) if goes_on else None
        old.rematch_id = open_table(
            tx, caller, old.channel_id, terms, guild_id=old.guild_id, sitting_id=sitting_id
        )
        return old.rematch_id, True


def invitation(tx: Tx, table_id: int, user: str) -> Table | None:
    """The lobby that follows a closed table, unless it has begun or the user sits somewhere."""
    new = tables.load(tx, tables.load(tx, table_id).rematch_id or table_id)
    return new if new.phase == Phase.LOBBY and tables.table_of(tx, user) is None else None


def _invite(tx: Tx, old: Table, by_user: str) -> None:
    """Pings those who stayed to the end, if the caller played too.

    It is never a DM: they asked for those only for the table that they joined.
    """
    if not (old.sitter_for(by_user) and old.channel_id):
        return
    excluded = set(tx.run(standing.cannot_win(old.guild_id)).scalars())
    for each in old.sitters:
        if each.user != by_user and not (
            each.forfeited or each.kicked or each.member_id in excluded
        ):
            where = old.guild_id, old.channel_id, each.member_id
            outbox.post(tx, Topic.PLAY_AGAIN, old.id, *where, in_room=True)


def _check_lobby(tx: Tx, table: Table) -> None:
    if table.phase == Phase.CLOSED:
        raise Refusal(seating.CLOSED)
    if table.phase != Phase.LOBBY:
        raise Refusal(phrase("This table has already started."))
    if guest_of(tx, table.id) is not None:
        raise Refusal(phrase("A challenge stays as it was made, and starts when it is accepted."))


def _check_may_change(tx: Tx, caller: Caller, table: Table) -> None:
    _check_lobby(tx, table)
    if not table.is_hosted_by(caller.user):
        raise Refusal(
            phrase("Only the host can change this table. For your own DMs, use `/settings`.")
        )


def _book(tx: Tx, guild_id: int, terms: Terms) -> str | None:
    """Whose chips a table plays for, if its stakes are within the limit."""
    if terms.for_practice:
        return None
    stake = terms.game.round_stake()
    limit = servers.settings_of(tx, guild_id).stake_limit
    if stake > limit:
        raise Refusal(
            phrase(
                "That puts {stake:,} chips at stake for each player, and the limit here is "
                "{limit:,}. Choose smaller stakes.",
                stake=stake,
                limit=limit,
            )
        )
    return ledger.guild_book(guild_id)
