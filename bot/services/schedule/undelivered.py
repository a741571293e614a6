"""What follows when a table's message cannot be delivered.

Each function returns the table's revision from which that is known.
"""

from bot.services.core.transaction import Tx
from bot.services.core.wording import stored
from bot.services.nights import night_threads
from bot.services.play import dealer, tables
from bot.services.play.tables import Ending, Phase
from bot.services.views import messages
from bot.services.views.messages import Outcome


def by_dm(tx: Tx, table_id: int, person_id: int) -> int:
    """Stops a person's DMs for now, so that their hand goes behind the table's button."""
    revision = tables.touch(tx, table_id)
    messages.close_dms(tx, person_id)
    return revision


def in_channel(tx: Tx, table_id: int, outcome: Outcome, missing_permissions: str) -> int:
    table = tables.load(tx, table_id)
    if outcome != Outcome.GONE:  # Play goes on by DM, and the host is told what to ask for.
        if table.missing_permissions is None:
            with tables.locked(tx, table_id) as table:
                table.missing_permissions = stored(missing_permissions)
    elif table.contest_id:  # It can go on without a channel, so that its scores are whole.
        return night_threads.leave_thread(tx, table)
    elif table.phase != Phase.CLOSED:
        dealer.refund_and_close(tx, table_id, Ending.FAULT)
    return table.revision
