"""Coming to a table and going: join, leave, kick and end."""

from sqlalchemy import Row, select

from bot.services.core.transaction import Refusal, Tx
from bot.services.people import ledger, moderator_log, standing, wallets
from bot.services.people.members import TERMINAL_GUILD, Caller, Member, member_of
from bot.services.people.moderator_log import Deed
from bot.services.play import clock, dealer, tables
from bot.services.play.guests import guest_of
from bot.services.play.tables import Ending, Phase, Sitter, Status, Table
from bot.storage import schema
from bot.storage.schema.contests import contests, night_players
from engine.phrases import phrase, sentences

MOVES_STAND = phrase("Your moves stand, and any others in your hand are made by default.")
NOT_SEATED = phrase("You are not at a table. Open one with `/play`, or press **Join** on one.")
OWN_CONTEST = phrase("You play in that yourself, so another moderator must do this.")
CLOSED = phrase("That table has closed. Open a new one with `/play`.")


class ShortOfChips(Refusal):
    """Carries what a front end needs to offer a rebuy."""

    def __init__(self, stake: int, wallet: wallets.Wallet) -> None:
        self.wallet = wallet
        if wallet.balance + wallet.rebuy >= stake:
            advice = phrase("Take a free **Rebuy**, then try again.")
        elif wallet.balance + wallet.in_play >= stake:
            advice = phrase("The rest are in a hand. Try again when it is over.")
        else:
            advice = sentences(
                phrase("You have had today's rebuys.") if wallet.rebuys_back_at else "",
                phrase("Try `/daily`, or a table with smaller stakes.")
                if wallet.daily_ready
                else phrase("Try a table with smaller stakes."),
                wallets.PRACTISE,
            )
        need = phrase(
            "This table needs {stake:,} chips, and you have {balance:,}.",
            stake=stake,
            balance=wallet.balance,
        )
        super().__init__(sentences(need, advice))


class WouldLeave(Refusal):
    """Going on would give up a seat that matters. The message names the cost."""

    def __init__(self, table_id: int, cost: str) -> None:
        self.table_id = table_id
        super().__init__(
            sentences(phrase("You are playing at table {number}.", number=table_id), cost)
        )


def join(tx: Tx, caller: Caller, table_id: int, terms_version: int) -> None:
    """Takes a seat. It also accepts changed terms, and comes back from sitting out."""
    with tables.locked(tx, table_id, caller) as table:
        if terms_version != table.terms_version and table.phase != Phase.CLOSED:
            raise Refusal(
                phrase("The settings have just changed. Read them, then press **Join** again.")
            )
        seat(tx, caller, table)


def rebuy_and_return(tx: Tx, caller: Caller, table_id: int) -> None:
    with tables.locked(tx, table_id, caller) as table:
        wallets.rebuy(tx, caller, table.guild_id)
        seat(tx, caller, table)


def seat(tx: Tx, caller: Caller, table: Table) -> None:
    if table.phase == Phase.CLOSED or table.ending:
        raise Refusal(CLOSED)
    member = member_of(tx, caller, table.guild_id)
    standing.admit(tx, caller, member)
    sitter = table.sitter(member.id)
    if sitter and sitter.kicked:
        raise Refusal(
            phrase("You were removed from this table. You can open your own with `/play`.")
        )
    if sitter and sitter.leaving and sitter.status == Status.SEATED:
        sitter.leaving = False
        return
    if sitter and sitter.status == Status.SEATED:
        raise Refusal(phrase("You already have a seat at this table."))
    if table.contest_id and (sitter is None or sitter.status == Status.LEFT):
        raise Refusal(
            phrase("Seats at this table were given out by the bot. Wait for the next round.")
        )
    if table.terms.lesson and member.id != table.host_id:
        raise Refusal(phrase("That is someone's solo game. Start your own with `/learn`."))
    if sitter is None and guest_of(tx, table.id) not in (None, caller.user):
        raise Refusal(
            phrase("That table is a challenge between two others. Open your own with `/play`.")
        )
    if len(table.seated) >= table.terms.most_people:
        raise Refusal(phrase("This table is full. Open another with `/play`."))
    elsewhere = tables.table_of(tx, caller.user)
    if elsewhere not in (None, table.id):
        if caller.leaves != elsewhere:
            _check_nothing_is_lost(tx, caller, tables.load(tx, elsewhere))
        leave(tx, caller, elsewhere)
    if not dealer.holds_stake_of(tx, table, member.id):
        check_cover(tx, table, member)
    if sitter is None:
        sitter = Sitter(member.id, member.person_id, len(table.sitters), user=caller.user)
        table.sitters.append(sitter)
    sitter.status, sitter.misses, sitter.leaving = Status.SEATED, 0, False
    if table.phase == Phase.LOBBY:
        add_public_value(table, caller)
    keep_lobby_open(tx, table)
    dealer.reconsider(tx, table)


