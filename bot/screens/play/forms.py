"""What a player is asked apart from their own screen: a typed move, a list, or to confirm."""

from functools import partial

from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.list_editor import ListEditor
from bot.screens.core.screen import Button, Field, Form, Screen
from bot.screens.play import labels
from bot.services.play.moves import TurnId
from bot.services.play.seating import WouldLeave
from bot.services.views.table_views import SeatView, TableView
from engine.game import Ask


def leave_question_screen(question: WouldLeave, action: str | None) -> Screen:
    """Asks before a seat is given up. `action` is what they were trying to do."""
    go = Button(say("Leave it and go on"), actions.LEAVE_AND_DO(question.table_id, action or ""))
    if not action or len(go.action) > actions.LONGEST_ID:
        go = Button(say("Leave it"), actions.LEAVE_NOW(question.table_id))
    stay = Button(say("Stay"), actions.MY_HAND(question.table_id), "primary")
    return Screen(
        note=words.spaced(say(question.reason), say("Leave it?")),
        buttons=[[go._replace(style="danger"), stay]],
    )


def move_form(turn: TurnId, ask: Ask) -> Form:
    label = say("Your pick") if ask.verb == "pick" else say("Your bet")
    return Form(
        label, actions.TYPED_MOVE(*turn), [Field("move", label, say(ask.prompt), required=True)]
    )


def move_editor(table: TableView, seat: SeatView | None, turn: TurnId, ask: Ask) -> ListEditor:
    own = {}
    if seat and seat.hand and seat.hand.move is not None:
        own[say("As sent")] = seat.hand.move
    if seat and seat.last:
        view = seat.last.view
        made = (move for who, move in view.actions if who == view.seat and ask.allows(move))
        own |= {say("Last plan"): move for move in made}
    return ListEditor(
        title=say(table.terms.game.title),
        ask=ask,
        own=own,
        edit=partial(actions.EDIT_MOVE, *turn),
        type_in=partial(actions.TYPE_DRAFT, *turn),
        send=partial(actions.MOVE, *turn),
        lines=[say("Time runs out {deadline}.", deadline=labels.deadline(table))],
    )
