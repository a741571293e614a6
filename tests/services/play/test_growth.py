from bot.services.core.runner import running
from bot.services.people import members
from bot.services.posts import messages
from bot.services.posts.messages import Source, Subject
from bot.services.schedule import chores
from tests.club import Clock, Club, person


async def test_a_hand_costs_the_database_no_more_in_a_larger_server(sqlite_config):
    """Counted in SQLite's own instructions, so a query that scans shows at any machine's speed."""
    steps = []

    def count_steps(tx):
        tx.connection.connection.dbapi_connection.set_progress_handler(lambda: steps.append(1), 1)

    async def cost_of_a_hand(club, *names):
        before = len(steps)
        table = await club.table(*names, hands=1, seats=2)
        await club.move(table, **dict.fromkeys(names, 10))
        for sweep in (messages.lagging, chores.due):
            await club.read(sweep)
        await club.do(messages.mark_shown, Subject(Source.TABLE, table), 1_000)
        return len(steps) - before

    async with running(sqlite_config, Clock()) as runner:
        club = Club(runner)
        club.read = club.do  # One connection, so that all is counted.
        await club.do(count_steps)
        costs = [await cost_of_a_hand(club, f"a{n}", f"b{n}") for n in range(40)]
        await club.do(lambda tx: [members.member_of(tx, person(f"c{n}")) for n in range(300)])
        assert await cost_of_a_hand(club, "y", "z") < 1.02 * max(costs[1:4])
