from contextlib import suppress
from hashlib import sha256

import pytest

from bot.services.core.transaction import Refusal
from bot.services.play import deadlines, dealer, lobbies, moves, seating
from bot.services.play.moves import TurnId
from bot.services.play.terms import read_terms
from bot.services.records import receipts
from bot.services.schedule import outages
from engine.chance import Chance, hand_seed
from engine.reading import BadInput
from tests.club import NOON, person


def bots(hand):
    return [player.bot for player in hand.players]


@pytest.mark.parametrize(
    ("people", "seats", "expected"), [(1, None, (4, 3)), (6, None, (6, 0)), (2, 7, (7, 5))]
)
async def test_bots_fill_to_the_default_or_to_the_seats_asked_for(club, people, seats, expected):
    table = await club.table(*"abcdef"[:people], seats=seats)
    seated = bots((await club.view(table)).hand)
    assert (len(seated), seated.count("nash")) == expected


async def test_a_hand_and_a_sealed_move_are_only_in_their_owners_view(club):
    table = await club.table("ann", "bob", "cy", seats=3)
    await club.move(table, ann=37, bob=41)
    public = (await club.view(table)).hand
    assert (public.view.hands, public.view.actions) == ((None,) * 3, ())
    assert (public.move, public.ask) == (None, None)
    for name, move in {"ann": 37, "bob": 41, "cy": None}.items():
        mine = (await club.seat(table, name)).hand
        shown = zip(mine.players, mine.view.hands, strict=True)
        assert [player.name for player, hand in shown if hand is not None] == [name]
        assert (mine.move, mine.view.actions) == (move, ())


async def test_a_move_can_be_changed_until_the_step_closes(club):
    table = await club.table("ann", "bob", seats=2)
    await club.move(table, ann=100)
    with pytest.raises(BadInput):
        await club.move(table, ann="abc")
    assert (await club.seat(table, "ann")).hand.move == 100
    await club.move(table, ann=20, bob=30)
    assert (await club.view(table)).last.result.payoffs == (-20, 20)


async def test_an_old_button_or_a_strangers_changes_nothing(club):
    table = await club.table("ann", "bob", seats=2)
    await club.move(table, ann=20, bob=30)
    await club.wait(4)
    with pytest.raises(Refusal, match="That hand is over"):
        await club.do(moves.move, person("ann"), TurnId(table, 1, 0), "100")
    with pytest.raises(Refusal, match="not in this hand"):
        await club.do(moves.move, person("eve"), TurnId(table, 2, 0), "100")
    with pytest.raises(Refusal, match="That table is gone"):
        await club.join("eve", table, guild=2)
    assert (await club.view(table)).hand.moved == frozenset()


async def test_a_reveal_comes_with_the_next_deal_and_time_to_read_it(club):
    table = await club.table("ann", "bob", seats=2, timer=20)
    await club.move(table, ann=20, bob=30)
    view = await club.view(table)
    assert (view.last.number, view.hand.number, view.step_seconds) == (1, 2, 24)


async def test_a_move_typed_as_a_hand_ends_does_not_land_on_the_next(club):
    async def types(name, after):
        late = person(name, sent_at=club.runner.clock() + after)
        with suppress(Refusal):
            await club.do(moves.move_by_command, late, "bet", "40")
        return (await club.seat(table, name)).hand.move

    table = await club.table("ann", "bob", "cy", seats=3)
    await club.move(table, ann=20, cy=20)
    await club.wait(45)
    assert [await types("ann", 0.5), await types("ann", 2)] == [None, 40]
    assert [await types("bob", 6), await types("bob", 9)] == [None, 40]


@pytest.mark.parametrize(("game", "bots"), [("blinds", "rock"), ("cave", None)])
async def test_no_reveal_is_replaced_at_once_by_a_hand_that_asks_nobody(club, game, bots):
    table, seen, held = await club.table("ann", game=game, hands=60, bots=bots), set(), 0
    while (view := await club.view(table)).phase != "closed":
        seen |= {view.last.number} if view.last else set()
        hand = (await club.seat(table, "ann")).hand
        if hand and hand.ask:
            await club.move(table, ann=hand.ask.default)
        else:
            held += hand is None or hand.follows_a_reveal
            await club.wait(5)
    assert held and seen == set(range(1, 60))


async def test_a_deal_waits_for_someone_who_has_just_run_short(club):
    table = await club.table("ann", "bob", seats=2)
    await club.set_balance("ann", 0)
    while (await club.view(table)).phase == "hand":
        await club.move(table, ann=10, bob=100)
    assert (await club.statuses(table))["ann"] == "short"
    await club.do(seating.rebuy_and_return, person("ann"), table)
    await club.wait(dealer.REBUY_SECONDS)
    assert (await club.seat(table, "ann")).hand