def leave(tx: Tx, caller: Caller, table_id: int | None = None) -> bool:
    """Gives up a seat. Returns whether they were in a hand, which goes on and is not refunded."""
    table_id = table_id or tables.table_of(tx, caller.user)
    if table_id is None:
        raise Refusal(NOT_SEATED)
    with tables.locked(tx, table_id, caller) as table:
        sitter = table.sitter_for(caller.user)
        if sitter is None or sitter.status == Status.LEFT:
            raise Refusal(phrase("You are not at this table."))
        was_in_a_hand = dealer.holds_stake_of(tx, table, sitter.member_id)
        sitter.status, sitter.forfeited = Status.LEFT, True
        keep_lobby_open(tx, table)
        dealer.reconsider(tx, table)
    return was_in_a_hand


def leave_after_the_hand(tx: Tx, caller: Caller, table_id: int) -> None:
    """Lets a player finish their hand first, since each reveal deals another.

    They leave at once if they ask twice, or if waiting for them could hold the others up for long.
    """
    with tables.locked(tx, table_id, caller) as table:
        sitter = table.sitter_for(caller.user)
        is_casual = not (table.contest_id or table.terms.lesson)
        if (
            sitter
            and sitter.status == Status.SEATED
            and not sitter.is_going
            and is_casual
            and clock.is_live(table.terms.timer)
            and dealer.holds_stake_of(tx, table, sitter.member_id)
        ):
            sitter.leaving = True
            dealer.reconsider(tx, table)
            return
    leave(tx, caller, table_id)


def to_host(tx: Tx, caller: Caller, table_id: int) -> Table:
    """An open table, for someone who may end it or remove its players."""
    table = tables.load(tx, table_id, caller)
    _check_open(table)
    _check_in_charge(tx, caller, table)
    return table


def kick(tx: Tx, caller: Caller, table_id: int, user: str) -> None:
    by = member_of(tx, caller, to_host(tx, caller, table_id).guild_id)
    if tables.table_of(tx, user) != table_id:
        raise Refusal(phrase("That member is no longer at this table."))
    table = remove(tx, caller, table_id, user)
    if not table.is_hosted_by(caller.user) and (sitter := table.sitter_for(user)):
        kicked = Member(sitter.member_id, sitter.person_id, by.guild_id, by.guild_name, sitter.name)
        moderator_log.record(
            tx, by, Deed.KICK, "", phrase("table {number}", number=table_id), kicked
        )


def remove(tx: Tx, caller: Caller, table_id: int, user: str) -> Table:
    """Takes a player's seat once the hand in play is over. Returns the table as it was."""
    before = tables.load(tx, table_id)
    with tables.locked(tx, table_id) as table:
        _check_in_charge(tx, caller, table)
        sitter = table.sitter_for(user)
        if sitter is None or user == caller.user:
            raise Refusal(phrase("To give up your own seat, use `/table leave`."))
        sitter.kicked = True
        if not dealer.holds_stake_of(tx, table, sitter.member_id):
            sitter.status = Status.LEFT
        dealer.reconsider(tx, table)
    return before


def end(tx: Tx, caller: Caller, table_id: int, refund: bool = False) -> bool:
    """Ends a table. Returns False if it stays open until the hand in play is over."""
    with tables.locked(tx, table_id, caller) as table:
        by = member_of(tx, caller, table.guild_id)
        _check_open(table)
        _check_in_charge(tx, caller, table)
        if refund and not caller.moderates(table.guild_id):
            raise Refusal(phrase("Only a moderator can refund a dealt hand."))
        if refund or not table.is_hosted_by(caller.user):
            deed = Deed.REFUND if refund else Deed.END
            moderator_log.record(tx, by, deed, "", phrase("table {number}", number=table_id))
        if not refund:
            table.ending = Ending.ENDED
            dealer.reconsider(tx, table)
            return table.phase == Phase.CLOSED
    dealer.refund_and_close(tx, table_id, Ending.REFUNDED)
    return True


