"""The top three places of a night or a season."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.screens.core import words
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.pictures.lettering import LONGEST_NAME, drawable, fitted
from bot.screens.pictures.sketch import (
    BRONZE,
    GOLD,
    INK,
    LARGE,
    NORMAL,
    PANEL,
    PAPER,
    SILVER,
    SMALL,
    WIDTH,
    Sketch,
)

# Each place's column, height and colour.
_STEPS = {1: (1, 110, GOLD), 2: (0, 84, SILVER), 3: (2, 62, BRONZE)}
_MOST_LINES = 4
_MARGIN, _STEP, _GAP, _ROOM, _LINE = 10, 100, 6, 96, 16


class Placed(NamedTuple):
    place: int
    name: str
    """It ends in ` (@username)` if another member has the same."""
    score: str
    username: str | None = None


def podium_picture(
    title: str, places: Sequence[tuple[int, str, str] | tuple[int, str, str, str | None]]
) -> Image:
    """Each of `places` has the fields of a `Placed`. Ties share a step."""
    placed = [Placed(*each) for each in places if each[0] in _STEPS]
    steps = {place: [each for each in placed if each.place == place] for place in _STEPS}
    names = {place: names_on_a_step(here) for place, here in steps.items()}
    floor = 66 + max(_STEPS[place][1] + _LINE * len(names[place]) for place in _STEPS)
    sheet = Sketch(floor + _MARGIN)
    heading = drawable(title) or say("The podium")
    sheet.write((WIDTH / 2, 19), fitted(heading, LARGE, WIDTH - 20), LARGE, INK, "mm", bold=True)
    for place, (column, height, colour) in _STEPS.items():
        left, top = _MARGIN + column * (_STEP + _GAP), floor - height
        middle, here = left + _STEP / 2, steps[place]
        sheet.rounded((left, top), (_STEP, height), 6, colour if here else PANEL)
        if here:
            sheet.write((middle, top + 22), str(place), 26, PAPER, "mm", bold=True)
            score = fitted(here[0].score, SMALL, _ROOM)
            sheet.write((middle, floor - 13), score, SMALL, PAPER, "mm", bold=True)
        for nth, line in enumerate(reversed(names[place])):
            sheet.write((middle, top - 12 - _LINE * nth), line, NORMAL, INK, "mm", bold=True)
        if place == 1 and here:
            sheet.write((middle, top - 18 - _LINE * len(names[1])), "♛", 26, GOLD, "mm")
    told = [
        f"{at}. {words.bare(words.called(name), LONGEST_NAME)}, {score}."
        for at, name, score, _ in placed
    ]
    return sheet.finish(" ".join([say("{name}: the podium.", name=words.bare(title, 100)), *told]))


def names_on_a_step(here: Sequence[Placed]) -> list[str]:
    """The lines above one step. The alt text has every name in full."""
    shown = here if len(here) <= _MOST_LINES else here[: _MOST_LINES - 1]
    names = [_name_lines(each) for each in shown]
    lines = [line for name in names for line in name]
    if len(lines) > _MOST_LINES or len(shown) < len(here):
        lines = [name[-1] for name in names]
    return lines + [say("+{count:,} more", count=len(here) - len(shown))] * (len(shown) < len(here))


def _name_lines(who: Placed) -> list[str]:
    """The name if all of it can be drawn, or else the username. A namesake gets both."""
    own = who.name.removesuffix(f" (@{who.username})")
    name, username = (
        drawable(words.called(own)),
        drawable(f"@{who.username}") if who.username else "",
    )
    lines = [fitted(name, NORMAL, _ROOM)] if name else []
    if username and (own != who.name or not lines):
        # Usernames that start alike differ at the end, so that is kept.
        lines.append(fitted(username, NORMAL, _ROOM, tail=3))
    return lines or [say("{place} place", place=words.ordinal(who.place))]
