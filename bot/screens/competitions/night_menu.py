"""The private menu behind a scoreboard's **Host** button."""

from collections.abc import Sequence

from bot.screens.core import actions
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Field, Form, Screen, in_rows
from bot.services.nights.nights import Night, Stage
from engine.phrases import phrase

_ORDERS = {
    "pause": (phrase("Pause"), phrase("Tables stop after the hand in play.")),
    "resume": (phrase("Resume"), phrase("The night goes on.")),
    "skip": (phrase("Skip this round"), phrase("It scores nothing.")),
    "cancel": (phrase("Cancel the night"), phrase("It ends now, with no winner.")),
}


def menu_screen(night: Night, deeds: Sequence[str]) -> Screen:
    offers = []
    if "move" in deeds:
        move = Button(say("Change the time"), actions.OPEN_NIGHT_TIME(night.id, 0))
        offers.append((move, say("Those who signed up are told.")))
        if night.repeat_days:
            move = Button(say("Change it from now on"), actions.OPEN_NIGHT_TIME(night.id, 1))
            offers.append((move, say("Later nights follow it.")))
    for order, (label, effect) in _ORDERS.items():
        if order in deeds:
            button = Button(say(label), actions.NIGHT_ORDER(night.id, order))
            if order == "cancel":
                button = button._replace(style="danger")
                if night.phase == Stage.SIGN_UP:
                    effect = phrase("It will not be played. Those who signed up are told.")
            offers.append((button, say(effect)))
    return Screen(
        title=say("Game night {number}", number=night.id),
        lines=[f"**{button.label}** · {effect}" for button, effect in offers],
        buttons=in_rows((button for button, _ in offers), 2),
    )


def time_form(night_id: int, from_now_on: int) -> Form:
    hint = say("Like 20:30, fri 8pm or in 2h, in the server's time zone")
    when = Field("when", say("The new time"), hint, required=True)
    return Form(say("Change the time"), actions.MOVE_NIGHT(night_id, from_now_on), [when])
