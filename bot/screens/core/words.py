"""Names, amounts and terms, worded the same way on every screen."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from bot.screens.core.characters import character
from bot.screens.core.language import SPOKEN, figure, say, say_as, say_plural
from bot.services.core.transaction import moment
from bot.services.party.moments import Moment
from bot.services.people import names
from bot.services.people.erasures import PLACEHOLDER as ERASED
from bot.services.play.hands import Player
from bot.services.play.terms import Terms
from engine import phrases
from engine.game import AnyGame
from engine.phrases import phrase

LONGEST_NAME = 32
BOT_MARK = "🤖"
WITHDRAWN = phrase("(withdrawn)")
EQUILIBRIUM = phrase(
    "The equilibrium is a way to play that nobody can improve on while the rest use it."
)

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


def called(name: str) -> str:
    """A stored name. Only the one that stands for an erased player is translated."""
    return say(ERASED) if name == ERASED else name


def plain(name: str, longest: int = LONGEST_NAME) -> str:
    """A user's text, such that Markdown shows it as it is."""
    return _escaped(called(name), longest)


@lru_cache(maxsize=8_192)
def _escaped(name: str, longest: int) -> str:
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
    return say(phrases.listed(shown + [others(len(names) - most)] * (len(names) > most)))


def name_room(players: int) -> int:
    """The longest name to show. It shrinks at a crowded table, so that all fit one message."""
    return LONGEST_NAME if players <= 10 else 14


def rank(place: int) -> str:
    return {1: "🥇", 2: "🥈", 3: "🥉"}.get(place, f"`{figure(place)}.`")


def ordinal(place: int) -> str:
    """The catalogue has an entry for each of the classes into which locales sort ordinals."""
    forms = {
        "one": say_as("ordinal: one", "{n:,}st", n=place),
        "two": say_as("ordinal: two", "{n:,}nd", n=place),
        "few": say_as("ordinal: few", "{n:,}rd", n=place),
    }
    form = forms.get(SPOKEN.get().locale.ordinal_form(place))
    return form or say_as("ordinal: other", "{n:,}th", n=place)


def day(which: date) -> str:
    from babel.dates import format_date

    return format_date(which, "long", SPOKEN.get().locale)


def points(score: float) -> str:
    places = len(f"{score:.2f}".rstrip("0").partition(".")[2])
    return figure(score, f",.{places}f")


def opening(text: str) -> str:
    """With a capital, to start a sentence."""
    return text[:1].upper() + text[1:]


def stage(number: int, rounds: int) -> str:
    """A knockout's round."""
    late = {0: say("final"), 1: say("semi-final"), 2: say("quarter-final")}
    return late.get(rounds - number) or say(
        "round of {players}", players=2 ** (rounds - number + 1)
    )


def moved(before: int | None, place: int) -> str:
    """`up from 7th to 5th`. A fall is not dwelt on."""
    if before and place < before:
        return say("up from {before} to {place}", before=ordinal(before), place=ordinal(place))
    return say("still {place}", place=ordinal(place)) if place == before else ordinal(place)


def night_outcome(champions: Sequence[str], own_place: int | None) -> list[str]:
    """How a night ended, for one of its players."""
    won = say_plural(
        "👑 **{names}** won the night.",
        "👑 **{names}** won the night.",
        len(champions),
        names=winners(champions),
    )
    if own_place is None:
        return [won]
    return [won, say("Your place: **{place}**.", place=ordinal(own_place))]


def big_moment(latest: Moment) -> str:
    line = say("⭐ Hand {number}: {headline}", number=latest.number, headline=latest.headline)
    return f"{line} ({player_name(latest.hero, 20)})" if latest.hero else line


def signed(chips: int) -> str:
    return figure(chips, "+,").replace("-", "−") if chips else "0"


def hands(number: int) -> str:
    return say_plural("{n:,} hand", "{n:,} hands", number)


def days(number: int) -> str:
    return say_plural("{n:,} day", "{n:,} days", number)


def nights(number: int) -> str:
    return say_plural("{n:,} night", "{n:,} nights", number)


def corrected(at: float | None) -> list[str]:
    return [say("✏️ This result was corrected on {time}.", time=moment(at, "f"))] if at else []


def matches(number: int) -> str:
    return say_plural("{n:,} match", "{n:,} matches", number)


def players(number: int) -> str:
    return say_plural("{n:,} player", "{n:,} players", number)


def entrants(number: int) -> str:
    return say_plural("{n:,} entrant", "{n:,} entrants", number)


def rounds(number: int) -> str:
    return say_plural("{n:,} round", "{n:,} rounds", number)


def others(number: int) -> str:
    return say_plural("{n:,} other", "{n:,} others", number)


def and_more(number: int) -> list[str]:
    """The last line of a list that is cut short."""
    return [say("…and {number:,} more", number=number)] if number > 0 else []


def own_row(line: str, is_mine: bool) -> str:
    """Marks the reader's own row. The mark is at the end, where no name can pose as it."""
    return dotted(line, say_as("own row", "you")) if is_mine else line


def page_of(page: int, pages: int) -> str:
    return say("Page {page:,} of {pages:,}", page=page + 1, pages=pages) if pages > 1 else ""


def dotted(*parts: str) -> str:
    """One line of a list or a board. Empty parts are left out."""
    return " · ".join(filter(None, parts))


def spaced(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def duration(seconds: float) -> str:
    """In the largest unit that is exact. Over two minutes, odd seconds are rounded off."""
    whole = round(seconds) if seconds < 120 or seconds % 1 == 0 else 60 * round(seconds / 60)
    if whole % 3_600 == 0:
        return say_plural("{n:,} hour", "{n:,} hours", whole // 3_600)
    if whole % 60 == 0:
        return say_plural("{n:,} minute", "{n:,} minutes", whole // 60)
    return say_plural("{n:,} second", "{n:,} seconds", whole)


def rules(game: AnyGame) -> list[str]:
    return [f"{number}. {say(line)}" for number, line in enumerate(game.rules(), 1)]


def schedule(terms: Terms) -> str:
    return dotted(
        hands(terms.hands),
        say("{length} a move", length=duration(terms.timer)) if terms.timer else "",
    )
