import json

import pytest

from bot.screens.privacy import export_screen
from bot.services.admin import moderation
from bot.services.admin.moderation import Target
from bot.services.core.transaction import Refusal
from bot.services.core.when import DAY
from bot.services.people import members, wallets
from bot.services.people.erasures import PLACEHOLDER
from bot.services.privacy import erase, personal_data, retention
from bot.services.records import exports, receipts
from bot.services.schedule import chores
from bot.storage.schema import metadata
from tests.club import CHANNEL, GUILD, person
from tests.dailies import enter_puzzle
from tests.services.competitions.playing import night

NAME = "zelda"


async def everything(club):
    def dump(tx):
        return {each.name: tx.run(each.select()).all() for each in metadata.sorted_tables}

    return await club.read(dump)


async def play_everything(club, name, guild=GUILD):
    await club.do(wallets.claim_daily, person(name, guild))
    table = await club.table(name, "bob", seats=2, hands=1, guild=guild)
    await club.move(table, **{name: 50, "bob": 20})
    await night(club, f"{name} bob", guild=guild)
    await club.do(enter_puzzle, person(name, guild), CHANNEL, "number", "3")
    moderator = person("bob", guild, is_moderator=True)
    await club.do(moderation.bar, moderator, Target(name, name), "cheating")
    return table


async def exported(club, name):
    found = await club.read(personal_data.collect, person(name, None))
    return json.loads(export_screen(found).document.content)


def test_every_link_to_a_person_is_covered_by_the_export():
    kinds = {name for name, _ in personal_data.queries(1, [1])}
    for table in metadata.sorted_tables:
        for link in table.foreign_keys:
            if link.column.table.name in ("members", "people"):
                assert link.parent.name in ("member_id", "person_id", "host_id"), link
                kind = table.name + "_by_you" * (link.parent.name == "host_id")
                assert kind in kinds or table.name == "hand_seats"


def test_only_two_tables_hold_what_a_person_is_called():
    named = {each.name for each in metadata.sorted_tables if {"name", "user"} & {*each.c.keys()}}
    assert named - {"notes", "guilds", "seasons"} == {"people", "members"}


async def test_an_export_has_my_past_and_nothing_live_or_of_others(club):
    await play_everything(club, NAME)
    live = await club.table("bob", "cy", seats=2)
    await club.do(enter_puzzle, person("bob"), CHANNEL, "number", "3")
    before = await exported(club, "bob")
    await club.move(
        live,
        bob=37,
    )
    assert await exported(club, "bob") == before
    assert [(hand["moves"], hand["payoff"]) for hand in before["hands"]] == [(["10"], -10)] * 2 + [
        (["20"], -20)
    ]
    assert {"placings", "transfers", "members"} <= before.keys()
    for word in (NAME, "secret", "seed", "token", "number_picks"):
        assert word not in json.dumps(before)
    assert await club.read(personal_data.collect, person("stranger")) == {}


def test_a_long_export_is_cut_to_fit_and_says_so():
    screen = export_screen({"hands": [{"id": 7}] * 3000, "people": [{"id": 1}]}, 20_000)
    data = json.loads(screen.document.content)
    assert len(screen.document.content) <= 20_000 and "newest" in screen.note
    assert (data["cut_short"], data["hands"][0]["id"]) == (["hands"], 7)


async def test_an_export_gives_a_discord_id_as_text(club):
    await club.member("ann", 2**60 + 1)
    (member,) = (await exported(club, "ann"))["members"]
    assert (member["guild_id"], member["id"]) == (str(2**60 + 1), 1)


async def test_erasing_waits_for_the_hand(club):
    table = await club.table(NAME, "bob", seats=2)
    with pytest.raises(Refusal, match="/table leave"):
        await club.do(erase.erase, person(NAME))
    await club.leave(NAME)
    with pytest.raises(Refusal, match="still in play"):
        await club.do(erase.erase, person(NAME))
    await club.move(table, bob=20)
    await club.do(erase.erase, person(NAME))
    await club.wait(4)
    assert PLACEHOLDER in await club.statuses(table)


async def test_erasing_removes_the_person_and_keeps_others_whole(club):
    table = await play_everything(club, NAME)
    member = await club.member(NAME)
    await club.sql(f"INSERT INTO reads VALUES (1, 'member:{member.id}', 'game', '{{}}')")
    await club.sql(f"INSERT INTO lessons VALUES ({member.person_id}, 'first', TRUE, 1)")
    bobs = await exported(club, "bob")
    await club.do(erase.erase, person(NAME, None))
    assert await exported(club, "bob") == bobs
    assert {"reads", "lessons"}.isdisjoint(await exported(club, NAME))
    await club.do(moderation.grant, person("bob", is_moderator=True), Target(NAME, NAME), "1", "x")
    assert NAME not in repr(await everything(club))
    assert PLACEHOLDER in repr(await club.read(receipts.of_table, table))
    for export in (exports.hands, exports.balances):
        assert f"erased:{member.id}" in await club.read(lambda tx, e=export: repr([*e(tx, None)]))
    with pytest.raises(Refusal, match="nothing to erase"):
        await club.do(erase.erase, person(NAME))


async def test_erasing_forgets_the_dm_channel_which_would_identify_them(club):
    await club.do(members.remember_dm_channel, (await club.member(NAME)).person_id, 987_654)
    await club.do(erase.erase, person(NAME))
    assert await club.sql("SELECT dm_channel_id FROM people") == [(None,)]


async def test_erasing_is_no_fresh_start(club):
    await play_everything(club, NAME)
    member, results = await club.member(NAME), await club.sql("SELECT * FROM placings")
    await club.set_balance(NAME, 500)
    for _ in range(2):
        await club.do(erase.erase, person(NAME))
        assert (await club.member(NAME), await club.balance(NAME)) == (member, 500)
    assert await club.sql("SELECT * FROM placings") == results != []
    with pytest.raises(Refusal, match="barred"):
        await club.lobby(NAME)
    await club.do(moderation.unbar, person("bob", is_moderator=True), Target(NAME, NAME), "Sorry")
    assert (await club.do(wallets.claim_daily, person(NAME))).just_added == 0


async def test_a_removed_server_goes_on_time_and_leaves_the_rest_as_it_was(club):
    await play_everything(club, "ann")
    await club.member("terminal", 0)
    await club.wait(DAY)
    await club.do_chores()
    before = await everything(club)
    await play_everything(club, NAME, 2)
    await club.do(retention.reconcile, [GUILD], 30)
    await club.wait(30 * DAY - 1)
    await club.do(retention.reconcile, [GUILD], 30)
    await club.do(retention.delete_if_due, 2)
    assert NAME in repr(await everything(club))
    await club.wait(1)
    while await club.read(chores.due):
        await club.do_chores()
    after = await everything(club)
    assert {name: len(rows) for name, rows in after.items() if name != "bulletins"} == {
        name: len(rows) for name, rows in before.items() if name != "bulletins"
    }
    assert NAME not in repr(after)


async def test_a_new_invitation_or_any_use_calls_the_deletion_off(club):
    for guild in (1, 2):
        await club.member("ann", guild)
    await club.do(retention.reconcile, [], 1)
    await club.do(retention.present, [1])
    await club.wait(DAY)
    await club.member("ann", 2)
    await club.do_chores()
    assert await club.sql("SELECT id FROM guilds") == [(1,), (2,)]
