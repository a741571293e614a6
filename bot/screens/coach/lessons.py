"""The list of lessons, with a person's progress."""

from collections.abc import Mapping

from bot.screens.core import actions
from bot.screens.core.screen import Button, Screen, in_rows
from engine.coach.lessons import LESSONS


def lessons_screen(progress: Mapping[str, bool]) -> Screen:
    marks = {True: "✅", False: "🔁", None: "▫️"}
    buttons = [
        Button(lesson.title, actions.LEARN(key), "secondary" if progress.get(key) else "primary")
        for key, lesson in LESSONS.items()
    ]
    return Screen(
        title="Lessons",
        lines=[
            "Each is a short private table with a goal. Your choices count, not your luck.",
            *(
                f"{marks[progress.get(key)]} **{lesson.title}**: {lesson.hands} hands"
                for key, lesson in LESSONS.items()
            ),
        ],
        footer=f"{sum(progress.values())} of {len(LESSONS)} passed",
        buttons=in_rows(buttons, width=2),  # Three of these titles are too wide for a phone.
    )
