"""Making a move: `/bet`, `/pick`, the quick buttons, the form and the list editor."""

from discord.app_commands import autocomplete, command, describe

from bot.chat.commands import crowd_rounds, suggestions
from bot.chat.commands.showing import make_move
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.chat.interactions.typed import as_move
from bot.screens.core import actions
from bot.screens.core.catalogues import ENGLISH
from bot.screens.core.language import SPOKEN, say
from bot.screens.core.list_editor import ListEditor
from bot.screens.play.forms import move_editor, move_form
from bot.services.core.transaction import Refusal
from bot.services.play import moves
from bot.services.play.moves import TurnId
from bot.services.rounds.crowd_rounds import open_in
from engine.game import Ask
from engine.moves import Lists
from engine.reading import BadInput


@command(description="Make your bet or move. Only you see what you type.")
@describe(amount="A number of chips, ante or all-in; or your move, such as call or drop")
@autocomplete(amount=suggestions.legal_moves)
@answered
async def bet(request: Request, amount: str) -> None:
    await _move(request, "bet", amount)


@command(description="Make your secret pick. Only you see it.")
@describe(number="A whole number, a word, or a list such as 1 3 4 5 7")
@autocomplete(number=suggestions.legal_moves)
@answered
async def pick(request: Request, number: str) -> None:
    try:
        await _move(request, "pick", number)
    except moves.NotSeated:
        found = await request.read(open_in, request.caller.guild_id, request.channel_id)
        if found is None:
            raise
        await crowd_rounds.enter(request, found.id, number)


async def _move(request: Request, verb: str, text: str) -> None:
    if " " in text and SPOKEN.get() is not ENGLISH:  # It may be a label that was suggested.
        ask = await request.runner.glance(moves.open_ask_of, request.caller.user)
        text = as_move(text, ask, request.interaction.locale.value) if ask else text
    await make_move(request, lambda tx: moves.move_by_command(tx, request.caller, verb, text))


@control(actions.MOVE)
async def move(request: Request, table_id: int, hand: int, step: int, text: str) -> None:
    turn = TurnId(table_id, hand, step)
    await make_move(request, lambda tx: moves.move(tx, request.caller, turn, text))


@control(actions.OPEN_MOVE_FORM)
async def open_move_form(request: Request, table_id: int, hand: int, step: int) -> None:
    await type_draft(request, table_id, hand, step, "")


@control(actions.TYPE_DRAFT)
async def type_draft(request: Request, table_id: int, hand: int, step: int, draft: str) -> None:
    turn = TurnId(table_id, hand, step)
    ask = await request.read(moves.ask_for, request.caller, turn)
    if editor := await _editor(request, turn, ask):
        await request.ask(editor.form(editor.draft(draft), actions.TYPED_MOVE(*turn), "move"))
    else:
        await request.ask(move_form(turn, ask))


@control(actions.TYPED_MOVE)
async def typed_move(request: Request, table_id: int, hand: int, step: int) -> None:
    turn, text = TurnId(table_id, hand, step), request.form_answers()["move"]
    try:
        await move(request, *turn, text)
    except Refusal:
        raise
    except BadInput as error:
        editor = await _editor(
            request, turn, await request.read(moves.ask_for, request.caller, turn)
        )
        if not (editor and (draft := editor.typed_draft(text))):
            raise
        await request.tell(editor.screen(draft, say(error.reason)))


@control(actions.EDIT_MOVE)
async def edit_move(request: Request, table_id: int, hand: int, step: int, draft: str) -> None:
    """With no draft, the press is on a message of the table's, which must stay as it is."""
    turn = TurnId(table_id, hand, step)
    editor = await _editor(request, turn, await request.read(moves.ask_for, request.caller, turn))
    assert editor is not None
    await (request.turn_page if draft else request.tell)(editor.screen(editor.draft(draft)))


async def _editor(request: Request, turn: TurnId, ask: Ask) -> ListEditor | None:
    """None unless the move is a list."""
    if not isinstance(ask.space, Lists):
        return None
    snapshot = await request.app.tables.read(turn.table_id)
    return move_editor(snapshot.table, snapshot.seat_for(request.caller.user), turn, ask)
