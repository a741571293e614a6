"""A game night's scoreboard, and where one player stands in it."""

from bot.screens.competitions import knockouts, standings
from bot.screens.competitions.night_history import record_line
from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Picture, Screen, Section, Tone, link
from bot.screens.pictures.bracket import bracket_picture
from bot.screens.play import following
from bot.services.competitions.scoreboards import Entrant, Scoreboard
from bot.services.core.transaction import moment
from bot.services.nights.advancing import CHECK_IN_SECONDS
from bot.services.nights.nights import Stage
from engine.phrases import phrase, sentences

MOST_SHOWN = 20
TIE_BREAK = phrase("Ties go to more rounds won, then to the better latest round.")
SCORING = sentences(
    phrase("In each round, whoever wins the most chips gets 100 points, down to 0 for last."),
    TIE_BREAK,
)
ORDERS = {
    "start": phrase("The night is starting."),
    "pause": phrase("Paused. Tables stop after the hand in play."),
    "resume": phrase("The night goes on."),
    "skip": phrase("That round is skipped, and scores nothing."),
    "cancel": phrase("The night is cancelled."),
}


def title(board: Scoreboard) -> str:
    night = board.night
    if night.finalists:
        return say("Final night {number}", number=night.id)
    if night.ranked:
        return say("Ranked game night {number}", number=night.id)
    return (
        say("Knockout night {number}", number=night.id)
        if not night.rules.is_for_all
        else say("Game night {number}", number=night.id)
    )


def scoreboard_screen(board: Scoreboard) -> Screen:
    night = board.night
    programme = " → ".join(
        f"**{say(game.title)}**" if number == night.round and not night.is_over else say(game.title)
        for number, game in enumerate(night.games, 1)
    )
    if not night.rules.is_for_all:
        programme = " → ".join(dict.fromkeys(say(game.title) for game in night.games))
    lines = [
        say("Hosted by {name}", name=words.plain(board.host_name)),
        programme,
        *_title_at_stake(board),
    ]
    if board.season:
        lines.insert(
            0,
            say(
                "**The final of {season}**, for its top {finalists}",
                season=standings.name(board.season),
                finalists=night.finalists,
            ),
        )
    if board.reserves and not night.is_over:
        reserves = words.winners(board.reserves)
        lines.append(
            say(
                "Next in the table: {names}. They can press **Join**, and play if a finalist does "
                "not check in.",
                names=reserves,
            )
        )
    lines += words.corrected(night.corrected_at)
    field = _standings(board)
    if board.draw:
        field = knockouts.matches(board.draw, night.round, board.nets)
    play = following.sections(night.games[night.round - 1], board.glimpse) if board.glimpse else []
    rules = say(SCORING) if not board.rounds_scored or night.is_over else ""
    if rules and night.weight_of(len(night.planned)) > 1:
        rules = words.spaced(rules, say("The last round counts double."))
    return Screen(
        title=title(board),
        lines=lines,
        sections=[state_now(board), *play, field],
        footer=say(knockouts.RULES) if not night.rules.is_for_all else rules,
        buttons=[[download_button(board)]] * bool(night.round)
        if night.is_over
        else _buttons(board),
        illustration=None if night.is_over else picture_of(board),
        tone=Tone.OVER if night.is_over else Tone.CALM,
    )


def picture_of(board: Scoreboard) -> Picture | None:
    return board.draw and Picture.of(bracket_picture, title(board), board.draw)


