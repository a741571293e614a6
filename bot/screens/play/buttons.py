"""The buttons that a table's public and private screens share."""

from bot.screens.core import actions
from bot.screens.core.language import say
from bot.screens.core.screen import Button, in_rows
from bot.services.play.moves import TurnId
from bot.services.play.tables import Status
from bot.services.views.hand_views import HandView, Offer
from bot.services.views.table_views import SeatView, TableView
from engine.moves import Move, written

MOST_QUICK = 20  # Four rows, of the five that a message takes.


def moves(
    table: TableView, hand: HandView, offer: Offer, chosen: Move | None = None
) -> tuple[list[list[Button]], list[Button]]:
    """The rows of quick moves, and the buttons for any other."""
    turn = TurnId(table.id, hand.number, hand.step)
    is_list = any(isinstance(move, tuple) for _, move in offer.quick)
    quick = [
        Button(
            say(label),
            actions.MOVE(*turn, written(move)),
            "success" if move == chosen else "secondary" if is_list else "primary",
        )
        for label, move in offer.quick[:MOST_QUICK]
    ]
    earlier = turn._replace(step=hand.step - 1)
    spent = [
        Button(say(label), actions.MOVE(*earlier, written(move)), disabled=True)
        for label, move in offer.spent
    ]
    has_others = offer.has_others or len(offer.quick) > MOST_QUICK
    rows = in_rows(quick, 5) + in_rows(spent, 5)
    others = [Button(say("Other…"), actions.OPEN_MOVE_FORM(*turn))] if has_others else []
    if is_list:
        others.insert(0, Button(say("Make a plan"), actions.EDIT_MOVE(*turn, ""), "primary"))
    return rows, others


def my_hand(table: TableView) -> Button:
    is_beside_moves = table.terms.in_room and table.hand and table.hand.offer
    return Button(
        say("My hand"), actions.MY_HAND(table.id), "secondary" if is_beside_moves else "primary"
    )


def back(table: TableView) -> Button:
    return Button(say("I'm back"), actions.COME_BACK(table.id, table.terms_version), "success")


def join(table: TableView) -> Button:
    return Button(say("Join"), actions.JOIN(table.id, table.terms_version), "success")


def join_if_room(table: TableView) -> list[Button]:
    seated = sum(sitter.status == Status.SEATED for sitter in table.sitters)
    return [join(table)] if not table.contest and table.terms.most_people > seated else []


def leave(table: TableView) -> Button:
    return Button(say("Leave"), actions.LEAVE(table.id))


def leave_or_stay(table: TableView, seat: SeatView) -> list[Button]:
    if not seat.sitter.leaving:
        return [leave(table)]
    stay = [] if table.ending else [join(table)._replace(label=say("Stay"))]
    return [*stay, Button(say("Leave now"), actions.LEAVE_NOW(table.id))]


def start(table: TableView) -> Button:
    return Button(say("Start"), actions.START(table.id), "primary")


def rules(table: TableView) -> Button:
    return Button(say("Rules"), actions.TABLE_RULES(table.id))


def fair_deal(table: TableView) -> Button:
    return Button(say("Fair deal"), actions.FAIR_DEAL(table.id))


def menu(table: TableView) -> Button:
    return Button(say("Menu"), actions.TABLE_MENU(table.id))


def host(table: TableView) -> Button:
    return Button(say("Host"), actions.HOST_TABLE(table.id))


def review(table: TableView, last: HandView | None) -> list[Button]:
    """A stage has none: a review judges against perfect play, and its stars against its rival."""
    if last is None or table.terms.lesson:
        return []
    return [Button(say("Review"), actions.REVIEW(table.id, last.number))]


def play_again(table: TableView) -> list[Button]:
    is_casual = table.contest is None and table.guest is None
    if not is_casual:
        return []
    return [
        Button(say("Next game"), actions.NEXT_GAME(table.id), "success"),
        Button(say("Play again"), actions.REMATCH(table.id), "primary"),
    ]
