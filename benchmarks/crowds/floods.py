"""One member asks for much heavy work at once, and others in their server ask for a chart."""

import asyncio
import time
from itertools import count

from benchmarks.crowds.people import PATIENCE
from benchmarks.support.players import mebibytes
from benchmarks.support.scratch import insert_rows
from tests.wire.stand_in import text

GUILD, FLOODER, CHANNEL = 1, 1, 10
PAST_HANDS = 10_000


async def charts(stage, report, size):
    """Each has other options, so none can be drawn once and kept."""
    stacks = count(50)
    stage.add_server(GUILD, CHANNEL)
    await stage.start()
    await _flood(stage, report, size, lambda: _ask_for_chart(stage, FLOODER, next(stacks)))


async def exports(stage, report, size):
    await stage.start()
    await stage.stop()
    with stage.filling() as tx:
        _give_history(tx)
    stage.add_server(GUILD, CHANNEL)
    await stage.start()
    policy = await stage.slash(FLOODER, GUILD, CHANNEL, "privacy")
    await stage.until(lambda: policy.original and policy.original["components"])
    press = FLOODER, GUILD, CHANNEL, 3, {"custom_id": "my-data", "component_type": 2}
    await _flood(stage, report, size, lambda: stage.interact(*press, policy.original))


async def _flood(stage, report, size, ask):
    def answers():
        mine = (each for each in stage.messages[CHANNEL].values() if each.owner == FLOODER)
        return [each for each in mine if each["content"] or each["embeds"]][earlier:]

    stacks, earlier = count(150), 0
    earlier = len(answers())
    cold = await _wait_for_chart(stage, next(stacks))
    alone = await _wait_for_chart(stage, next(stacks))
    start, waits = time.time(), []
    for _ in range(size):
        await ask()
    while not waits or (len(answers()) < size and time.time() < start + PATIENCE):
        await asyncio.sleep(0.5)
        waits.append(await _wait_for_chart(stage, next(stacks)))
    served = sum(bool(each["attachments"]) for each in answers())
    print(f"     a chart alone takes {alone:.1f} s, and the first after a start {cold:.1f} s")
    print(f"     {served} of the {size} were served within {time.time() - start:.0f} s")
    if refused := [each for each in answers() if not each["attachments"]]:
        print(f"     the rest were told: {text(refused[0])}")
    report.at_most("of their requests, left unanswered", size - len(answers()), 0)
    report.at_most(f"another member's chart, slowest of {len(waits)}", max(waits), 2, "s")
    report.at_most("peak memory", mebibytes(stage.process.pid, "VmHWM"), 350, "MiB")


def _ask_for_chart(stage, user, stack):
    options = f"stack={stack}"
    return stage.slash(user, GUILD, CHANNEL, "strategy", game="sealed-poker", options=options)


async def _wait_for_chart(stage, stack):
    sent = await _ask_for_chart(stage, next(stage.ids), stack)
    await stage.eventually(lambda: sent.original and sent.original["attachments"], PATIENCE)
    return time.time() - sent.sent_at


def _give_history(tx):
    """Practice hands, which leave the books empty."""
    now, tables = str(time.time()), PAST_HANDS // 10
    insert_rows(tx, "guilds", 1, id=str(GUILD), name="'Server'")
    insert_rows(tx, "people", 1, id="1", user=str(FLOODER))
    insert_rows(tx, "members", 1, id="1", guild_id=str(GUILD), person_id="1", seen_at=now)
    table = {"guild_id": str(GUILD), "host_id": "1", "game": "'sealed-poker'", "phase": "'closed'"}
    insert_rows(tx, "tables", tables, id="i", **table)
    insert_rows(tx, "sitters", tables, table_id="i", member_id="1", person_id="1", status="'left'")
    hand = {"table_id": "(i + 9) / 10", "number": "i", "seed": "randomblob(32)", "ended_at": now}
    insert_rows(tx, "hands", PAST_HANDS, id="i", status="'settled'", house="0", **hand)
    insert_rows(tx, "hand_seats", PAST_HANDS, hand_id="i", member_id="1", payoff="0")
    insert_rows(tx, "moves", PAST_HANDS, hand_id="i", move="'10'")
