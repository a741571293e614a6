"""What a member meant by an option or a field, given their locale and the labels we offer."""

import re
from collections.abc import Callable, Sequence

from bot.chat.interactions import vocabulary
from bot.screens.core.catalogues import CATALOGUES, language_of
from bot.screens.core.characters import names_of
from bot.screens.core.language import say, speaking
from bot.services.core.typed import days, languages, places
from bot.services.core.typed.lengths import MARK
from bot.services.core.typed.names import unaccented
from engine.game import Ask
from engine.games import GAMES, abouts, titles
from engine.moves import has_letters, written
from engine.opponents import opponents_for
from engine.reading import LONGEST_TEXT, items, slug, without_labels

Step = Callable[[str, str], str]
"""From the text and the member's locale."""
_LONGEST_PLACE = 8  # Words.
_SHORTEST_PART = 4  # Letters, so that `the` names no game.


def _game(text: str, code: str) -> str:
    return _by_title(_without_pitches(text, code), code)


def _games(text: str, code: str) -> str:
    listed = items("games", _without_pitches(text, code))
    return ",".join(_by_title(each, code) for each in listed)


def _bots(text: str, code: str) -> str:
    bots = {(bot.name, bot.about) for r in GAMES.values() for bot in opponents_for(r()).values()}
    keys = {name.lower(): key for key, _ in bots for name in names_of(key)}
    labels = [(name, about) for key, about in sorted(bots) for name in (key, names_of(key)[0])]
    plain = _unlabelled(text, labels, code)
    return re.sub(r"\w+", lambda word: keys.get(word[0].lower(), word[0]), plain)


def _moment(text: str, code: str) -> str:
    """A place at the end is put into English whole, since `El Salvador` holds a word for `on`."""
    words, place = text.partition(MARK)[0].split(), ""
    for start in range(max(1, len(words) - _LONGEST_PLACE), len(words)):
        name = " ".join(words[start:])
        if not days.is_time_word(slug(name)) and places.zones_named(
            english := languages.plain_place(name, code)
        ):
            words, place = words[:start], f" {english}"
            break
    return languages.plain_date(vocabulary.times(" ".join(words), code), code) + place


def _without_pitches(text: str, code: str) -> str:
    about = abouts()
    labels = [(name, about[key]) for key, title in titles().items() for name in (str(key), title)]
    return _unlabelled(text, labels, code)


def _unlabelled(text: str, labels: Sequence[tuple[str, str]], code: str) -> str:
    """Leaves only the name of each `name: about`, in the member's language or in English."""
    for name, about in labels if ":" in text else ():
        with speaking(code):
            text = without_labels(without_labels(text, {say(name): say(about)}), {name: about})
    return text


def _by_title(text: str, code: str) -> str:
    """The game or preset with that title, or else the only game with that word in its title."""
    with speaking(code):
        named = [(key, each) for key, title in titles().items() for each in (title, say(title))]
    typed = _bare(text)
    exact = [key for key, title in named if typed in (_bare(key), _bare(title))]
    in_part = {key for key, title in named if key in GAMES and typed in map(_bare, title.split())}
    if exact:
        return exact[0]
    return in_part.pop() if len(in_part) == 1 and len(typed) >= _SHORTEST_PART else text


def _bare(text: str) -> str:
    return slug(unaccented(text))


_AMOUNTS = ("amount", "number", "move", "entry", "starting", "daily", "stake_limit")
_BY_NAME: dict[str, Sequence[Step]] = {
    **dict.fromkeys(_AMOUNTS, (vocabulary.moves, languages.plain_numbers)),
    **dict.fromkeys(("length", "timer"), (vocabulary.times, languages.plain_numbers)),
    **dict.fromkeys(("when", "starts", "ends", "final"), (_moment,)),
    **dict.fromkeys(("what", "season"), (lambda text, _: text.partition(MARK)[0],)),
    **dict.fromkeys(("hand", "language"), (vocabulary.moves,)),
    "options": (languages.plain_numbers,),
    "timezone": (languages.plain_place,),
    "game": (_game,),
    "games": (_games,),
    "bots": (_bots,),
}


def as_meant(name: str, text: str, locale: str) -> str:
    """The text as its reader takes it. Free text, such as a `reason`, is left alone."""
    for step in _BY_NAME.get(name, ()) if len(text) <= LONGEST_TEXT else ():
        text = step(text, locale)
    return text


def as_move(text: str, ask: Ask, locale: str) -> str:
    """The move whose button has that label in the member's language, or else the text itself."""
    with speaking(locale):
        labelled = {_bare(as_meant("move", say(label), locale)): label for label in ask.quick}
    label = labelled.get(_bare(text)) if has_letters(text) and len(text) <= LONGEST_TEXT else None
    return text if label is None else written(ask.quick[label])


def prepare() -> None:
    """Loads the catalogues and the names of zones. Call it on a thread, so that nobody waits."""
    for code in CATALOGUES:
        language_of(code)
    places.index()
