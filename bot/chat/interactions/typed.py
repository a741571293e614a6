"""What a member meant by an option or a field, given their locale and the labels we offer."""

from collections.abc import Callable, Mapping, Sequence

from bot.chat.interactions import vocabulary
from bot.screens.core.catalogues import CATALOGUES, ENGLISH, language_of
from bot.screens.core.language import say, speaking
from bot.services.core.typed import days, languages, places
from bot.services.core.typed.lengths import MARK
from bot.services.core.typed.names import unaccented
from engine.games import GAMES, abouts
from engine.opponents import opponents_for
from engine.reading import LONGEST_TEXT, slug, without_labels

Step = Callable[[str, str], str]
"""From the text and the member's locale."""
_LONGEST_PLACE = 8  # Words.


def _game(text: str, code: str) -> str:
    titles = {key: rules.title for key, rules in GAMES.items()}
    return _by_title(_unlabelled(without_labels(text, abouts()), abouts(), code), titles, code)


def _games(text: str, code: str) -> str:
    if language_of(code) is ENGLISH:
        return text  # Its own reader knows the English labels.
    return ",".join(_game(each, code) for each in _unlabelled(text, abouts(), code).split(","))


def _bots(text: str, code: str) -> str:
    if ":" not in text or language_of(code) is ENGLISH:
        return text
    bots = [bot for rules in GAMES.values() for bot in opponents_for(rules()).values()]
    return _unlabelled(text, {bot.name: bot.about for bot in bots}, code)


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


def _unlabelled(text: str, labels: Mapping[str, str], code: str) -> str:
    with speaking(code):
        return without_labels(text, {name: say(about) for name, about in labels.items()})


def _by_title(text: str, titles: Mapping[str, str], code: str) -> str:
    with speaking(code):
        keys = {slug(unaccented(say(title))): key for key, title in titles.items()}
    return keys.get(slug(unaccented(text)), text)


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


def prepare() -> None:
    """Loads the catalogues and the names of zones. Call it on a thread, so that nobody waits."""
    for code in CATALOGUES:
        language_of(code)
    places.index()
