"""`/review`, `/strategy` and `/learn`, and their buttons."""

from discord.app_commands import autocomplete, command, describe

from bot.chat.commands import suggestions
from bot.chat.commands.showing import show_seat
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.coach.lessons import circuit_screen
from bot.screens.coach.reviews import review_screen
from bot.screens.coach.strategy import hand_screen, strategy_screen
from bot.screens.core import actions
from bot.screens.core.characters import read_stage
from bot.screens.core.screen import Screen
from bot.services.play import lessons, lobbies
from bot.services.records import reviews
from engine import options as game_options
from engine.coach.guide import read_hand
from engine.game import AnyGame
from engine.games import make_game
from engine.policy import Policy


@command(description="Go over your finished hands beside perfect play. Only you see it.")
@describe(table="The table's number. Without it, your latest", hand="The hand's number there")
@autocomplete(table=suggestions.own_tables, hand=suggestions.own_hands)
@answered
async def review(request: Request, table: int | None = None, hand: int | None = None) -> None:
    await request.tell(await _review(request, table, hand))


@control(actions.REVIEW)
async def review_a_reveal(request: Request, table_id: int, hand: int) -> None:
    await request.tell(await _review(request, table_id, hand))


@control(actions.REVIEW_ANOTHER)
async def review_another(request: Request, table_id: int, hand: int) -> None:
    await request.turn_page(await _review(request, table_id, hand))


async def _review(request: Request, table_id: int | None, hand: int | None) -> Screen:
    return review_screen(await reviews.review(request.runner, request.caller, table_id, hand))


@command(description="How to play a game well, and what to do with each hand.")
@describe(
    game="Which game",
    seats="How many seats",
    options="Its options, like: ante=5 stack=50",
    hand="One hand, as you see it, like: 0.0637, Q or 7 bullets",
)
@autocomplete(game=suggestions.games_and_presets, options=suggestions.game_options)
@answered
async def strategy(
    request: Request, game: str, seats: int | None = None, options: str = "", hand: str = ""
) -> None:
    rules = make_game(game, options)
    count = rules.default_seats if seats is None else rules.check_seats(seats)
    if not hand:
        await request.tell(await _strategy(request, rules, count, None))
        return
    # Only a typed hand: to look one up at a table would be coaching during ranked play.
    held = await request.runner.compute(read_hand, rules, hand)
    policy = await _solved(request, rules, count)
    await request.tell(await request.runner.compute(hand_screen, rules, count, policy, held))


@control(actions.CHART)
async def another_chart(request: Request, key: str, seats: int, chart: str, values: str) -> None:
    rules = make_game(
        key, dict(zip(game_options.declared(type(make_game(key))), values.split(","), strict=False))
    )
    await request.turn_page(await _strategy(request, rules, seats, chart))


async def _strategy(request: Request, game: AnyGame, seats: int, chart: str | None) -> Screen:
    policy = await _solved(request, game, seats)
    return await request.runner.compute(strategy_screen, game, seats, policy, chart)


async def _solved(request: Request, game: AnyGame, seats: int) -> Policy:
    return await request.runner.policies.solved(game, seats, int(request.caller.user))


@command(description="The circuit: rivals to beat alone, each with a leak to find.")
@describe(lesson="Play this rival. Without it, see them all")
@autocomplete(lesson=suggestions.rivals)
@answered
async def learn(request: Request, lesson: str | None = None) -> None:
    await (start_stage(request, lesson) if lesson else show_circuit(request))


@control(actions.CIRCUIT)
async def show_circuit(request: Request) -> None:
    await request.tell(circuit_screen(await _progress(request)))


@control(actions.CIRCUIT_PAGE)
async def turn_circuit(request: Request, page: int) -> None:
    await request.turn_page(circuit_screen(await _progress(request), page))


@control(actions.SOLO)
async def play_solo(request: Request) -> None:
    await start_stage(request, lessons.next_stage(await _progress(request)))


async def _progress(request: Request) -> dict[str, int]:
    return await request.runner.glance(lessons.progress, request.caller)


@control(actions.LEARN)
async def start_stage(request: Request, name: str) -> None:
    request.check_room()
    key = read_stage(name)
    terms, request.action = lessons.terms_of(key), actions.LEARN(key)
    await show_seat(
        request,
        await request.transact(lobbies.open_and_start, request.caller, request.channel_id, terms),
    )
