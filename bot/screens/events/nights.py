"""A game night's scoreboard, the posts between its rounds, and its podium."""

from dataclasses import replace

from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Picture, Screen, Section, Tone, link
from bot.screens.events import knockouts
from bot.screens.events.night_history import record_line
from bot.screens.pictures.bracket import bracket_picture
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
    night = board.night
    kind = "Ranked game" if night.ranked else "Knockout" if night.is_knockout else "Game"
    return f"{kind} night {night.id}"


def scoreboard_screen(board: Scoreboard) -> Screen:
    night = board.night
    programme = " → ".join(
        f"**{game.title}**" if number == night.round and not night.is_over else game.title
        for number, game in enumerate(night.games, 1)
    )
    if night.is_knockout:
        programme = " → ".join(dict.fromkeys(game.title for game in night.games))
    lines = [f"Hosted by {words.plain(board.host_name)}", programme, *_title_at_stake(board)]
    if board.league:
        lines.insert(0, f"**The final of {board.league.name}**, for its top {night.finalists}")
    field = _standings(board)
    if board.bracket:
        field = knockouts.matches(board.bracket, night.round, board.nets)
    rules = SCORING if not board.rounds_scored or night.is_over else ""
    return Screen(
        title=title(board),
        lines=lines,
        sections=[state_now(board), field],
        footer=knockouts.RULES if night.is_knockout else rules,
        buttons=[[_download(board)]] * bool(night.round) if night.is_over else _buttons(board),
        illustration=None if night.is_over else _bracket(board),
        tone=Tone.OVER if night.is_over else Tone.CALM,
    )


def _bracket(board: Scoreboard) -> Picture | None:
    return board.bracket and Picture.of(bracket_picture, title(board), board.bracket)


def own_screen(board: Scoreboard, user: str) -> Screen:
    """Where one player stands, when they have no table to show."""
    night = board.night
    mine = next((each for each in board.standings if each.user == user), None)
    ready = bool(mine and mine.present and mine.ready)
    buttons = [_my_hand(board)]
    if night.is_over:
        state = f"This night {'was cancelled' if night.phase == Stage.CANCELLED else 'has ended'}."
    elif board.bracket:
        is_in = mine and mine.present
        state = "✅ You are still in." if is_in else "You are not in the next round, but can watch."
        buttons = buttons if is_in else []
    elif board.league and mine is None:
        state, buttons = (
            f"It is for the top {night.finalists} of {board.league.name}, whom I invite.",
            [],
        )
    elif night.is_in_last_round:
        state = "The last round is under way, so there is no other to check in for."
    elif mine is None or not mine.present:
        state = "You are not playing. Press **Join** to be in the next round."
        buttons = [join_button(board, "Join")]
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
        buttons.insert(0, join_button(board, "Check in"))
    return Screen(
        title=title(board),
        lines=[
            state,
            *([_line(board, mine)] if mine and board.rounds_scored and not board.bracket else []),
        ],
        sections=[state_now(board, checked_in=ready)],
        buttons=[[*([] if night.is_over else buttons), link_to(board)]],
    )


def round_screen(result: RoundResult) -> Screen:
    board, number, progress, names = result
    if bracket := board.bracket:
        return Screen(
            title=f"{title(board)} · after the {words.stage(number, bracket.rounds)}",
            sections=[knockouts.matches(bracket, each) for each in (number, number + 1)],
            buttons=[[link_to(board)]],
        )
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
        buttons=[[join_button(board, "Join"), link_to(board)]],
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
    buttons = [[link_to(board), _download(board)]]
    screen = Screen(title=f"{title(board)} is over", buttons=buttons, tone=Tone.OVER)
    if bracket := board.bracket:
        lines = [f"The final of {board.league.name}"] if board.league else []
        lines += knockouts.outcome(bracket)
        lines += _title_settled(board, [bracket.champion.name]) if bracket.champion else []
        return replace(screen, lines=lines, picture=_bracket(board), tone=Tone.GOOD)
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


def state_now(board: Scoreboard, checked_in: bool = False) -> Section:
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
        how_often = "every week" if night.repeat_days == 7 else "every other week"
        return Section(
            "Sign-up", [starts, *[f"🔁 It repeats {how_often}."] * night.plans_next, dms]
        )
    game = night.games[night.round - 1]
    heading = f"Round {night.round} of {len(night.games)}{', the final' * night.is_at_its_final}: "
    if night.is_knockout:
        stage = words.stage(night.round, night.bracket_rounds) if night.bracket_rounds else "draw"
        heading = f"A tie-break in the {stage}: " if board.is_tie_break else f"The {stage}: "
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
        state = (
            state
            if checked_in or night.round > 1 or board.bracket
            else f"Press **Check in** to play. {state}"
        )
    else:
        return Section(heading, [game.pitch, *_under_way(board)])
    return Section(heading, [*words.rules(game), "", state])


def _under_way(board: Scoreboard) -> list[str]:
    where = f" at {board.tables_playing} of {words.counted(board.tables, 'table')}"
    lines = [f"Under way{where * (board.tables > 1)}."]
    best = max((each.net or 0 for each in board.standings), default=0)
    if best > 0 and not board.bracket:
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
    joining = join_button(board, "Check in" if night.phase == Stage.CHECK_IN else "Join")
    leaving = Button("Leave", actions.LEAVE_NIGHT(night.id))
    if night.phase == Stage.SIGN_UP:
        start = Button("Start", actions.NIGHT_ORDER(night.id, "start"), "primary")
        notify = [Button("Notify me", actions.NOTIFY_ME(night.id))]
        return [[joining, leaving, start], *[notify] * bool(night.role_id and night.offers_role)]
    order = "resume" if night.paused else "pause"
    return [
        [joining, _my_hand(board), leaving],
        [Button(order.capitalize(), actions.NIGHT_ORDER(night.id, order))],
    ]


def _download(board: Scoreboard) -> Button:
    return Button("Download data", actions.NIGHT_DATA(board.night.guild_id, board.night.id))


def join_button(board: Scoreboard, label: str) -> Button:
    return Button(label, actions.JOIN_NIGHT(board.night.id), "success")


def _my_hand(board: Scoreboard) -> Button:
    return Button("My hand", actions.NIGHT_SEAT(board.night.id), "primary")


def link_to(board: Scoreboard) -> Button:
    return link("Scoreboard", board.night.guild_id, board.night.channel_id, board.message_id)
