"""The list of lessons, with a person's progress."""

from collections.abc import Mapping

from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Screen, in_rows
from engine.coach.lessons import LESSONS


def lessons_screen(progress: Mapping[str, bool]) -> Screen:
    marks = {True: "✅", False: "🔁", None: "▫️"}
    buttons = [
        Button(
            say(lesson.title), actions.LEARN(key), "secondary" if progress.get(key) else "primary"
        )
        for key, lesson in LESSONS.items()
    ]
    return Screen(
        title=say("Lessons"),
        lines=[
            say("Each is a short private table with a goal. Your choices count, not your luck."),
            *(
                f"{marks[progress.get(key)]} **{say(lesson.title)}**: {words.hands(lesson.hands)}"
                for key, lesson in LESSONS.items()
            ),
        ],
        footer=say("{total} of {count} passed", total=sum(progress.values()), count=len(LESSONS)),
        buttons=in_rows(buttons, width=2),  # Three of these titles are too wide for a phone.
    )
