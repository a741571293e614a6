"""Names, amounts and terms, worded the same way on every screen."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from bot.screens.core.characters import character
from bot.services.core.transaction import moment
from bot.services.party.moments import Moment
from bot.services.people import names
from bot.services.play.hands import Player
from bot.services.play.terms import Terms
from engine.game import AnyGame
from engine.games import pots

LONGEST_NAME = 32
BOT_MARK = "🤖"
EQUILIBRIUM = "The equilibrium is a way to play that nobody can improve on while the rest use it."

_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def bare(name: str, longest: int = LONGEST_NAME) -> str:
    """A user's text on one line, without control characters or a claim to be a bot."""
    kept = (
        letter
        for letter in " ".join(name.replace(BOT_MARK, "").split())
        if unicodedata.category(letter) != "Cc"
        and unicodedata.bidirectional(letter) not in _DIRECTION_CONTROLS
    )
    text = "".join(kept) or "?"
    if len(text) > longest:
        text = names.split(text)[1] or text  # Of namesakes, the username is what tells them apart.
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


@lru_cache(maxsize=8_192)
def plain(name: str, longest: int = LONGEST_NAME) -> str:
    """A user's text, such that Markdown shows it as it is."""
    text = re.sub(r"([\\*_~|`\[\]()<>:#]|^[-+])", r"\\\1", bare(name, longest))
    text = re.sub(r"^(\d+)\.(?= |$)", r"\1\\.", text)  # So that it starts no numbered list.
    text = text.replace("@", "@\u200b")
    if any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in text):
        return f"\u2068{text}\u2069"  # Isolated, so that it cannot reorder the numbers beside it.
    return text


def player_name(player: Player, longest: int = LONGEST_NAME) -> str:
    if player.bot:
        name, face, *_ = character(player.bot, player.bot_number)
        return f"{BOT_MARK} {plain(name)} {face}".strip()
    return plain(player.name or "", longest)


def winners(names: Sequence[str], most: int = 3) -> str:
    """Those who share first place, however many they are."""
    shown = [plain(name) for name in names[:most]]
    return pots.listed(shown + [counted(len(names) - most, "other")] * (len(names) > most))


def name_room(players: int) -> int:
    """The longest name to show. It shrinks at a crowded table, so that all fit one message."""
    return LONGEST_NAME if players <= 10 else 14


def rank(place: int) -> str:
    return {1: "🥇", 2: "🥈", 3: "🥉"}.get(place, f"`{place:,}.`")


def ordinal(place: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if place % 100 in (11, 12, 13) else place % 10, "th")
    return f"{place:,}{ending}"


def day(which: date) -> str:
    return f"{which.day} {which:%B %Y}"


def points(score: float) -> str:
    return f"{score:,.2f}".rstrip("0").rstrip(".")


def opening(text: str) -> str:
    """With a capital, to start a sentence."""
    return text[:1].upper() + text[1:]


def stage(number: int, rounds: int) -> str:
    """A knockout's round."""
    late = {0: "final", 1: "semi-final", 2: "quarter-final"}
    return late.get(rounds - number, f"round of {2 ** (rounds - number + 1)}")


def moved(before: int | None, place: int) -> str:
    """`up from 7th to 5th`. A fall is not dwelt on."""
    if before and place < before:
        return f"up from {ordinal(before)} to {ordinal(place)}"
    return f"{'still ' * (place == before)}{ordinal(place)}"


def big_moment(latest: Moment) -> str:
    hero = f" ({player_name(latest.hero, 20)})" if latest.hero else ""
    return f"⭐ Hand {latest.number}: {latest.headline}{hero}"


def signed(chips: int) -> str:
    return f"{chips:+,}".replace("-", "−") if chips else "0"


def counted(number: int, noun: str) -> str:
    plural = f"{noun}es" if noun.endswith("ch") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def own_row(line: str, is_mine: bool) -> str:
    """Marks the reader's own row. The mark is at the end, where no name can pose as it."""
    return f"{line} · you" if is_mine else line


def page_of(page: int, pages: int) -> str:
    return f"Page {page + 1:,} of {pages:,}" if pages > 1 else ""


def dotted(*parts: str) -> str:
    """One line of a list or a board. Empty parts are left out."""
    return " · ".join(filter(None, parts))


def duration(seconds: float) -> str:
    """In the largest unit that is exact. Over two minutes, odd seconds are rounded off."""
    whole = round(seconds) if seconds < 120 or seconds % 1 == 0 else 60 * round(seconds / 60)
    for length, unit in ((3_600, "hour"), (60, "minute")):
        if whole % length == 0:
            return counted(whole // length, unit)
    return counted(whole, "second")


def deadline(at: float, seconds: float) -> str:
    """A countdown, with its length in words, since on a phone it may not tick."""
    return f"{moment(at)} ({duration(seconds)} in all)"


def rules(game: AnyGame) -> list[str]:
    return [f"{number}. {line}" for number, line in enumerate(game.rules(), 1)]


def schedule(terms: Terms) -> str:
    hands = counted(terms.hands, "hand")
    return f"{hands} · {duration(terms.timer)} a move" if terms.timer else hands
