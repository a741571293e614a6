"""`/privacy`: a person's own data."""

from discord.app_commands import command

from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens import privacy as screens
from bot.screens.core import actions
from bot.screens.core.language import say
from bot.services.competitions import champions
from bot.services.core.transaction import Refusal
from bot.services.privacy import erase, personal_data


@command(name="privacy", description="What I keep about you, and how to export or erase it.")
@answered
@control(actions.PRIVACY)
async def policy(request: Request) -> None:
    await request.turn_page(screens.policy_screen(request.runner.config.privacy))


@control(actions.MY_DATA)
async def export(request: Request) -> None:
    screen = await request.runner.export(
        screens.export_screen, personal_data.collect, request.caller
    )
    await request.tell(screen)


@control(actions.ASK_TO_ERASE)
async def ask_to_erase(request: Request) -> None:
    await request.read(erase.check_erasable, request.caller)
    await request.turn_page(screens.confirm_screen(request.caller.user))


@control(actions.ERASE)
async def confirm_erase(request: Request, user: str) -> None:
    if user != request.caller.user:
        raise Refusal(say("That button is someone else's. Use `/privacy` for your own data."))
    await request.read(erase.check_erasable, request.caller)
    # Afterwards the bot would not know whom to take a champion's role from.
    for guild_id, role_id, member_id in await request.read(champions.held_by, user):
        await request.app.courier.set_role(guild_id, user, role_id, False, say("Erase my data"))
        await request.transact(champions.note_taken, role_id, member_id)
    await request.transact(erase.erase, request.caller)
    await request.turn_page(screens.erased_screen())
