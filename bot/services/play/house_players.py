"""Gives each bot what it may know, and keeps what the shark has learnt."""

import json
from collections.abc import Iterator
from itertools import cycle
from typing import Any

from sqlalchemy import select

from bot.services.core.transaction import Tx
from bot.services.core.wording import stored
from bot.services.play import hands
from bot.services.play.hands import Hand, HandStatus, Player
from bot.services.play.tables import Table
from bot.services.play.terms import Terms
from bot.storage.schema import reads
from engine import options
from engine.chance import Chance
from engine.circuit.stages import STAGES
from engine.game import AnyGame, Ask, Move, View
from engine.opponents import NASH, PARTNER, SHARK, choose, opponents_for, shark, usual_bot
from engine.opponents.scripted import BotFault
from engine.phrases import joined

REMARK_EVERY = 5


def to_fill(terms: Terms, people: int) -> list[Player]:
    """The bots that take the seats which that many people leave empty."""
    numbers, is_numbered = range(1, terms.seats_for(people) - people + 1), terms.seats_for(1) > 2
    return [
        Player(None, bot, nth if is_numbered else 0) for nth, bot in zip(numbers, cycle(terms.bots))
    ]


def move(tx: Tx, table: Table, hand: Hand, state: Any, seat: int, ask: Ask) -> Move:
    """A bot's move, or the usual bot's for a person whose default move is left to chance.

    A bot gets its own view, and a partner its partners' too. Sealed moves are in no view.
    """
    game, seats, player = table.terms.game, len(hand.players), hand.players[seat]
    house, usual = opponents_for(game), usual_bot(game)
    # A bot from a file is gone once its terminal has closed.
    bot = tx.guest_bots.get((player.bot, player.bot_number or 1)) or house.get(
        player.bot or usual, house[usual]
    )
    if table.terms.lesson and player.bot:
        bot = STAGES[table.terms.lesson].rivals.bot(game, player.bot)
    partners = [at for at, each in _rivals(hand, seat) if bot.name == each.bot == PARTNER]
    known = _load_reads(tx, table, hand) if bot.name == SHARK else {}
    try:
        return choose(
            bot,
            game,
            seats,
            tx.policies.get(game, seats, wanted_by=table.host_id) if usual == NASH else {},
            hand.view(game, state, seat),
            ask,
            Chance(hand.seed).fraction(f"move {hand.step} {seat}"),
            partners=tuple(game.view(state, at) for at in partners),
            reads={at: known.get(_subject(each), {}) for at, each in _rivals(hand, seat)},
            past=tuple(_past(tx, game, hand, player, bot.memory)) if bot.memory else (),
        )
    except BotFault as fault:
        raise fault.in_hand(hand.number) from None


def learn(tx: Tx, table: Table, hand: Hand, state: Any) -> None:
    """After a hand: a shark takes in what its seat was shown, and now and then says so."""
    seat = next((at for at, player in enumerate(hand.players) if player.bot == SHARK), None)
    if seat is None:
        return
    game, seats = table.terms.game, len(hand.players)
    about = (game, seats, tx.policies.get(game, seats, wanted_by=table.host_id))
    known = _load_reads(tx, table, hand)
    for at, player in _rivals(hand, seat):
        subject = _subject(player)
        read = known[subject] = shark.observe(
            *about, known.get(subject, {}), hand.view(game, state, seat), at
        )
        if sitter := table.sitter(player.member_id):
            noticed = hand.number % REMARK_EVERY == 0 and shark.noticed(*about, read)
            sitter.remark = stored(joined("", ["🦈 “", noticed, "”"])) if noticed else None
    where = {"guild_id": table.guild_id, "game": _game(table, hand)}
    for subject, read in sorted(known.items()):
        tx.put(reads, {"read": json.dumps(read)}, subject=subject, **where)


def _past(tx: Tx, game: AnyGame, hand: Hand, bot: Player, memory: int) -> Iterator[View]:
    for earlier in hands.numbered(tx, hand.table_id, hand.number - memory, hand.number):
        if earlier.status == HandStatus.SETTLED and bot in earlier.players:
            yield game.view(earlier.state(game), earlier.players.index(bot))


def _rivals(hand: Hand, seat: int) -> Iterator[tuple[int, Player]]:
    return ((at, player) for at, player in enumerate(hand.players) if at != seat)


def _subject(player: Player) -> str:
    return f"bot:{player.bot}" if player.bot else f"member:{player.member_id}"


def _game(table: Table, hand: Hand) -> str:
    game = table.terms.game
    return f"{game.key} {options.as_text(game)} seats={len(hand.players)}"


def _load_reads(tx: Tx, table: Table, hand: Hand) -> dict[str, shark.Read]:
    query = select(reads.c.subject, reads.c.read).filter_by(
        guild_id=table.guild_id, game=_game(table, hand)
    )
    subjects = {_subject(player) for player in hand.players}
    return {
        row.subject: json.loads(row.read)
        for row in tx.run(query.where(reads.c.subject.in_(subjects)))
    }
