"""Watches every payload for what should still be secret."""

import json
import re
import time

from engine.chance import Chance
from engine.games import Blinds, Cave, Clairvoyant, SplitOrSteal
from tests.wire.faults.reading import offered, table_of
from tests.wire.stand_in import TOKEN, TOKEN_MARK, text

_KEY = re.compile(r"[0-9a-f]{64}")
_BYTES = re.compile(r"""\bb'(?:[^'\\\n]|\\.)+'|\bb"(?:[^"\\\n]|\\.)+\"""")
_REVEAL = re.compile(r"Hand (\d+)(?: revealed|: a shoot-out)")
_WARM_UP = "Warm-up: not scored"  # The heading of a first hand's reveal, at a night.
_PRIVATE = re.compile(r"Your hand:|✅ You |Your secret pick")
# The ways in which the games word a hand, and a sealed move.
_HAND = re.compile(r"\b0\.\d{4}\b|\b\d bullets?\b|\b(?:winner|loser|(?:winning|losing) card)\b")
_MOVE = re.compile(r"\b(?:bet|picked|bid) \d|chose to |promised to |\d+ \d+ \d")
_ANOTHERS_MOVE = re.compile(r"^(?!✅ You).*(?:chose to |promised to |sent `)", re.MULTILINE)
_LIVE_HAND = re.compile(r"Hand (\d+) of ")
_PATH = re.compile(r".*💎\d.*")
_PROMISES = re.compile(r"Promised to \*\*|No promise:")
_PLAYED_OPENLY = (Blinds.title, Clairvoyant.title)


class Secrecy:
    def __init__(self, discord):
        self.revealed_at = {}  # By table and hand: when it was first shown to anyone.
        self._opened_at = {}  # By table, hand and how many cards, or 1 for its promises.
        self._seen_at = {}  # By anything that looks like a secret or a seed.
        self._slips, self._discord = [], discord
        discord.onlookers.append(self._see)

    def _see(self, message, _token):
        now, table, words = time.time(), table_of(message), text(message)
        ids = json.dumps(message["components"])
        for key in _KEY.findall(words + ids):
            self._seen_at.setdefault(key, now)
        for hand in _REVEAL.findall(words.replace(_WARM_UP, "Hand 1 revealed")):
            self.revealed_at.setdefault((table, int(hand)), now)
        if self._discord.is_public(message) and (slip := _slip(message)):
            self._slips.append(f"table {table} showed {slip!r} in public")
        live = _live(message)
        if table and (hand := _LIVE_HAND.search(live)):
            if found := _ANOTHERS_MOVE.search(live):
                self._slips.append(f"table {table} showed another's move: {found[0]!r}")
            if path := _PATH.search(live):
                self._opened_at.setdefault((table, int(hand[1]), len(path[0].split(" › "))), now)
            elif _PROMISES.search(live):
                self._opened_at.setdefault((table, int(hand[1]), 1), now)

    async def early_steps(self, database):
        """A card, or the promises, may show only once every move before them has been sent."""
        games, wrong = set(), []
        for (table, number, shown), shown_at in self._opened_at.items():
            ((hand, game, seed, steps),) = await database.rows(
                "SELECT hands.id, game, seed, step FROM hands JOIN tables ON tables.id = table_id "
                f"WHERE table_id = {table} AND number = {number}"
            )
            games.add(game)
            step = shown
            if game == Cave.key:  # Some cards are turned at the deal, and then one a step.
                step -= Cave().deal(Cave.default_seats, Chance(bytes(seed))).deck.turned
            ((sent_at,),) = await database.rows(
                f"SELECT max(sent_at) FROM moves WHERE hand_id = {hand} AND step < {step}"
            )
            if step > steps or shown_at < (sent_at or 0):
                wrong.append(f"table {table}, hand {number} showed step {step} too soon")
        unseen = {Cave.key, SplitOrSteal.key} - games
        return wrong + [f"no step of {game} could be read" for game in unseen]

    def leaks(self, hands):
        """`hands`: the table, number, end, seed and table's secret of each."""
        yield from self._slips
        for table, number, ended_at, seed, secret in hands:
            for what, shown_at in [
                ("the reveal", self.revealed_at.get((table, number))),
                ("the seed", self._seen_at.get(seed.hex())),
                ("the secret", self._seen_at.get(secret.hex())),
            ]:
                if shown_at and (ended_at is None or shown_at < ended_at):
                    yield f"table {table} showed {what} before hand {number} ended"


def _slip(message):
    """Outside a reveal, a table in play has no cause to name any hand or sealed move."""
    if len({button["style"] for button in offered(message, "move")}) > 1:
        return "a chosen move"
    found = _PRIVATE.search(text(message))
    # A lobby explains the game, and so does a scoreboard.
    if not found and table_of(message) and not offered(message, "start"):
        live = _live(message)
        is_sealed = not any(title in text(message) for title in _PLAYED_OPENLY)
        found = _HAND.search(live) or (is_sealed and _MOVE.search(live))
    return found and found[0]


def _live(message):
    """Its words, without those on finished hands."""
    lines = [message["content"]]
    for embed in message["embeds"]:
        lines += [embed.get("description", ""), embed.get("footer", {}).get("text", "")]
        heading = ""
        for field in embed.get("fields", ()):
            heading = field["name"].strip("\u200b") or heading
            is_past = _REVEAL.match(heading) or heading in ("Awards", _WARM_UP)
            lines += [] if is_past else [field["name"], field["value"]]
    return "\n".join(lines)


def in_log(log, keys):
    """`keys`: every table's secret and hand's seed."""
    written = {*_KEY.findall(log), *_BYTES.findall(log)}
    yield from ("a secret or a seed" for key in keys if written & {key.hex(), repr(key)})
    for what, mark in [
        ("the bot's token", TOKEN),
        ("an interaction's token", TOKEN_MARK),
        ("a private screen", "Your hand:"),
    ]:
        yield from [what] * log.count(mark)
