"""What must hold after the faults. Each check returns a line for each thing that is wrong."""

import asyncio
from collections import Counter, defaultdict

from bot.screens.play.labels import ENDINGS
from engine.games import Clock
from tests.wire.faults.players import TurnId
from tests.wire.faults.reading import table_of
from tests.wire.process import nashville
from tests.wire.stand_in import EPHEMERAL, text


async def audit(database):
    result = await asyncio.to_thread(nashville, "audit", NASHVILLE_DATABASE_URL=database.url)
    return (result.stdout + result.stderr or "it failed").splitlines() if result.returncode else []


async def lost_moves(database, moves, typed):
    rows = await database.rows(
        'SELECT people."user", table_id, number, moves.step, move, sent_at FROM moves '
        "JOIN hands ON hands.id = hand_id JOIN hand_seats USING (hand_id, seat) "
        "JOIN members ON members.id = member_id JOIN people ON people.id = person_id "
        "WHERE NOT by_default"
    )
    stored = {TurnId(int(user), *turn): move for user, *turn, move, _ in rows}
    sent_at = {TurnId(int(user), *turn): at for user, *turn, _, at in rows}

    def is_overtaken(turn, choice):
        """By their own command for another turn. It must not undo a press that was sent later."""
        return sent_at[turn] >= choice.pressed_at and any(
            (each.meant_for.user, each.move, each.sent_at)
            == (turn.user, stored[turn], sent_at[turn])
            for each in typed
        )

    def is_kept(turn, choice):
        if choice.is_order:
            orders = (stored.get(turn._replace(step=turn.step + late)) for late in range(10))
            return any(order and int(order) < Clock().stack for order in orders)
        if choice.is_ready and turn not in stored:
            return stored.get(turn._replace(step=1)) in choice.labels
        return turn in stored and (stored[turn] in choice.labels or is_overtaken(turn, choice))

    return [
        f"{turn}: {' or '.join(choice.labels)} was confirmed, and {stored.get(turn)} is stored"
        for turn, choice in moves.items()
        if choice.confirmed and not is_kept(turn, choice)
    ]


async def unsettled_hands(database):
    """Each stake went into its table's escrow once, and came out once."""
    wrong = [
        f"table {table}, hand {number} is {status}"
        for table, number, status in await database.rows(
            "SELECT table_id, number, status FROM hands WHERE status NOT IN ('settled', 'refunded')"
        )
    ]
    staked = await database.rows(
        "SELECT table_id, sum(stake) FROM hands JOIN hand_seats ON hands.id = hand_id "
        "WHERE for_chips GROUP BY table_id"
    )
    for end in ("source", "target"):
        moved = await database.rows(
            f"SELECT {end}_owner, sum(amount) FROM transfers WHERE {end}_kind = 'escrow' GROUP BY 1"
        )
        tables = {table for table, _ in set(staked) ^ set(moved)}
        wrong += [f"table {each}: its escrow's {end} transfers are off" for each in tables]
    miscounted = await database.rows(
        "SELECT id FROM tables WHERE ending = 'finished' AND tables.hands != "
        "(SELECT count(*) FROM hands WHERE table_id = tables.id AND status = 'settled')"
    )
    return wrong + [f"table {each} finished with hands missing" for (each,) in miscounted]


async def unfinished_tables(database):
    rows = await database.rows(
        "SELECT id, game, phase, hand_number, revision - shown_revision FROM tables "
        "WHERE phase != 'closed' OR shown_revision < revision"
    )
    return ["table {} ({}): {} at hand {}, {} revisions behind".format(*row) for row in rows]


async def needless_refunds(database, discord):
    rows = await database.rows("SELECT id, channel_id FROM tables WHERE ending = 'fault'")
    return [f"table {table}" for table, channel in rows if channel not in discord.deleted_channels]


async def doubled_tables(database):
    """A casual table's first public value is the id of the interaction that opened it."""
    rows = await database.rows("SELECT public_values FROM tables WHERE contest_id IS NULL")
    openers = Counter(values.partition(" ")[0] for (values,) in rows)
    return [f"interaction {each} opened {n} tables" for each, n in openers.items() if n > 1]


async def table_posts(database, crowd):
    """Returns the lost and the repeated. Each public table that dealt must be in its channel.

    A night's table that ends before its thread first shows it is not posted: its round's result is.
    """
    discord, public, private = crowd.discord, defaultdict(list), Counter()
    for channel, messages in discord.messages.items():
        for message in messages.values():
            if table := not message["flags"] & EPHEMERAL and table_of(message):
                if discord.is_public(message):
                    public[table].append(channel)
                else:
                    private[table, channel] += 1
    lost = [
        f"table {table} has no message in channel {channel}"
        for table, channel in await database.rows(
            "SELECT id, channel_id FROM tables WHERE is_public AND hand_number > 0"
        )
        if channel not in public[table] and channel not in discord.deleted_channels
        if table in crowd.boards or channel not in discord.threads
    ]
    repeated = [f"table {table} is in channels {at}" for table, at in public.items() if len(at) > 1]
    return lost, repeated + [
        f"table {table} is {n} times in DM {dm}" for (table, dm), n in private.items() if n > 1
    ]


async def stale_messages(database, discord):
    """Returns those that are the newest of their table in a channel or DM, and then the others."""
    tables = {
        table: rest
        for table, *rest in await database.rows("SELECT id, phase, hand_number FROM tables")
    }
    copies, newest, older = defaultdict(list), [], []
    for channel, messages in discord.messages.items():
        for message in messages.values():
            if not message["flags"] & EPHEMERAL and table_of(message) in tables:
                copies[table_of(message), channel].append(message)
    for (table, _), messages in copies.items():
        for message in messages:
            is_public = discord.is_public(message)
            if not any(words in text(message) for words in _signs(is_public, *tables[table])):
                shown = [field["name"] for field in message["embeds"][0].get("fields", ())]
                (newest if message is messages[-1] else older).append(
                    f"table {table} is {tables[table][0]} at hand {tables[table][1]}, but "
                    f"{'its message' if is_public else 'a DM'} shows {shown} "
                    f"(copy {messages.index(message) + 1} of {len(messages)})"
                )
    return newest, older


def _signs(is_public, phase, hand):
    """A current message says one of these."""
    if is_public:
        return {
            "lobby": ["To begin"],
            "hand": [f'"Hand {hand} of '],
            "closed": list(ENDINGS.values()),
        }.get(phase, [f"Totals after hand {hand} of "])
    seated = {
        "lobby": ["You are in the lobby"],
        "hand": [f'"Hand {hand} of ', "You have a seat"],
        "closed": ["Table closed"],
    }.get(phase, [f"Hand {hand} revealed"])
    return [*seated, "You have left", "You are sitting out"]
