"""The circuit's rivals, a few to a page, with a person's stars."""

from collections.abc import Mapping

from bot.screens.core import actions, words
from bot.screens.core.characters import rival_at, rival_text
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Screen, in_rows
from bot.services.play import lessons
from engine.circuit.stages import STAGES
from engine.circuit.stars import stars_text

A_PAGE = 6


def circuit_screen(stars: Mapping[str, int], page: int | None = None) -> Screen:
    """It opens on the page of the next rival."""
    keys, upcoming = list(STAGES), lessons.next_stage(stars)
    last = (len(keys) - 1) // A_PAGE
    page = keys.index(upcoming) // A_PAGE if page is None else min(max(page, 0), last)
    shown = keys[page * A_PAGE :][:A_PAGE]
    rivals = [
        Button(
            rival_at(key).name, actions.LEARN(key), "success" if key == upcoming else "secondary"
        )
        for key in shown
    ]
    turns = [
        Button(say("◀ Easier"), actions.CIRCUIT_PAGE(page - 1), disabled=page == 0),
        Button(say("Harder ▶"), actions.CIRCUIT_PAGE(page + 1), disabled=page == last),
    ]
    return Screen(
        title=say("The circuit"),
        lines=[
            say("Each rival has a leak to find. Stars judge your choices, not your luck."),
            "",
            *(rival_line(key, stars) for key in shown),
        ],
        footer=stars_so_far(stars),
        buttons=[*in_rows(rivals, 3), turns],
    )


def rival_line(key: str, stars: Mapping[str, int]) -> str:
    who = words.spaced(stars_text(stars.get(key, 0)), f"**{rival_text(key)}**")
    return words.dotted(who, say(STAGES[key].game.title))


def stars_so_far(stars: Mapping[str, int]) -> str:
    earned, most = lessons.total(stars)
    return say("{earned} of {most} stars", earned=earned, most=most)