def own_screen(board: Scoreboard, user: str) -> Screen:
    """Where one player stands, when they have no table to show."""
    night = board.night
    mine = next((each for each in board.standings if each.user == user), None)
    ready = bool(mine and mine.present and mine.ready)
    buttons = [_my_hand(board)]
    champions = [each.name for each in board.standings if each.place == 1]
    if night.phase == Stage.OVER and champions:
        state = "\n".join(words.night_outcome(champions, mine.place if mine else None))
    elif night.is_over:
        state = (
            say("This night was cancelled.")
            if night.phase == Stage.CANCELLED
            else say("This night has ended.")
        )
    elif board.draw and not (mine and mine.present):
        state, buttons = say("You are not in the next round, but can watch."), []
    elif board.draw and mine and mine.member_id in knockouts.byes(board.draw, night.round):
        state = say(
            "✅ You have a bye, so you go through to the next round. The scoreboard shows the play."
        )
    elif board.draw:
        state = say("✅ You are still in.")
    elif board.season and mine is None:
        state, buttons = (
            say(
                "It is for the top {finalists} of {season}, whom I invite.",
                finalists=night.finalists,
                season=standings.name(board.season),
            ),
            [],
        )
    elif night.finalists and mine and mine.present and mine.is_reserve:
        state = say("You are a reserve. Check in on time, and you play if a finalist does not.")
        buttons = []
    elif night.is_in_last_round:
        state = say("The last round is under way, so there is no other to check in for.")
    elif mine is None or not mine.present:
        state = say("You are not playing. Press **Join** to be in the next round.")
        buttons = [join_button(board, say("Join"))]
    elif night.phase == Stage.PLAYING and (ready or mine.net is not None):
        state = say("✅ You are checked in for the next round.")
    elif ready and night.in_room:
        state = say("✅ You are checked in for the night. Your hand comes here.")
    elif ready:
        state = say(
            "✅ You are checked in for the night. Your hand comes by DM, or behind **My hand**."
        )
    elif night.phase == Stage.SIGN_UP:
        state = say("You are signed up, and will get a reminder ten minutes before.")
        buttons = []
    else:
        state = say("Press **Check in** to be in the next round.")
        buttons.insert(0, join_button(board, say("Check in")))
    way_back = link_to(board)
    if night.phase == Stage.PLAYING:
        way_back = way_back._replace(label=say("Follow the play"))
    return Screen(
        title=title(board),
        lines=[
            state,
            *(
                [entrant_line(board, mine)]
                if mine and board.rounds_scored and not board.draw
                else []
            ),
        ],
        sections=[state_now(board, checked_in=ready)],
        buttons=[[*([] if night.is_over else buttons), way_back]],
    )


def _title_at_stake(board: Scoreboard) -> list[str]:
    if board.holder is None or board.night.is_over or board.season:
        return []
    holders = words.winners(list(board.holder.winners.values()))
    holder = say(
        "👑 Title holder: **{holders}**, won on {date}",
        holders=holders,
        date=moment(board.holder.at, "d"),
    )
    return [holder, *map(record_line, board.records)]


def state_now(board: Scoreboard, checked_in: bool = False) -> Section:
    night = board.night
    if night.is_over:
        return Section(
            say("Cancelled") if night.phase == Stage.CANCELLED else say("Over"),
            [say("Thanks for playing.")],
        )
    if night.phase == Stage.SIGN_UP:
        at = {"date": moment(night.starts_at, "F"), "soon": moment(night.starts_at)}
        starts = (
            say("Starts {date} ({soon}). Be here then, and press **Check in**.", **at)
            if night.finalists
            else say("Starts {date} ({soon}), or when the host presses **Start**.", **at)
        )
        dms = say("Hands and reminders come by DM, unless you turn that off in `/settings`.")
        dms = say("It is played here, and only you see your hand.") if night.in_room else dms
        repeats = (
            say("🔁 It repeats every week.")
            if night.repeat_days == 7
            else say("🔁 It repeats every other week.")
        )
        return Section(say("Sign-up"), [starts, *[repeats] * night.plans_next, dms])
    game = night.games[night.round - 1]
    heading = f"{_round_name(board)}: {say(game.title)}"
    if night.stalled and not night.paused:
        state = say("⏸️ It starts as soon as a player's other match ends.")
    elif night.stalled:
        state = say("⏸️ Waiting for two players to press **Check in**.")
    elif night.paused:
        state = say("⏸️ Paused until the host resumes.")
    elif night.phase == Stage.CHECK_IN:
        longest = words.duration(CHECK_IN_SECONDS)
        state = say(
            "Seats are given out {time} (within {longest}).",
            time=moment(night.due_at or 0),
            longest=longest,
        )
        state = (
            state
            if checked_in or night.round > 1 or board.draw
            else words.spaced(say("Press **Check in** to play."), state)
        )
    else:
        return Section(heading, [say(game.pitch), *_under_way(board)])
    return Section(heading, [*words.rules(game), "", state])