async def test_two_misses_sit_a_player_out_and_pass_the_host(club):
    table = await club.table("ann", "bob", seats=2)
    for _ in range(2):
        assert await club.host(table) == "ann"
        await club.move(table, bob=11)
        await club.wait(44)
        assert (await club.view(table)).phase == "hand"
        await club.wait(1)
        assert (await club.view(table)).last.view.actions == ((0, 10), (1, 11))
        await club.wait(4)
    assert (await club.host(table), (await club.statuses(table))["ann"]) == ("bob", "away")
    assert bots((await club.view(table)).hand) == [None, "nash"]
    await club.join("ann", table)
    await club.move(table, bob=11)
    await club.wait(4)
    assert bots((await club.view(table)).hand) == [None, None]


async def test_a_move_forgives_a_miss(club):
    table = await club.table("ann")
    for seconds in (45, 4):
        await club.wait(seconds)
    await club.move(table, ann=10)
    for seconds in (4, 45):
        await club.wait(seconds)
    assert await club.statuses(table) == {"ann": "seated"}


async def test_bots_do_not_play_on_alone(club):
    table = await club.table("ann", game="smallest-number")
    for seconds in (45, 4, 45, 599):
        await club.wait(seconds)
    view = await club.view(table)
    assert (view.phase, view.hand_number, view.last.timed_out) == ("idle", 2, {0})
    await club.wait(1)
    assert (await club.view(table)).ending == "expired"


@pytest.mark.parametrize("way_out", ["leave", "end"])
async def test_walking_out_on_a_bad_hand_plays_it_out(club, way_out):
    table = await club.table("ann")
    await club.do(getattr(seating, way_out), person("ann"), table)
    await club.wait(10 if way_out == "end" else 0)
    view = await club.view(table)
    assert (view.phase, view.last.view.actions[0]) == ("closed", (0, 10))
    assert await club.balance("ann") == 1000 + view.last.result.payoffs[0] != 1000


async def test_a_leavers_bet_stands_and_the_host_passes(club):
    table = await club.table("ann", "bob", seats=2)
    await club.move(table, ann=60)
    await club.leave("ann")
    with pytest.raises(Refusal, match="Your moves stand"):
        await club.move(table, ann=10)
    await club.move(table, bob=30)
    assert (await club.balance("ann"), await club.host(table)) == (1030, "bob")


@pytest.mark.parametrize("order", ["kick", "end"])
@pytest.mark.parametrize(("timer", "left"), [(120, 10), (86_400, 86_400)])
async def test_a_host_cannot_win_by_forcing_a_default(club, order, timer, left):
    table = await club.table("ann", "bob", seats=2, timer=timer)
    await club.move(table, ann=11)
    whom = ["bob"] if order == "kick" else []
    await club.do(getattr(seating, order), person("ann"), table, *whom)
    assert (await club.view(table)).due_at == NOON + left
    await club.move(table, bob=12)
    assert (await club.balance("bob"), (await club.statuses(table))["bob"]) == (1011, "left")
    with pytest.raises(Refusal, match=r"removed|closed"):
        await club.join("bob", table)


async def test_only_the_host_or_a_moderator_is_in_charge_and_only_a_moderator_refunds(club):
    table = await club.table("ann", "bob")
    for caller, service, arguments in [
        (person("bob"), seating.kick, [table, "ann"]),
        (person("bob"), seating.end, [table]),
        (person("ann"), seating.end, [table, True]),
        (person("bob", 2, is_moderator=True), seating.end, [table, True]),
        (person("mod", 2, is_moderator=True), seating.kick, [table, "ann"]),
    ]:
        with pytest.raises(Refusal):
            await club.do(service, caller, *arguments)
    await club.do(seating.end, person("mod", is_moderator=True), table, True)
    assert ((await club.view(table)).ending, await club.balance("ann")) == ("refunded", 1000)


async def test_a_late_joiner_takes_a_bots_seat_at_the_next_hand(club):
    table = await club.table("ann", seats=3)
    await club.join("bob", table)
    assert (await club.seat(table, "bob")).hand is None
    await club.move(table, ann=10)
    await club.wait(4)
    assert bots((await club.view(table)).hand) == [None, None, "nash"]


async def test_joining_elsewhere_leaves_the_first_table(club):
    lobby, live = await club.lobby("ann"), await club.table("bob", "cy", seats=2)
    third = await club.lobby("dee", "ann", guild=2)
    with pytest.raises(seating.WouldLeave, match="up to 100 chips at stake"):
        await club.join("bob", third, guild=2)
    assert (await club.statuses(live))["bob"] == "seated"
    await club.do(seating.join, person("bob", 2, leaves=live), third, 1)
    assert (await club.view(lobby)).ending == "deserted"
    await club.move(live, cy=11)
    assert await club.balance("bob") == 990
    assert set((await club.statuses(third)).values()) == {"seated"}


