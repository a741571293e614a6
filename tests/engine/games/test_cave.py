from functools import cache
from itertools import product

import numpy as np
import pytest

from engine.chance import Chance, Deck
from engine.coach.decisions import Judge, side_of
from engine.drama import Feat
from engine.families.cave import pages
from engine.families.cave.styles import RECKLESS, STYLES, TIMID
from engine.family import MoveValues, family_of
from engine.game import Step
from engine.games import make_game
from engine.games.cave import Expedition
from engine.games.cave_trail import CARDS, Point
from engine.opponents import choose, opponents_for, policy_of, shark
from engine.policy import Node, bytes_in
from engine.simulation import Simulation
from engine.solvers import measure, solve
from engine.solvers.cave.layers import cavern_of, is_asked, reach
from engine.solvers.cave.policies import Chances

CAVE = make_game("cave")
NAMES = ["Ann", "Bob", "Cy", "Di"]
solved = cache(lambda seats: solve(CAVE, seats))


def played(cards, *leavers, seats=4):
    """Each state of a hand that starts with a treasure. `leavers` go home in each step."""
    states = [Expedition(Deck("card", cards, 1), seats)]
    for leaving in leavers:
        asked = CAVE.next_step(states[-1]).asks
        moves = {seat: "home" if seat in leaving else "deeper" for seat in asked}
        states.append(CAVE.advance(states[-1], moves))
    return states


def ending(*hand, **table):
    state = played(*hand, **table)[-1]
    return CAVE.view(state, None), CAVE.next_step(state)


def test_the_example():
    view, result = ending((11, "snake", "snake"), [], [0])
    assert (result.payoffs, result.winners) == ((15, -5, -5, -5), (0,))
    assert CAVE.verdict(view, result, NAMES) == (
        "💎11 › 🐍 › 🐍\nA second snake! Ann brought home the most: 5 gems."
    )
    assert [CAVE.seat_text(view, seat) for seat in (0, 1)] == [
        "banked 5 gems",
        "lost 2 gems",
    ]


def test_those_who_leave_together_share_the_floor_and_the_rest_of_it_stays():
    state = played((11, "fire", 17), [0, 1], [])[-1]
    assert CAVE.next_step(state).out == {0, 1}
    assert CAVE.view(state, 0).line == "2 10 2 0 1 1 1"
    assert CAVE.situation(CAVE.view(state, 0), NAMES) == [
        "💎11 › 🔥 › 💎17",
        "💰 **10** in each hand · **2** on the floor",
        "🔦 Inside: Cy and Di.",
        "🏠 Home: Ann **3**, Bob **3**.",
        "⚠️ **13%** risk of disaster: another 🔥.",
    ]


@pytest.mark.parametrize(("seats", "worst"), [(2, -93), (12, -99)])
def test_the_last_treasure_ends_the_hand_and_the_stake_covers_any_table(seats, worst):
    _, result = ending((17, 17, 17, 11, 11, 11, 5, 5, 5), *[[]] * 8, seats=seats)
    assert result.payoffs == (0,) * seats and not result.winners
    _, result = ending((5, 17, 17, 17, 11, 11, 11, 5, 5), range(1, seats), *[[]] * 7, seats=seats)
    assert -CAVE.most_at_stake() == -99 <= min(result.payoffs) == worst


def test_nobody_is_asked_before_the_first_treasure():
    dealt = [CAVE.deal(3, Chance(bytes([seed]))) for seed in range(60)]
    for state in dealt:
        *before, last = state.deck.shown
        assert len(set(before)) == len(before) and not {5, 11, 17} & set(before)
        assert isinstance(CAVE.next_step(state), Step) == (last not in before)
    assert any(state.trail.is_disaster for state in dealt)


@pytest.mark.parametrize(
    ("hand", "story"),
    [
        ([(17, 17, "fire", "fire"), [], [], [2]], (Feat.ESCAPE, 2)),
        ([(5, 17, 17), [0, 1, 2], [], [3]], (Feat.HAUL, 3)),
        ([(17, 17, "fire", "fire"), [], [], []], (Feat.DISASTER, None)),
        ([(5, "fire", "fire"), [], [0]], None),
    ],
)
def test_stories(hand, story):
    told = CAVE.story(*ending(*hand))
    assert (told and told[:2]) == story


@pytest.mark.parametrize(
    ("seats", "points", "gems"),
    [
        (2, 2_238, 9.05934),
        (3, 9_607, 6.66779),
        (4, 17_428, 5.04165),
        (6, 57_348, 3.60440),
        pytest.param(8, 80_473, 2.71972, marks=pytest.mark.slow),
        pytest.param(12, 198_998, 1.95740, marks=pytest.mark.slow),
    ],
)
def test_the_equilibrium(seats, points, gems):
    policy = solved(seats)
    assert (len(policy), policy.gems) == (points, pytest.approx(gems, abs=1e-5))
    assert abs(measure(CAVE, seats, policy).exploitability) < 1e-6
    assert 8 * points < bytes_in(policy) < 100 * points


def test_the_policy_is_a_mapping_of_points():
    policy = solved(4)
    assert policy["4 6 4 0 1 1 1"].rows[0] == pytest.approx([0.601571, 0.398429], abs=1e-6)
    assert all(line not in policy for line in ("", "home", "4 7 4 0 1 1 1", "99 0 0 0 0 0 0"))


@pytest.mark.parametrize(
    ("seats", "style", "gain"), [(4, 0, 34.9543), (2, 0, 9.7799), (4, 2, 14.8752), (2, 2, 2.6374)]
)
def test_what_a_plain_style_gives_away(seats, style, gain):
    cavern = cavern_of(seats)
    policy = Chances(cavern, STYLES[style].chances(cavern))
    assert measure(CAVE, seats, policy).exploitability == pytest.approx(gain, abs=1e-4)


