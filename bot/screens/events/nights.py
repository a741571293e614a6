"""A game night's scoreboard, its calls to players, and its podium."""

from dataclasses import replace

from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Picture, Screen, Section, Tone, link
from bot.screens.events.night_history import record_line
from bot.screens.pictures.podium import podium_picture
from bot.services.core.transaction import moment
from bot.services.events.nights import CHECK_IN_SECONDS, Stage
from bot.services.events.scoreboards import Entrant, RoundResult, Scoreboard
from bot.services.party.progress import Standing

MOST_SHOWN, MOST_ON_THE_PODIUM = 20, 6
TIE_BREAK = "Ties go to more rounds won, then to the better latest round."
SCORING = (
    f"In each round, whoever wins the most chips gets 100 points, down to 0 for last. {TIE_BREAK}"
)
ORDERS = {
    "start": "The night is starting.",
    "pause": "Paused. Tables stop after the hand in play.",
    "resume": "The night goes on.",
    "skip": "That round is skipped, and scores nothing.",
    "cancel": "The night is cancelled.",
}


def title(board: Scoreboard) -> str:
    return f"{'Ranked game' if board.night.ranked else 'Game'} night {board.night.id}"


def scoreboard_screen(board: Scoreboard) -> Screen:
    night = board.night
    programme = " → ".join(
        f"**{game.title}**" if number == night.round and not night.is_over else game.title
        for number, game in enumerate(night.games, 1)
    )
    return Screen(
        title=title(board),
        lines=[f"Hosted by {words.plain(board.host_name)}", programme, *_title_at_stake(board)],
        sections=[_now(board), _standings(board)],
        footer=SCORING if not board.rounds_scored or night.is_over else "",
        buttons=[] if night.is_over else _buttons(board),
        tone=Tone.OVER if night.is_over else Tone.CALM,
    )


def own_screen(board: Scoreboard, user: str) -> Screen:
    """Where one player stands, when they have no table to show."""
    night = board.night
    mine = next((each for each in board.standings if each.user == user), None)
    ready = bool(mine and mine.present and mine.ready)
    buttons = [_my_hand(board)]
    if night.is_over:
        state = f"This night {'was cancelled' if night.phase == Stage.CANCELLED else 'has ended'}."
    elif night.is_in_last_round:
        state = "The last round is under way, so there is no other to check in for."
    elif mine is None or not mine.present:
        state = "You are not playing. Press **Join** to be in the next round."
        buttons = [_join(board, "Join")]
    elif night.phase == Stage.PLAYING and (ready or mine.net is not None):
        state = "✅ You are checked in for the next round."
    elif ready:
        how = "here" if night.in_room else "by DM, or behind **My hand**"
        state = f"✅ You are checked in for the night. Your hand comes {how}."
    elif night.phase == Stage.SIGN_UP:
        state = "You are signed up, and will get a reminder ten minutes before."
        buttons = []
    else:
        state = "Press **Check in** to be in the next round."
        buttons.insert(0, _join(board, "Check in"))
    return Screen(
        title=title(board),
        lines=[state, *([_line(board, mine)] if mine and board.rounds_scored else [])],
        sections=[_now(board, checked_in=ready)],
        buttons=[[*([] if night.is_over else buttons), _link(board)]],
    )


def reminder_screen(board: Scoreboard, now: float) -> Screen:
    at = board.night.starts_at
    starts = f"in {words.counted(max(1, round((at - now) / 60)), 'minute')}, at {moment(at, 't')}"
    note = f"{title(board)} in {words.plain(board.guild_name)} starts {starts}."
    return Screen(note=note, buttons=_answers_to_a_call(board))


def cancelled_screen(board: Scoreboard) -> Screen:
    return Screen(note=f"{title(board)} in {words.plain(board.guild_name)} is cancelled.")


def check_in_screen(board: Scoreboard) -> Screen:
    return Screen(
        title=title(board),
        lines=[words.plain(board.guild_name)],
        sections=[_now(board)],
        buttons=_answers_to_a_call(board),
        tone=Tone.ACT,
        note=f"Round {board.night.round} of {title(board).lower()} is about to start.",
    )


