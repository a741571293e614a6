"""`/round`: one sealed round for everyone in the channel."""

from discord.app_commands import allowed_contexts, autocomplete, command, describe

from bot.chat.commands import suggestions
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.chat.interactions.typed import as_move
from bot.screens.core import actions
from bot.screens.core.language import say
from bot.screens.core.list_editor import ListEditor
from bot.screens.core.screen import Screen
from bot.screens.rounds import entering
from bot.screens.rounds.results import data_screen, result_screen, title
from bot.services.core.transaction import Refusal
from bot.services.posts.outbox import Bulletin, Topic
from bot.services.rounds import crowd_rounds, results
from bot.services.rounds.crowd_rounds import USUAL_MINUTES
from bot.services.rounds.open_rounds import OpenRound, Status
from engine.moves import Lists, has_letters
from engine.reading import BadInput


@command(name="round", description="One sealed round of a game, for everyone here.")
@describe(
    game="Which game",
    minutes=f"How long it stays open (usually {USUAL_MINUTES})",
    options="The game's own options, if it has any",
)
@autocomplete(game=suggestions.games_for_crowds)
@allowed_contexts(guilds=True, dms=False, private_channels=False)
@answered
async def open_round(
    request: Request, game: str, minutes: int = USUAL_MINUTES, options: str = ""
) -> None:
    request.check_channel()
    where = request.caller, request.channel_id
    found = await request.transact(crowd_rounds.host, *where, game, minutes, options)
    await request.tell(entering.opened(found))


@control(actions.ROUND_AGAIN)
async def again(request: Request, round_id: int) -> None:
    request.check_channel()
    found = await request.transact(crowd_rounds.again, request.caller, request.channel_id, round_id)
    await request.tell(entering.opened(found))


@control(actions.OPEN_ROUND_FORM)
async def open_form(request: Request, round_id: int) -> None:
    await type_draft(request, round_id, "")


@control(actions.TYPE_ENTRY_DRAFT)
async def type_draft(request: Request, round_id: int, draft: str) -> None:
    found, action = await _still_open(request, round_id), actions.TYPED_ROUND(round_id)
    if editor := await _editor(request, found):
        await request.ask(editor.form(editor.draft(draft), action, "number"))
    else:
        await request.ask(entering.form(title(found), action, found.game.entry.prompt))


@control(actions.TYPED_ROUND)
async def typed(request: Request, round_id: int) -> None:
    text = request.form_answers().get("number", "")
    try:
        await enter(request, round_id, text)
    except Refusal:
        raise
    except BadInput as error:
        editor = await _editor(request, await _still_open(request, round_id))
        if not (editor and (draft := editor.typed_draft(text))):
            raise
        await request.turn_page(editor.screen(draft, say(error.reason)))


@control(actions.EDIT_ENTRY)
async def edit_entry(request: Request, round_id: int, draft: str) -> None:
    editor = await _editor(request, await _still_open(request, round_id))
    assert editor is not None
    await request.turn_page(editor.screen(editor.draft(draft)))


@control(actions.SEND_ENTRY)
async def enter(request: Request, round_id: int, text: str) -> None:
    if has_letters(text):
        ask = (await _still_open(request, round_id)).game.entry
        text = as_move(text, ask, request.interaction.locale.value)
    found, move = await request.transact(crowd_rounds.enter, request.caller, round_id, text)
    await request.turn_page(Screen(note=entering.entered(found, move)))


async def _still_open(request: Request, round_id: int) -> OpenRound:
    return await request.runner.glance(crowd_rounds.still_open, request.caller, round_id)


async def _editor(request: Request, found: OpenRound) -> ListEditor | None:
    """None unless an entry is a list."""
    if not isinstance(found.game.entry.space, Lists):
        return None
    own = await request.runner.glance(crowd_rounds.own_entries, await request.member(), found)
    return entering.editor(found, *own)


@control(actions.REVEAL_ROUND)
async def reveal_now(request: Request, round_id: int) -> None:
    await request.transact(crowd_rounds.reveal_now, request.caller, round_id)
    await request.tell(say("The round is closed, and its reveal is on its way."))


@control(actions.ROUND_DATA)
async def download(request: Request, guild_id: int, round_id: int) -> None:
    member = await request.member(guild_id)
    screen = await request.runner.export(
        lambda found: data_screen(*found), crowd_rounds.data, request.caller, member, round_id
    )
    await request.tell(screen)


@bulletin(Topic.CROWD_ROUND)
async def board(context: Context, post: Bulletin) -> Screen | None:
    found = await context.runner.read(results.result, post.guild_id, post.subject)
    if found is None:
        return None
    is_closed = found.round.status == Status.CLOSED
    return result_screen(found) if is_closed else entering.crowd_screen(found)