def best_by_the_rules(policy, seats):
    """The first seat's best payoff, by playing every card and move through the game itself."""
    known = {}

    def after(state, moves):
        if "deeper" not in moves.values():
            return value(CAVE.advance(state, moves))
        return turning(
            state.deck.shown, lambda deck: CAVE.advance(state._replace(deck=deck), moves)
        )

    def turning(shown, then):
        left = {card: CARDS.count(card) - shown.count(card) for card in dict.fromkeys(CARDS)}
        decks = {Deck("card", (*shown, card), len(shown)): n for card, n in left.items() if n}
        return sum(n * value(then(deck)) for deck, n in decks.items()) / sum(left.values())

    def value(state):
        trail = state.trail
        if not (trail.points or trail.is_over):
            return turning(state.deck.shown, lambda deck: Expedition(deck.turn(), seats))
        if not isinstance(step := CAVE.next_step(state), Step):
            return step.payoffs[0]
        settled = sum(gems * (seats * (seat == 0) - 1) for seat, _, gems in trail.exits)
        line, rivals = CAVE.view(state, 0).line, [seat for seat in step.asks if seat]
        if (key := (line, 0 in step.asks)) not in known:
            mix = dict(zip(policy[line].actions, policy[line].rows[0], strict=True))
            known[key] = -settled + max(
                sum(
                    np.prod([mix[move] for move in moves])
                    * after(state, own | dict(zip(rivals, moves, strict=True)))
                    for moves in product(mix, repeat=len(rivals))
                )
                for own in ([{0: move} for move in mix] if 0 in step.asks else [{}])
            )
        return settled + known[key]

    return value(Expedition(Deck("card", ()), seats)), {line for line, _ in known}


@pytest.mark.parametrize("seats", [2, pytest.param(3, marks=pytest.mark.slow)])
def test_the_best_response_and_the_points_agree_with_the_rules(seats):
    chances = np.random.default_rng(0).random(len(solved(seats))) / 2
    policy = {
        line: Node(("deeper", "home"), np.array([[1 - home, home]]))
        for line, home in zip(solved(seats), chances, strict=True)
    }
    best, lines = best_by_the_rules(policy, seats)
    assert measure(CAVE, seats, policy).exploitability == pytest.approx(best)
    assert lines == set(policy)


def test_a_hand_at_four_seats_has_a_few_choices():
    cavern = cavern_of(4)
    steps = reach(cavern, solved(4).home)[is_asked(cavern.forks)].sum()
    assert steps == pytest.approx(3.6, abs=0.05)


def read_of(bot, hands, seats=3):
    table, read = (CAVE, seats, solved(seats)), {}
    for number in range(hands):
        chance = Chance(number.to_bytes(2))
        state = CAVE.deal(seats, chance)
        while isinstance(step := CAVE.next_step(state), Step):
            moves = {}
            for seat, ask in step.asks.items():
                fraction = chance.fraction(f"{len(state.leavers)} {seat}")
                name = "nash" if seat else bot
                moves[seat] = choose(name, *table, CAVE.view(state, seat), ask, fraction)
            state = CAVE.advance(state, moves)
        read = shark.observe(*table, read, CAVE.view(state, 1), 0)
    return read


@pytest.mark.parametrize(
    ("bot", "habit"),
    [
        ("timid", TIMID.habit),
        ("reckless", RECKLESS.habit),
        ("random", "You go home too soon, and leave the gems to those who stay."),
        ("nash", None),
    ],
)
def test_the_shark_names_a_habit(bot, habit):
    assert shark.noticed(CAVE, 3, solved(3), read_of(bot, 60)) == habit


def test_a_move_made_by_default_is_no_habit():
    view, _ = ending((5,), range(4))
    lapsed = view._replace(lapses=frozenset({(0, 1)}))
    counts = [shark.observe(CAVE, 4, solved(4), {}, lapsed, seat)["choices"] for seat in (0, 1)]
    assert counts == [1, 0]


@pytest.mark.parametrize("bot", ["timid", "reckless"])
def test_the_shark_takes_most_of_what_a_character_gives_away(bot):
    bots = [opponents_for(CAVE)[name] for name in ("shark", bot, bot, bot)]
    simulation = Simulation(CAVE, bots, solved(4), b"cave")
    simulation.play(1_000)
    best = measure(CAVE, 4, policy_of(bot, CAVE, 4, {})).exploitability
    assert simulation.estimates()[0].mean > 0.7 * best


def test_the_review_tells_a_mistake_from_a_close_call():
    def review(*hand):
        states = played(*hand)
        moves = [move for seat, move in states[-1].actions if seat == 0]
        side = side_of(CAVE, states, moves, 0)
        decisions = Judge(CAVE, 4, solved(4)).decisions(side)
        made = [(d.view, d.made, MoveValues(d.moves, d.mix, d.worth)) for d in decisions]
        return "\n".join(family_of(CAVE).pages.review(made, side.end))

    assert (
        "**Card 3: you went home**, with 6 gems in hand, 4 on the floor and 1 danger seen. "
        "✅ It is close: perfect play goes home 40% of the time."
    ) in review((11, "fire", 17), [], [], range(4))
    assert "the other move averages **" in review((5,), range(4))


def test_the_rule_of_thumb_for_one_alone_is_the_best_play_nearly_always():
    policy, (_, alone) = solved(4), pages.thumbs(4, solved(4))
    points = [point for point in map(Point.of, policy) if point.inside == 1]
    agreed = [
        (point.carried + point.floor >= (alone[point.dangers].gems or 100))
        == policy.home[policy.row(point)]
        for point in points
    ]
    assert np.mean(agreed) > 0.85
