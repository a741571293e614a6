"""House players: a view in, a move out."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType

from engine.family import Bot, Player, family_of
from engine.game import AnyGame, Ask, Move, View
from engine.games import GAMES
from engine.opponents import collusion, shark
from engine.phrases import phrase, sentences
from engine.policy import Policy
from engine.reading import LONGEST_WORD, BadInput, items, one_of, slug, without_labels

NASH = "nash"
SHARK = "shark"
TEXTBOOK = "textbook"
MANIAC = "maniac"
ROCK = "rock"
PARTNER = "partner"
RANDOM = "random"
_ABOUT = {
    NASH: phrase("plays the equilibrium"),
    SHARK: phrase("learns your habits, and punishes them"),
    TEXTBOOK: phrase("plays by the book, mistakes included"),
    MANIAC: phrase("always makes the most aggressive move"),
    ROCK: phrase("waits for a good hand, and never bluffs"),
    PARTNER: phrase("two or more of them collude"),
    RANDOM: phrase("moves at random"),
}
_NO_READS: Mapping[int, shark.Read] = MappingProxyType({})


def house_bot(
    name: str,
    policy: Callable[[int], Policy] | None = None,
    player: Callable[[int], Player] | None = None,
) -> Bot:
    """One of the bots that several families have, in one family's style."""
    return Bot(name, _ABOUT[name], policy, player)


@lru_cache(maxsize=256)
def opponents_for(game: AnyGame) -> Mapping[str, Bot]:
    """The bots that can play a game, by name."""
    family = family_of(game)
    solved = ([NASH, SHARK] if family.habits or family.learner else [NASH]) if family.solver else []
    bots = {bot.name: bot for bot in [*map(house_bot, solved), *family.bots]}
    bots.setdefault(RANDOM, house_bot(RANDOM, player=lambda seats: _any_legal_move))
    return bots


def usual_bot(game: AnyGame) -> str:
    """Fills empty seats, and makes any default move that the rules leave open."""
    return NASH if family_of(game).solver else RANDOM


class NoSuchBot(BadInput):
    """Its reason lists keys. A front end that shows bots by name can word it again."""

    def __init__(self, reason: str, game: AnyGame, typed: str, plays_others: bool) -> None:
        super().__init__(reason)
        self.game, self.typed, self.plays_others = game, typed, plays_others


def read_bot(game: AnyGame, text: str) -> Bot:
    """The bot that a person means by `text`."""
    text = _unlabelled(game, text)
    able, name = opponents_for(game), slug(text[:LONGEST_WORD])
    if name not in able and any(name in opponents_for(rules()) for rules in GAMES.values()):
        why = phrase("`{bot}` does not play {game}.", bot=name, game=game.key)
        if NASH not in able:
            why = phrase(
                "`{bot}` does not play {game}, which has no solver.", bot=name, game=game.key
            )
        choices = phrase("Choose from: {names}.", names=", ".join(able))
        raise NoSuchBot(sentences(why, choices), game, text, plays_others=True)
    try:
        return able[one_of(phrase("{game} bot", game=game.key), text, able)]
    except BadInput as unknown:
        raise NoSuchBot(unknown.reason, game, text, plays_others=False) from None


def read_bots(game: AnyGame, text: str) -> tuple[str, ...]:
    """The names of the bots in a list, which spaces or commas divide."""
    listed = items(phrase("bots"), _unlabelled(game, text))
    return tuple(read_bot(game, word).name for item in listed for word in item.split())


def _unlabelled(game: AnyGame, text: str) -> str:
    return without_labels(text, _ABOUT | {n: bot.about for n, bot in opponents_for(game).items()})


def choose(
    bot: Bot | str,
    game: AnyGame,
    seats: int,
    equilibrium: Policy,
    view: View,
    ask: Ask,
    fraction: float,
    partners: Sequence[View] = (),
    reads: Mapping[int, shark.Read] = _NO_READS,
    past: Sequence[View] = (),
) -> Move:
    """A bot's move. `partners` are the other partners' views, and `reads` are by rival's seat."""
    if (settled := settled_move(ask)) is not None:
        return settled
    bot = opponents_for(game)[bot] if isinstance(bot, str) else bot
    if bot.name == SHARK:
        return shark.move(game, seats, equilibrium, reads, view, ask, fraction)
    if bot.name == PARTNER and partners:
        return collusion.move(view, partners, ask)
    return player_of(bot, game, seats, equilibrium)(view, ask, fraction, past)


def settled_move(ask: Ask) -> Move | None:
    """The move, if no bot has anything to decide: its own standing order, or the only one."""
    if ask.standing and ask.default is not None:
        return ask.default
    return ask.moves[0] if len(ask.moves) == 1 else None


def player_of(bot: Bot, game: AnyGame, seats: int, equilibrium: Policy) -> Player:
    """Looks a bot up once for many hands. The player is not for settled moves."""
    if bot.player:
        return bot.player(seats)
    policy, values = _built(bot.policy, seats) if bot.policy else equilibrium, game.hand_values
    if len(policy) == 1:  # As in every sealed game, so there is no line to spell out.
        (node,) = policy.values()
        return lambda view, _ask, fraction, _past: node.draw(view.hand, values, fraction)
    return lambda view, _ask, fraction, _past: policy[view.line].draw(view.hand, values, fraction)


def policy_of(name: str, game: AnyGame, seats: int, equilibrium: Policy) -> Policy:
    """What a fixed bot plays. A partner with no team, and a shark with no read, play as `nash`."""
    bot = read_bot(game, name)
    if bot.player and not bot.policy:
        raise ValueError(f"{name} has no fixed policy.")
    return bot.policy(seats) if bot.policy else equilibrium


@lru_cache(maxsize=32)
def _built(policy: Callable[[int], Policy], seats: int) -> Policy:
    return policy(seats)


def _any_legal_move(view: View, ask: Ask, fraction: float, past: Sequence[View]) -> Move:
    return ask.space.sample(fraction)
