"""A pseudo-locale: English in Armenian letters, and longer. Latin letters then show a bypass.

Its code is `en-GB`, so figures and lists come out as in English. What the bot sends is checked, and
put back into English before simcord gets it. So any test or scene can be played in it unchanged.
"""

import json
import re
from contextlib import asynccontextmanager, contextmanager
from functools import cache
from pathlib import Path
from string import ascii_letters
from tempfile import TemporaryDirectory

import pytest
from babel.messages.pofile import write_po
from PIL.ImageDraw import ImageDraw
from simcord.http import router

from bot.screens.core import catalogues
from bot.screens.core.characters import character, rival_at
from bot.services.core.typed import names
from engine.circuit.stages import STAGES
from engine.games import GAMES
from engine.opponents import opponents_for
from tests.chat.server import simulated_server
from tests.languages.catalogues import started, template
from tests.wire.limits import oversized

CODE = "en-GB"
FILLER = "ֆ"
_LETTERS = "".join(chr(first + n) for first in (0x561, 0x531) for n in range(26))
_DISGUISE = str.maketrans(ascii_letters, _LETTERS)
_REVEAL = str.maketrans(_LETTERS, ascii_letters, FILLER + FILLER.upper())
_NOT_WORDS = r"\{[^}]*\}|`[^`]*`|<[^>]*>|https://\S+|(?<!\w)/[a-z]+|\w+=\S+|\b[0-9a-f]{32}\b"
_SHOWN = {"content", "title", "description", "name", "value", "text", "label", "placeholder"}
_FOLDER = TemporaryDirectory()


def disguised(text):
    """Each vowel brings a filler, which makes it about a third longer."""
    parts = re.split(f"({_NOT_WORDS})", text)
    parts[::2] = [
        re.sub("[aeiou]", rf"\g<0>{FILLER}", each).translate(_DISGUISE) for each in parts[::2]
    ]
    return "".join(parts)


@cache
def catalogue():
    made, path = started(CODE), Path(_FOLDER.name) / "en_GB.po"
    for each in template():
        if each.id and not (each.context or "").startswith("typed"):
            said = tuple(map(disguised, each.id)) if each.pluralizable else disguised(each.id)
            made.add(each.id, said, context=each.context)
    with path.open("wb") as file:
        write_po(file, made)
    return path


def words_in(text):
    return set(re.findall("[a-z]{2,}", re.sub(_NOT_WORDS, " ", text).lower()))


class Watch:
    """`faults` has each text that shows English or is too long."""

    def __init__(self):
        self._texts, self._too_long, self._keys = set(), [], set()
        self._not_ours = {"and", "or", *names.months(), *names.weekdays()}  # Babel's.
        self._not_ours |= {each[:3] for each in self._not_ours}
        self._cut_short = set()
        self.allow("Nashville")
        self.allow(" ".join(rival_at(stage).name for stage in STAGES))
        for key in {key for rules in GAMES.values() for key in opponents_for(rules())}:
            self.allow(" ".join(character(key, number).name for number in range(1, 10)))
            self._keys.add(key)

    def allow(self, text):
        """Names and users' own words, which are shown as they came, or cut short."""
        for word in re.findall("[a-z]{2,}", text.lower()):
            self._not_ours.add(word)
            self._cut_short |= {word[:end] for end in range(2, len(word))}

    def read(self, text):
        """A bot's key may lead its label or follow its name, since it is what people type."""
        text = re.sub(rf" \((?:{'|'.join(self._keys)})\)", "", text)
        key, _, about = text.partition(": ")
        self._texts.add(about if key in self._keys else text)

    def sent(self, body):
        self._too_long += oversized(body.get("data") or body)
        self._read_all(body)

    def _read_all(self, part):
        if isinstance(part, list):
            for each in part:
                self._read_all(each)
        elif isinstance(part, dict):
            is_choice = "value" in part and "inline" not in part
            for key, each in part.items():
                if isinstance(each, str) and key in _SHOWN and not (is_choice and key == "value"):
                    self.read(each)
                self._read_all(each)

    def _english_in(self, line):
        cut_short = self._cut_short.intersection(re.findall("([a-z]+)…", line.lower()))
        return words_in(line) - self._not_ours - cut_short

    @property
    def faults(self):
        lines = {line for text in self._texts for line in text.splitlines()}
        found = ((self._english_in(line), line) for line in sorted(lines))
        return self._too_long + [
            f"{sorted(words)} in {line.translate(_REVEAL)!r}" for words, line in found if words
        ]


@contextmanager
def watching():
    """Within it, the locale exists, and what goes to simcord or into a picture is read."""
    watch, dispatch, letter = Watch(), router.dispatch, ImageDraw.text

    def in_english(backend, method, path, **request):
        if isinstance(body := request.get("json"), dict):
            watch.sent(body)
            request["json"] = json.loads(json.dumps(body, ensure_ascii=False).translate(_REVEAL))
        for file in request.get("files") or ():
            watch.read(file.description or "")
        return dispatch(backend, method, path, **request)

    def lettered(pen, at, text, *how):
        watch.read(text)
        letter(pen, at, text, *how)

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(catalogues.CATALOGUES, CODE, catalogue())
        patch.setattr(router, "dispatch", in_english)
        patch.setattr(ImageDraw, "text", lettered)
        catalogues.language_of.cache_clear()
        try:
            yield watch
        finally:
            catalogues.language_of.cache_clear()


@asynccontextmanager
async def disguised_server(config):
    """A simulated server in the pseudo-locale. Afterwards no English may have been seen."""
    with watching() as watch:
        async with simulated_server(config, CODE) as server:
            yield server
    backend = server.env.backend
    roles = [role for guild in backend.guilds.values() for role in guild.roles.values()]
    for each in (
        *backend.users.values(),
        *backend.guilds.values(),
        *backend.channels.values(),
        *roles,
    ):
        watch.allow(f"{each.name} {getattr(each, 'global_name', '')}")
    watch.allow(" ".join(server.own_words))
    assert not watch.faults, "\n".join(watch.faults)