def meant_table(tx: Tx, caller: Caller, channel_id: int | None, number: int | None) -> int:
    """The table that a command is about: by its number, else the caller's, else the channel's."""
    own = tables.table_of(tx, caller.user)
    if (
        own is not None
        and number is None
        and caller.guild_id in (None, tables.load(tx, own).guild_id)
    ):
        return own
    here = open_tables(tx, caller)
    if number is not None:
        if number not in [row.id for row in here]:
            raise Refusal(phrase("There is no open table {number} in this server.", number=number))
        return number
    in_channel: list[int] = [
        row.id for row in here if row.is_public and row.channel_id == channel_id
    ]
    if len(in_channel) > 1:
        numbers = ", ".join(map(str, in_channel[:10]))
        raise Refusal(
            phrase(
                "This channel has several tables ({numbers}). Name one with `table`.",
                numbers=numbers,
            )
        )
    if not in_channel:
        raise Refusal(phrase("There is no open table here. Open one with `/play`."))
    return in_channel[0]


def open_tables(tx: Tx, caller: Caller) -> list[Row[int, int, str, bool]]:
    """Those in the caller's server whose channel they can see. A moderator's need not be public."""
    columns = schema.tables.c
    still_open = [phase for phase in Phase if phase != Phase.CLOSED]
    query = select(columns.id, columns.channel_id, columns.game, columns.is_public)
    query = query.filter_by(guild_id=caller.guild_id).order_by(columns.id)
    rows = tx.run(query.where(columns.phase.in_(still_open)))
    sees_all = caller.moderates(caller.guild_id or 0)
    return [row for row in rows if (row.is_public or sees_all) and caller.can_see(row.channel_id)]


def check_cover(tx: Tx, table: Table, member: Member) -> None:
    stake = table.terms.game.round_stake()
    if table.book and ledger.balance(tx, table.book, member.id) < stake:
        raise ShortOfChips(stake, wallets.wallet_of(tx, member))


def add_public_value(table: Table, caller: Caller) -> None:
    """Mixes the request's id into the deals. It came after the commitment, and is not ours."""
    table.public_values = " ".join([*table.public_values.split(), caller.request_id][-50:])


def keep_lobby_open(tx: Tx, table: Table) -> None:
    if table.phase == Phase.LOBBY and table.terms.timer:
        table.due_at = tx.now + dealer.idle_seconds(table.terms.timer)


def _check_open(table: Table) -> None:
    if table.phase == Phase.CLOSED:
        raise Refusal(CLOSED)


def _check_in_charge(tx: Tx, caller: Caller, table: Table) -> None:
    if not table.is_hosted_by(caller.user) and not caller.moderates(table.guild_id):
        raise Refusal(
            phrase("Only the table's host or a moderator can do that. You can `/table leave`.")
        )
    if table.contest_id:
        its_night = select(contests.c.night_id).filter_by(id=table.contest_id)
        check_impartial(tx, caller, tx.run(its_night).scalar())


def check_impartial(tx: Tx, caller: Caller, night_id: int | None) -> None:
    """Refuses a moderator who is signed up for a night, or has sat at any of its tables."""
    person = select(schema.people.c.id).filter_by(user=caller.user).scalar_subquery()
    signed_up = select(night_players.c.member_id).filter_by(night_id=night_id, present=True)
    seats = select(schema.sitters.c.member_id).select_from(schema.sitters.join(schema.tables))
    sat = seats.join(contests).where(contests.c.night_id == night_id)
    theirs = select(schema.members.c.id).filter_by(person_id=person, guild_id=caller.guild_id)
    if tx.run(theirs.where(schema.members.c.id.in_(signed_up.union(sat)))).first():
        raise Refusal(OWN_CONTEST)


def _check_nothing_is_lost(tx: Tx, caller: Caller, table: Table) -> None:
    sitter = table.sitter_for(caller.user)
    if sitter is None or table.terms.lesson or table.guild_id == TERMINAL_GUILD:
        return
    if table.contest_id and not sitter.forfeited:
        raise WouldLeave(
            table.id,
            phrase("If you leave it, you come last in this round of the night, with no points."),
        )
    if dealer.holds_stake_of(tx, table, sitter.member_id):
        cost = phrase("If you leave it, your moves stand, and any others are made by default.")
        if table.book:
            stake = table.terms.game.round_stake()
            cost = sentences(cost, phrase("You have up to {stake:,} chips at stake.", stake=stake))
        raise WouldLeave(table.id, cost)