def round_screen(result: RoundResult) -> Screen:
    board, number, progress, names = result
    field, games = progress.in_the_round, board.night.games
    best = [each for each in field if each.net == field[0].net]
    lines = [f"Round {number} scores nothing."]
    if best:
        climb = f", {words.moved(best[0].place_before, best[0].place)}" * _has_climbed(best)
        winners = words.winners([names[each.member_id] for each in best])
        lines = [f"🏆 Round {number} to **{winners}** on {words.signed(best[0].net or 0)}{climb}."]
        others = [each for each in progress.standings if each not in best and each.place_before]
        climber = max(others, key=lambda each: (each.place_before or 0) - each.place, default=None)
        if climber and _has_climbed([climber]):
            moved = words.moved(climber.place_before, climber.place)
            lines.append(f"📈 {words.plain(names[climber.member_id])} is {moved}.")
        lines.append(_lead(result, is_before_the_final=number + 1 == len(games)))
    up_next = "The final" if number + 1 == len(games) else f"Round {number + 1}"
    return Screen(
        title=f"{title(board)} · after round {number} of {len(games)}",
        lines=lines,
        sections=[Section(f"{up_next}: {games[number].title}", [games[number].pitch])],
        buttons=[[_join(board, "Join"), _link(board)]],
    )


def _has_climbed(who: list[Standing]) -> bool:
    return len(who) == 1 and who[0].place < (who[0].place_before or 0)


def _lead(result: RoundResult, is_before_the_final: bool) -> str:
    standings = result.progress.standings
    top = max(each.points for each in standings)
    leaders = [result.names[each.member_id] for each in standings if each.points == top]
    lead = f"👑 {words.winners(leaders)} {'lead' if leaders[1:] else 'leads'} on {top:,.0f} points."
    able = sum(each.is_present and each.points + 100 > top for each in standings)
    return lead + f" {able} players can still win." * (is_before_the_final and able > 1)


def _title_at_stake(board: Scoreboard) -> list[str]:
    if board.holder is None or board.night.is_over:
        return []
    holders = words.winners(list(board.holder.winners.values()))
    holder = f"👑 Title holder: **{holders}**, from night {board.holder.id}"
    return [holder, *map(record_line, board.records)]


def _title_settled(board: Scoreboard, winners: list[str]) -> list[str]:
    if board.holder is None:
        return []
    holders = list(board.holder.winners.values())
    if set(holders) == set(winners):
        return ["👑 The title is defended."]
    return [f"👑 The title passes from {words.winners(holders)}."] * set(holders).isdisjoint(
        winners
    )


def podium_screen(board: Scoreboard) -> Screen:
    top = [each for each in board.standings if each.place <= 3]
    rounds = words.counted(board.rounds_scored, "round")
    screen = Screen(title=f"{title(board)} is over", buttons=[[_link(board)]], tone=Tone.OVER)
    if not any(each.points for each in top):
        return replace(screen, lines=[f"Nobody scored in {rounds}, so there is no winner."])
    winners = words.winners([each.name for each in top if each.place == 1])
    is_level = any(each.place > 1 and each.points == top[0].points for each in top)
    places = [(each.place, each.name, f"{each.points:,.0f} points", each.username) for each in top]
    return replace(
        screen,
        lines=[
            f"🏆 **{winners}** won on {'the tie-break' if is_level else 'points'}, after {rounds}.",
            *_title_settled(board, [each.name for each in top if each.place == 1]),
            *(_line(board, each) for each in top[:MOST_ON_THE_PODIUM]),
        ],
        footer=TIE_BREAK * is_level,
        illustration=Picture.of(podium_picture, title(board), places),
        tone=Tone.GOOD,
    )