def _round_name(board: Scoreboard) -> str:
    night, number, total = board.night, board.night.round, len(board.night.games)
    if night.weight_of(number) > 1:
        return say("Round {number} of {total}, for double points", number=number, total=total)
    if night.rules.is_for_all:
        return (
            say("Round {number} of {total}, the final", number=number, total=total)
            if night.is_at_its_final
            else say("Round {number} of {total}", number=number, total=total)
        )
    if not night.bracket_rounds:
        return say("The draw")
    stage = words.stage(number, night.bracket_rounds)
    return (
        say("A tie-break in the {stage}", stage=stage)
        if board.is_tie_break
        else say("The {stage}", stage=stage)
    )


def _under_way(board: Scoreboard) -> list[str]:
    playing, tables = board.tables_playing, board.tables
    lines = [
        say("Under way at {playing} of {tables:,} tables.", playing=playing, tables=tables)
        if tables > 1
        else say("Under way.")
    ]
    if board.hands_left:
        lines.append(say("Up to {hands} to go.", hands=words.hands(board.hands_left)))
    best = max((each.net or 0 for each in board.standings), default=0)
    if best > 0 and not board.draw:
        ahead = words.winners([each.name for each in board.standings if each.net == best])
        lines.append(
            say(
                "Ahead in this round: **{ahead}**, on {chips}.",
                ahead=ahead,
                chips=words.signed(best),
            )
        )
    return lines + ([words.big_moment(board.moment)] if board.moment else [])


def _standings(board: Scoreboard) -> Section:
    lines = [entrant_line(board, each) for each in board.standings[:MOST_SHOWN]]
    if more := len(board.standings) - len(lines):
        lines.append(
            say("…and {more:,} more. **My hand** shows your place between rounds.", more=more)
        )
    return Section(words.players(len(board.standings)), lines or [say("Nobody yet.")])


def entrant_line(board: Scoreboard, each: Entrant) -> str:
    checking_in = board.night.phase == Stage.CHECK_IN
    return words.dotted(
        f"{words.rank(each.place) if each.place else '▫️'} {words.plain(each.name, 20)}",
        say("**{points:,.0f}** points", points=each.points) if each.place else "",
        "" if each.net is None else say("{chips} this round", chips=words.signed(each.net)),
        say("reserve") if each.is_reserve else "",
        say("left") if not each.present else ("✅" if each.ready else "⏳") * checking_in,
    )


def _buttons(board: Scoreboard) -> list[list[Button]]:
    night = board.night
    joining = join_button(board, say("Check in") if night.phase == Stage.CHECK_IN else say("Join"))
    leaving = Button(say("Leave"), actions.LEAVE_NIGHT(night.id))
    host = Button(say("Host"), actions.NIGHT_MENU(night.id))
    if night.phase == Stage.SIGN_UP and night.finalists:
        return [[joining, leaving, host]]  # An early start would put out whoever is not there yet.
    if night.phase == Stage.SIGN_UP:
        start = Button(say("Start"), actions.NIGHT_ORDER(night.id, "start"), "primary")
        notify = [Button(say("Notify me"), actions.NOTIFY_ME(night.id))] if night.notifies else []
        return [[joining, leaving, start], [*notify, host]]
    return [[joining, _my_hand(board), leaving], [host]]


def download_button(board: Scoreboard) -> Button:
    return Button(say("Download data"), actions.NIGHT_DATA(board.night.guild_id, board.night.id))


def join_button(board: Scoreboard, label: str) -> Button:
    return Button(label, actions.JOIN_NIGHT(board.night.id), "success")


def _my_hand(board: Scoreboard) -> Button:
    return Button(say("My hand"), actions.NIGHT_SEAT(board.night.id), "primary")


def link_to(board: Scoreboard) -> Button:
    return link(say("Scoreboard"), board.night.guild_id, board.night.channel_id, board.message_id)