async def test_a_refused_join_keeps_the_old_seat(club):
    mine, dear = await club.lobby("ann"), await club.lobby("bob", options="stack=1000")
    await club.set_balance("ann", 500)
    with pytest.raises(Refusal):
        await club.join("ann", dear)
    assert await club.statuses(mine) == {"ann": "seated"}


async def test_an_idle_lobby_expires_and_activity_keeps_it_open(club):
    table = await club.lobby("ann")
    club.runner.clock.now += 600
    await club.join("bob", table)
    await club.do(deadlines.enforce, table)  # The sweep had found it due before the join.
    await club.wait(599)
    assert (await club.view(table)).phase == "lobby"
    await club.wait(1)
    assert (await club.view(table)).ending == "expired"


async def test_a_silent_hosts_lobby_can_be_started_by_a_guest(club):
    table = await club.lobby("ann", "bob")
    with pytest.raises(Refusal, match="Only the host"):
        await club.do(lobbies.start, person("bob"), table)
    await club.wait(120)
    await club.do(lobbies.start, person("bob"), table)
    assert (await club.host(table), (await club.view(table)).phase) == ("bob", "hand")


@pytest.mark.parametrize("change", [{"options": "stack=500"}, {"timer": "10s"}])
async def test_changed_terms_need_each_players_fresh_yes(club, change):
    table = await club.lobby("ann", "bob", "cy")
    terms = read_terms("sealed-poker", **change)
    with pytest.raises(Refusal, match="Only the host"):
        await club.do(lobbies.change_terms, person("bob"), table, terms)
    await club.do(lobbies.change_terms, person("ann"), table, terms)
    with pytest.raises(Refusal, match="just changed"):
        await club.do(seating.join, person("bob"), table, 1)
    await club.join("cy", table)
    await club.do(lobbies.start, person("ann"), table)
    assert [each.name for each in (await club.view(table)).hand.players] == ["ann", "cy"]
    assert await club.balance("bob") == 1000


async def test_a_rematch_seats_only_those_who_ask(club):
    table = await club.table("ann", "bob", "cy", hands=1)
    await club.move(table, ann=10, bob=10, cy=10)
    rematch, is_new = await club.do(lobbies.rematch, person("bob", None), table)
    assert await club.do(lobbies.rematch, person("ann"), table) == (rematch, not is_new)
    assert await club.statuses(rematch) == {"bob": "seated", "ann": "seated"}


@pytest.mark.parametrize(
    ("timer", "used", "left"), [(45, 44, 45), (3600, 600, 3000), (3600, 3599, 60)]
)
async def test_nobody_forfeits_for_downtime(club, timer, used, left):
    table = await club.table("ann", timer=timer)
    club.runner.clock.now += used
    await club.sql(f"INSERT INTO notes VALUES ('heartbeat', '{NOON + used}')")
    club.runner.clock.now += 100_000
    await club.do(outages.heartbeat, just_started=False)
    await club.wait(0)
    view = await club.view(table)
    assert (view.phase, view.due_at - club.runner.clock()) == ("hand", left)


async def test_the_published_secret_matches_the_commitment_and_the_deal(club):
    table = await club.lobby("ann", "bob", seats=2, hands=1)
    lobby = await club.view(table)
    await club.do(lobbies.start, person("ann"), table)
    with pytest.raises(Refusal, match="still open"):
        await club.read(receipts.of_table, table)
    await club.move(table, ann=10, bob=10)
    closed = await club.view(table)
    secret = bytes.fromhex((await club.read(receipts.of_table, table))["secret"])
    assert sha256(secret).hexdigest() == lobby.commitment
    ((values,),) = await club.sql("SELECT public_values FROM tables")
    assert len(values.split()) == 3
    dealt = closed.terms.game.deal(2, Chance(hand_seed(secret, values.split(), 1)))
    assert dealt.hands == closed.last.view.hands


async def test_a_host_who_ends_the_table_finishes_the_round_like_anyone(club):
    table = await club.table("ann", "bob", game="blinds")
    await club.do(seating.end, person("ann"), table)
    await club.move(table, ann="triple", bob="fold")
    await club.wait(4)
    await club.move(table, bob="fold")
    assert ((await club.view(table)).ending, await club.balance("ann")) == ("ended", 1015)


async def test_a_slow_lobby_waits_as_long_as_its_timer(club):
    table = await club.lobby("ann", timer=86_400)
    await club.wait(86_399)
    assert (await club.view(table)).phase == "lobby"
    await club.wait(1)
    assert (await club.view(table)).ending == "expired"
