import asyncio
import random
from collections import Counter

import pytest
from sqlalchemy.exc import IntegrityError

from bot.services.core.transaction import Refusal
from bot.services.people import ledger, wallets
from bot.services.people.ledger import HOUSE, MINT, Transfer, wallet
from bot.services.play import dealer, lobbies, seating
from bot.services.play.tables import Ending
from engine.games import GAMES
from engine.reading import BadInput
from tests.club import person


@pytest.mark.parametrize("seed", range(3))
async def test_random_transfers_match_a_model_and_never_overdraw(club, seed):
    choices, model, used = random.Random(seed), Counter(), set()
    accounts = [MINT, HOUSE, wallet(1), wallet(2), wallet(3)]
    for _ in range(120):
        batch = {
            f"key {choices.randrange(200)}": Transfer(
                *choices.sample(accounts, 2), choices.randint(1, 50)
            )
            for _ in range(choices.randint(1, 3))
        }
        after = Counter(model)
        for key in batch.keys() - used:
            after[batch[key].source] -= batch[key].amount
            after[batch[key].target] += batch[key].amount
        if any(after[account] < 0 for account in accounts[2:]):
            with pytest.raises(IntegrityError):
                await club.do(ledger.post, "book", batch)
        else:
            assert await club.do(ledger.post, "book", batch) == bool(batch.keys() - used)
            model, used = after, used | batch.keys()
        stored = [await club.read(ledger.balance, "book", n) for n in (1, 2, 3)]
        assert stored == [model[wallet(n)] for n in (1, 2, 3)]


@pytest.mark.parametrize("seed", range(4))
async def test_whatever_people_do_the_books_balance(club, seed):
    choices, names, tables = random.Random(seed), "abcde", []

    async def act(name):
        table = choices.choice(tables[-2:]) if tables else 0
        seat = tables and await club.seat(table, name)
        if seat and seat.hand and seat.hand.ask and choices.random() < 0.8:
            return await club.move(table, **{name: choices.choice([*seat.hand.ask.quick.values()])})
        if not tables or choices.random() < 0.07:
            return tables.append(await club.table(name, game=choices.choice(list(GAMES)), hands=4))
        actions = {
            lambda: club.join(name, table): 8,
            lambda: club.wait(choices.choice([5, 50])): 8,
            lambda: club.leave(name): 1,
            lambda: club.do(seating.kick, person(name), table, choices.choice(names)): 2,
            lambda: club.do(seating.end, person(name), table): 1,
            lambda: club.do(dealer.refund_and_close, table, Ending.FAULT): 0.3,
            lambda: club.do(lobbies.rematch, person(name), table): 1,
            lambda: club.do(wallets.rebuy, person(name)): 1,
            lambda: club.set_balance(name, choices.choice([5, 150])): 1,
        }
        return await choices.choices(list(actions), list(actions.values()))[0]()

    for turn in range(200):
        (outcome,) = await asyncio.gather(act(choices.choice(names)), return_exceptions=True)
        if isinstance(outcome, Exception) and not isinstance(outcome, BadInput):
            raise outcome
        if turn % 20 == 0:
            assert await club.faults() == []
    for _ in range(60):  # Nothing is shown here, so each rung of a clock waits its longest.
        await club.wait(1000)
    assert await club.sql("SELECT id FROM tables WHERE phase != 'closed'") == []
    assert await club.sql("SELECT owner FROM accounts WHERE kind = 'escrow' AND balance != 0") == []
    assert len(await club.sql("SELECT id FROM hands WHERE status = 'settled'")) > 5


async def test_a_huge_grant_is_refused_with_the_limit(club):
    with pytest.raises(Refusal, match="1,000,000,000"):
        await club.do(ledger.post, "book", {"grant": Transfer(MINT, wallet(1), 2**63)})


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("UPDATE accounts SET balance = balance + 1 WHERE kind = 'mint'", "sum to 1, not 0"),
        ("DELETE FROM transfers WHERE key = 'welcome:1'", "but its transfers come to"),
        ("UPDATE hands SET stake = 99 WHERE status = 'open'", "200 in escrow, but 198 at stake"),
        ("UPDATE hand_seats SET payoff = payoff + 1 WHERE seat = 0", "do not sum to 0"),
        ("UPDATE hand_seats SET payoff = -payoff", "was paid"),
        ("UPDATE hands SET stake = 5 WHERE status = 'settled'", "lost more than its stake"),
        ("UPDATE tables SET phase = 'closed'", "unsettled at a closed table"),
        ("UPDATE totals SET net = 0", "on the boards"),
    ],
)
async def test_the_audit_finds_damage(club, damage, fault):
    table = await club.table("ann", "bob", seats=2)
    await club.move(table, ann=50, bob=20)
    await club.wait(4)
    assert await club.faults() == []
    await club.sql(damage)
    club.expected_faults = await club.faults()
    assert any(fault in each for each in club.expected_faults)


async def test_the_audit_finds_a_void_hand_that_was_not_paid_back(club):
    await club.move(await club.table("ann", "bob", seats=2, hands=1), ann=50, bob=20)
    await club.sql("UPDATE hands SET status = 'void'")
    club.expected_faults = await club.faults()
    assert any("got 0 for void hands that come to 20" in each for each in club.expected_faults)
