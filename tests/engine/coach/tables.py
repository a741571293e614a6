"""Plays styles through the real rules, and works out what they expect by trying every case.

A style is a function from a view and an ask to weights for moves.
"""

from collections import defaultdict
from functools import cache
from itertools import product
from math import prod
from random import Random

from engine.chance import Chance
from engine.coach.decisions import side_of
from engine.game import Step
from engine.games import make_game
from engine.opponents import policy_of
from engine.solvers import solve

solved = cache(solve)


def table(terms, seats=2):
    game = make_game(*terms.split(":"))
    return game, seats, solved(game, seats)


def following(game, policy):
    def style(view, ask):
        if ask.standing or len(ask.moves) == 1:
            return {ask.default: 1}
        node = policy[view.line]
        mix = node.mix(view.hand, game.hand_values).tolist()
        return {move: share for move, share in zip(node.actions, mix, strict=True) if share > 1e-7}

    return style


def bot(name, game, seats, equilibrium):
    return following(game, policy_of(name, game, seats, equilibrium))


def always(*moves):
    """The first of `moves` that is legal."""
    return lambda view, ask: {next((move for move in moves if ask.allows(move)), ask.default): 1}


def either(cut, low, high):
    return lambda view, ask: (low if (view.hand or 0) < cut else high)(view, ask)


def by_strength(game):
    return lambda view, ask: {game.ladder[view.hand * len(game.ladder) // game.hand_values]: 1}


def play(game, state, me, styles, random):
    """`styles` is the player's, and then the rivals' in seat order."""
    by_seat, states, mine = [*styles[1 : me + 1], styles[0], *styles[me + 1 :]], [state], []
    while isinstance(step := game.next_step(states[-1]), Step):
        moves = {}
        for seat, ask in step.asks.items():
            weights = by_seat[seat](game.view(states[-1], seat), ask)
            (moves[seat],) = random.choices(list(weights), weights.values())
        mine += [moves[me]] if me in moves else []
        states.append(game.advance(states[-1], moves))
    return side_of(game, states, mine, me)


def sides(game, styles, hands, seed=0):
    random = Random(seed)
    deals = [game.deal(len(styles), Chance(random.randbytes(8))) for _ in range(hands)]
    return [play(game, deal, n % game.round_hands, styles, random) for n, deal in enumerate(deals)]


def deals(game, seats, me, hand=None, grid=20):
    """Every deal with its weight. Where hands are many, `grid` evenly spaced ones stand for all."""
    state, values = game.deal(seats, Chance(b"")), game.hand_values
    if game.key == "clairvoyant":
        chances = game.hand_chances(0)
        draws = product((0, 1), repeat=len(state.cards))
        return [(state._replace(cards=each), prod(chances[c] for c in each)) for each in draws]
    if values == 1:
        return [(state, 1)]
    some = range(values // grid // 2, values, values // grid) if values > 52 else range(values)
    held = [[hand] if seat == me and hand is not None else some for seat in range(seats)]
    found = []
    for hands in product(*held):
        if game.key == "duel":
            draws = sum(hands) or seats  # Exact at two seats.
            found += [(state._replace(hands=hands, luck=n), 1 / draws) for n in range(draws)]
        else:
            found.append((state._replace(hands=hands), 1))
    total = sum(weight for _, weight in found)
    return [(each, weight / total) for each, weight in found]


def _onward(game, state, weight, styles, own):
    """Each state after this step, where `own` holds any move that is already chosen."""
    asks = game.next_step(state).asks
    rest = [seat for seat in asks if seat not in own]
    mixes = [styles[seat](game.view(state, seat), asks[seat]).items() for seat in rest]
    for chosen in product(*mixes):
        moves = own | {seat: move for seat, (move, _) in zip(rest, chosen, strict=True)}
        yield game.advance(state, moves), weight * prod(share for _, share in chosen)


def average(game, worlds, me, styles):
    """The chips that seat `me` expects, with `styles` by seat."""
    total = 0
    for state, weight in worlds:
        if isinstance(step := game.next_step(state), Step):
            total += average(game, _onward(game, state, weight, styles, {}), me, styles)
        else:
            total += weight * step.payoffs[me]
    return total


def best_play(game, worlds, me, styles, worths, tried=None):
    """The most chips that seat `me` can expect. Fills `worths` with each move's, by view."""
    total, by_view, waiting = 0, defaultdict(list), []
    for state, weight in worlds:
        step = game.next_step(state)
        if not isinstance(step, Step):
            total += weight * step.payoffs[me]
        elif me in step.asks:
            by_view[game.view(state, me)].append((state, weight))
        else:
            waiting += _onward(game, state, weight, styles, {})
    for view, alike in by_view.items():
        moves = tried or game.next_step(alike[0][0]).asks[me].moves
        if game.key == "clock":
            moves = [moves[0], moves[-1]] if view.stage else [moves[-1]]
        chips = {}
        for move in moves:
            after = [each for world in alike for each in _onward(game, *world, styles, {me: move})]
            chips[move] = best_play(game, after, me, styles, worths, tried)
        reach = sum(weight for _, weight in alike)
        worths[view] = {move: each / reach for move, each in chips.items()}
        total += max(chips.values())
    return total + (best_play(game, waiting, me, styles, worths, tried) if waiting else 0)
