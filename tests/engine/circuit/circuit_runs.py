"""Plays a stage through the rules, with a script in the person's seat."""

from functools import cache
from random import Random

from engine.chance import Chance
from engine.circuit.rivals import moves_in
from engine.coach.decisions import side_of
from engine.game import Step
from engine.moves import Lists
from engine.opponents import SHARK, choose, shark
from engine.solvers import solve

solved = cache(solve)


def run(stage, player, seed):
    """`player` takes its view, its ask, the last hand's moves and a source of chance."""
    game, seats, luck = stage.game, stage.seats, Random(seed)
    bots = [stage.rivals.bot(game, name) for name in stage.bots]
    is_shark = stage.bots == (SHARK,)
    policy, read, sides = solved(game, seats) if is_shark else {}, {}, []
    for number in range(stage.hands):
        me, past = number % game.round_hands, [side.end for side in sides[-1:]]
        states, mine = [game.deal(seats, Chance(luck.randbytes(16)))], []
        while isinstance(step := game.next_step(states[-1]), Step):
            moves = {}
            for seat, ask in step.asks.items():
                view = game.view(states[-1], seat)
                if seat == me:
                    moves[me] = player(view, ask, moves_in(past[0]) if past else (), luck)
                    mine.append(moves[me])
                else:
                    about = (bots[seat - 1], game, seats, policy, view, ask, luck.random())
                    moves[seat] = choose(*about, reads={me: read}, past=past)
            states.append(game.advance(states[-1], moves))
        sides.append(side_of(game, states, mine, me))
        if is_shark:
            read = shark.observe(game, seats, policy, read, game.view(states[-1], 1), me)
    return sides


def at_random(view, ask, last, luck):
    """Pressing at random in a plan's editor comes to some plan or other."""
    moves = list(ask.quick.values())
    return luck.choice([*moves, luck.choice(ask.moves)] if isinstance(ask.moves, Lists) else moves)


def one_button(place):
    """The button in that place, or the last one if there are fewer."""
    return lambda view, ask, last, luck: list(ask.quick.values())[: place + 1][-1]
