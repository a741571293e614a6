"""Coming to a table and going: join, leave, kick and end."""

from sqlalchemy import Row, select

from bot.services.core.transaction import Refusal, Tx
from bot.services.people import gates, ledger, wallets
from bot.services.people.members import Caller, Member, member_of
from bot.services.play import dealer, tables
from bot.services.play.tables import Ending, Phase, Sitter, Status, Table
from bot.storage import schema

NOT_SEATED = "You are not at a table. Open one with `/play`, or press **Join** on one."
CLOSED = "That table has closed. Open a new one with `/play`."


class ShortOfChips(Refusal):
    """Carries what a front end needs to offer a rebuy."""

    def __init__(self, stake: int, wallet: wallets.Wallet) -> None:
        self.wallet = wallet
        if wallet.balance + wallet.rebuy >= stake:
            advice = "Take a free **Rebuy**, then try again."
        elif wallet.balance + wallet.in_play >= stake:
            advice = "The rest are in a hand. Try again when it is over."
        else:
            advice = "Try `/daily`, or a table with smaller stakes."
        super().__init__(
            f"This table needs {stake:,} chips, and you have {wallet.balance:,}. {advice}"
        )


def join(tx: Tx, caller: Caller, table_id: int, terms_version: int) -> None:
    """Takes a seat. It also accepts changed terms, and comes back from sitting out."""
    with tables.locked(tx, table_id, caller) as table:
        if terms_version != table.terms_version and table.phase != Phase.CLOSED:
            raise Refusal("The settings have just changed. Read them, then press **Join** again.")
        seat(tx, caller, table)


def rebuy_and_return(tx: Tx, caller: Caller, table_id: int) -> None:
    with tables.locked(tx, table_id, caller) as table:
        wallets.rebuy(tx, caller, table.guild_id)
        seat(tx, caller, table)


def seat(tx: Tx, caller: Caller, table: Table) -> None:
    if table.phase == Phase.CLOSED or table.ending:
        raise Refusal(CLOSED)
    member = member_of(tx, caller, table.guild_id)
    gates.admit(tx, caller, member)
    sitter = table.sitter(member.id)
    if sitter and sitter.kicked:
        raise Refusal("You were removed from this table. You can open your own with `/play`.")
    if sitter and sitter.status == Status.SEATED:
        raise Refusal("You already have a seat at this table.")
    if table.contest_id and (sitter is None or sitter.status == Status.LEFT):
        raise Refusal("Seats at this table were given out by the bot. Wait for the next round.")
    if table.terms.lesson and member.id != table.host_id:
        raise Refusal("That is someone's lesson. Start your own with `/learn`.")
    if len(table.seated) >= table.terms.most_people:
        raise Refusal("This table is full. Open another with `/play`.")
    elsewhere = tables.table_of(tx, caller.user)
    if elsewhere not in (None, table.id):
        leave(tx, caller, elsewhere)
    if not dealer.holds_stake_of(tx, table, member.id):
        check_cover(tx, table, member)
    if sitter is None:
        sitter = Sitter(member.id, member.person_id, len(table.sitters), user=caller.user)
        table.sitters.append(sitter)
    sitter.status, sitter.misses = Status.SEATED, 0
    if table.phase == Phase.LOBBY:
        add_public_value(table, caller)
    keep_lobby_open(tx, table)
    dealer.reconsider(tx, table)


def leave(tx: Tx, caller: Caller, table_id: int | None = None) -> None:
    """Gives up a seat. A hand already dealt is not refunded, but played out with default moves."""
    table_id = table_id or tables.table_of(tx, caller.user)
    if table_id is None:
        raise Refusal(NOT_SEATED)
    with tables.locked(tx, table_id, caller) as table:
        sitter = table.sitter_for(caller.user)
        if sitter is None or sitter.status == Status.LEFT:
            raise Refusal("You are not at this table.")
        sitter.status, sitter.forfeited = Status.LEFT, True
        keep_lobby_open(tx, table)
        dealer.reconsider(tx, table)


def kick(tx: Tx, caller: Caller, user: str) -> None:
    table_id = tables.table_of(tx, user)
    if table_id is None or tables.load(tx, table_id).guild_id != caller.guild_id:
        raise Refusal("That member is not at a table in this server.")
    with tables.locked(tx, table_id) as table:
        _check_in_charge(caller, table)
        sitter = table.sitter_for(user)
        if sitter is None or user == caller.user:
            raise Refusal("To give up your own seat, use `/table leave`.")
        sitter.kicked = True
        if not dealer.holds_stake_of(tx, table, sitter.member_id):
            sitter.status = Status.LEFT
        dealer.reconsider(tx, table)


def end(tx: Tx, caller: Caller, table_id: int, refund: bool = False) -> bool:
    """Ends a table. Returns False if it stays open until the hand in play is over."""
    with tables.locked(tx, table_id, caller) as table:
        _check_open(table)
        _check_in_charge(caller, table)
        if not refund:
            table.ending = Ending.ENDED
            if sitter := table.sitter_for(caller.user):
                sitter.status, sitter.forfeited = Status.LEFT, True
            dealer.reconsider(tx, table)
            return table.phase == Phase.CLOSED
        if not caller.moderates(table.guild_id):
            raise Refusal("Only a moderator can refund a dealt hand. End it without `refund`.")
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
    here: dict[int, int] = {row.id: row.channel_id for row in open_tables(tx, caller.guild_id)}
    if number is not None:
        if number not in here:
            raise Refusal(f"There is no open table {number} in this server.")
        return number
    in_channel = [table_id for table_id, channel in here.items() if channel == channel_id]
    if len(in_channel) > 1:
        numbers = ", ".join(map(str, in_channel[:10]))
        raise Refusal(f"This channel has several tables ({numbers}). Name one with `table`.")
    if not in_channel:
        raise Refusal("There is no open table here. Open one with `/play`.")
    return in_channel[0]


def open_tables(tx: Tx, guild_id: int | None) -> list[Row[int, int, str]]:
    columns = schema.tables.c
    still_open = [phase for phase in Phase if phase != Phase.CLOSED]
    query = select(columns.id, columns.channel_id, columns.game).order_by(columns.id)
    return list(
        tx.run(
            query.where(
                columns.guild_id == guild_id,
                columns.phase.in_(still_open),
                columns.is_public,
            )
        )
    )


def check_cover(tx: Tx, table: Table, member: Member) -> None:
    stake = table.terms.game.round_stake()
    if table.book and ledger.balance(tx, table.book, member.id) < stake:
        raise ShortOfChips(stake, wallets.wallet_of(tx, member))


def add_public_value(table: Table, caller: Caller) -> None:
    """Mixes the request's id into the deals. It came after the commitment, and is not ours."""
    table.public_values = " ".join([*table.public_values.split(), caller.request_id][-50:])


def keep_lobby_open(tx: Tx, table: Table) -> None:
    if table.phase == Phase.LOBBY and table.terms.timer:
        table.due_at = tx.now + dealer.IDLE_SECONDS


def _check_open(table: Table) -> None:
    if table.phase == Phase.CLOSED:
        raise Refusal(CLOSED)


def _check_in_charge(caller: Caller, table: Table) -> None:
    if not table.is_hosted_by(caller.user) and not caller.moderates(table.guild_id):
        raise Refusal("Only the table's host or a moderator can do that. You can `/table leave`.")