def _now(board: Scoreboard, checked_in: bool = False) -> Section:
    night = board.night
    if night.is_over:
        return Section(
            "Cancelled" if night.phase == Stage.CANCELLED else "Over", ["Thanks for playing."]
        )
    if night.phase == Stage.SIGN_UP:
        starts = (
            f"Starts {moment(night.starts_at, 'F')} ({moment(night.starts_at)}), "
            "or when the host presses **Start**."
        )
        dms = "Hands and reminders come by DM, unless you turn that off in `/settings`."
        dms = "It is played here, and only you see your hand." if night.in_room else dms
        return Section("Sign-up", [starts, dms])
    game = night.games[night.round - 1]
    heading = f"Round {night.round} of {len(night.games)}{', the final' * night.is_at_its_final}: "
    heading += game.title
    if night.stalled and not night.paused:
        state = "⏸️ It starts as soon as a player's other match ends."
    elif night.stalled:
        state = "⏸️ Waiting for two players to press **Check in**."
    elif night.paused:
        state = "⏸️ Paused until the host resumes."
    elif night.phase == Stage.CHECK_IN:
        longest = words.duration(CHECK_IN_SECONDS)
        state = f"Seats are given out {moment(night.due_at or 0)} (within {longest})."
        state = state if checked_in or night.round > 1 else f"Press **Check in** to play. {state}"
    else:
        return Section(heading, [game.pitch, *_under_way(board)])
    return Section(heading, [*words.rules(game), "", state])


def _under_way(board: Scoreboard) -> list[str]:
    where = f" at {board.tables_playing} of {words.counted(board.tables, 'table')}"
    lines = [f"Under way{where * (board.tables > 1)}."]
    best = max((each.net or 0 for each in board.standings), default=0)
    if best > 0:
        ahead = words.winners([each.name for each in board.standings if each.net == best])
        lines.append(f"Ahead in this round: **{ahead}**, on {words.signed(best)}.")
    return lines + ([words.big_moment(board.moment)] if board.moment else [])


def _standings(board: Scoreboard) -> Section:
    lines = [_line(board, each) for each in board.standings[:MOST_SHOWN]]
    if more := len(board.standings) - len(lines):
        lines.append(f"…and {more:,} more. **My hand** shows your place between rounds.")
    return Section(
        words.counted(len(board.standings), "player").capitalize(), lines or ["Nobody yet."]
    )


def _line(board: Scoreboard, each: Entrant) -> str:
    checking_in = board.night.phase == Stage.CHECK_IN
    return words.dotted(
        f"{words.rank(each.place) if board.rounds_scored else '▫️'} {words.plain(each.name, 20)}",
        f"**{each.points:,.0f}** points" if board.rounds_scored else "",
        "" if each.net is None else f"{words.signed(each.net)} this round",
        "left" if not each.present else ("✅" if each.ready else "⏳") * checking_in,
    )


def _buttons(board: Scoreboard) -> list[list[Button]]:
    night = board.night
    joining = _join(board, "Check in" if night.phase == Stage.CHECK_IN else "Join")
    leaving = Button("Leave", actions.LEAVE_NIGHT(night.id))
    if night.phase == Stage.SIGN_UP:
        return [
            [joining, leaving, Button("Start", actions.NIGHT_ORDER(night.id, "start"), "primary")]
        ]
    order = "resume" if night.paused else "pause"
    return [
        [joining, _my_hand(board), leaving],
        [Button(order.capitalize(), actions.NIGHT_ORDER(night.id, order))],
    ]


def _answers_to_a_call(board: Scoreboard) -> list[list[Button]]:
    return [[Button("Check in", actions.CHECK_IN(board.night.id), "success"), _link(board)]]


def _join(board: Scoreboard, label: str) -> Button:
    return Button(label, actions.JOIN_NIGHT(board.night.id), "success")


def _my_hand(board: Scoreboard) -> Button:
    return Button("My hand", actions.NIGHT_SEAT(board.night.id), "primary")


def _link(board: Scoreboard) -> Button:
    return link("Scoreboard", board.night.guild_id, board.night.channel_id, board.message_id)
