"""A game night's scoreboard, the posts between its rounds, and its podium."""

from dataclasses import replace

from bot.screens.core import actions, words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Button, Picture, Screen, Section, Tone, link
from bot.screens.events import knockouts
from bot.screens.events.night_history import record_line
from bot.screens.pictures.bracket import bracket_picture
from bot.screens.pictures.podium import podium_picture
from bot.services.core.transaction import moment
from bot.services.events.nights import CHECK_IN_SECONDS, Stage
from bot.services.events.scoreboards import Entrant, RoundResult, Scoreboard
from bot.services.party.progress import Standing
from engine.phrases import phrase, sentences

MOST_SHOWN, MOST_ON_THE_PODIUM = 20, 6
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
    if night.ranked:
        return say("Ranked game night {number}", number=night.id)
    return (
        say("Knockout night {number}", number=night.id)
        if night.is_knockout
        else say("Game night {number}", number=night.id)
    )


def scoreboard_screen(board: Scoreboard) -> Screen:
    night = board.night
    programme = " → ".join(
        f"**{say(game.title)}**" if number == night.round and not night.is_over else say(game.title)
        for number, game in enumerate(night.games, 1)
    )
    if night.is_knockout:
        programme = " → ".join(dict.fromkeys(say(game.title) for game in night.games))
    lines = [
        say("Hosted by {name}", name=words.plain(board.host_name)),
        programme,
        *_title_at_stake(board),
    ]
    if board.league:
        lines.insert(
            0,
            say(
                "**The final of {season}**, for its top {finalists}",
                season=board.league.name,
                finalists=night.finalists,
            ),
        )
    field = _standings(board)
    if board.bracket:
        field = knockouts.matches(board.bracket, night.round, board.nets)
    rules = say(SCORING) if not board.rounds_scored or night.is_over else ""
    return Screen(
        title=title(board),
        lines=lines,
        sections=[state_now(board), field],
        footer=say(knockouts.RULES) if night.is_knockout else rules,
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
        state = (
            say("This night was cancelled.")
            if night.phase == Stage.CANCELLED
            else say("This night has ended.")
        )
    elif board.bracket:
        is_in = mine and mine.present
        state = (
            say("✅ You are still in.")
            if is_in
            else say("You are not in the next round, but can watch.")
        )
        buttons = buttons if is_in else []
    elif board.league and mine is None:
        state, buttons = (
            say(
                "It is for the top {finalists} of {season}, whom I invite.",
                finalists=night.finalists,
                season=board.league.name,
            ),
            [],
        )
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
            title=say(
                "{title} · after the {stage}",
                title=title(board),
                stage=words.stage(number, bracket.rounds),
            ),
            sections=[knockouts.matches(bracket, each) for each in (number, number + 1)],
            buttons=[[link_to(board)]],
        )
    field, games = progress.in_the_round, board.night.games
    best = [each for each in field if each.net == field[0].net]
    lines = [say("Round {number} scores nothing.", number=number)]
    if best:
        winners, chips = (
            words.winners([names[each.member_id] for each in best]),
            words.signed(best[0].net or 0),
        )
        lines = [
            say(
                "🏆 Round {number} to **{winners}** on {chips}.",
                number=number,
                winners=winners,
                chips=chips,
            )
        ]
        if _has_climbed(best):
            moved = words.moved(best[0].place_before, best[0].place)
            lines = [
                say(
                    "🏆 Round {number} to **{winners}** on {chips}, {moved}.",
                    number=number,
                    winners=winners,
                    chips=chips,
                    moved=moved,
                )
            ]
        others = [each for each in progress.standings if each not in best and each.place_before]
        climber = max(others, key=lambda each: (each.place_before or 0) - each.place, default=None)
        if climber and _has_climbed([climber]):
            moved = words.moved(climber.place_before, climber.place)
            lines.append(
                say(
                    "📈 {name} is {moved}.", name=words.plain(names[climber.member_id]), moved=moved
                )
            )
        lines.append(_lead(result, is_before_the_final=number + 1 == len(games)))
    up_next = (
        say("The final") if number + 1 == len(games) else say("Round {number}", number=number + 1)
    )
    return Screen(
        title=say(
            "{title} · after round {number} of {count}",
            title=title(board),
            number=number,
            count=len(games),
        ),
        lines=lines,
        sections=[Section(f"{up_next}: {say(games[number].title)}", [say(games[number].pitch)])],
        buttons=[[join_button(board, say("Join")), link_to(board)]],
    )


def _has_climbed(who: list[Standing]) -> bool:
    return len(who) == 1 and who[0].place < (who[0].place_before or 0)


def _lead(result: RoundResult, is_before_the_final: bool) -> str:
    standings = result.progress.standings
    top = max(each.points for each in standings)
    leaders = [result.names[each.member_id] for each in standings if each.points == top]
    lead = say_plural(
        "👑 {names} leads on {points:,.0f} points.",
        "👑 {names} lead on {points:,.0f} points.",
        len(leaders),
        names=words.winners(leaders),
        points=top,
    )
    able = sum(each.is_present and each.points + 100 > top for each in standings)
    return words.spaced(
        lead, say("{able} players can still win.", able=able) * (is_before_the_final and able > 1)
    )


def _title_at_stake(board: Scoreboard) -> list[str]:
    if board.holder is None or board.night.is_over:
        return []
    holders = words.winners(list(board.holder.winners.values()))
    holder = say(
        "👑 Title holder: **{holders}**, from night {number}",
        holders=holders,
        number=board.holder.id,
    )
    return [holder, *map(record_line, board.records)]


def _title_settled(board: Scoreboard, winners: list[str]) -> list[str]:
    if board.holder is None:
        return []
    holders = list(board.holder.winners.values())
    if set(holders) == set(winners):
        return [say("👑 The title is defended.")]
    return [say("👑 The title passes from {names}.", names=words.winners(holders))] * set(
        holders
    ).isdisjoint(winners)


def podium_screen(board: Scoreboard) -> Screen:
    top = [each for each in board.standings if each.place <= 3]
    rounds = words.rounds(board.rounds_scored)
    buttons = [[link_to(board), _download(board)]]
    screen = Screen(
        title=say("{title} is over", title=title(board)), buttons=buttons, tone=Tone.OVER
    )
    if bracket := board.bracket:
        lines = [say("The final of {season}", season=board.league.name)] if board.league else []
        lines += knockouts.outcome(bracket)
        lines += _title_settled(board, [bracket.champion.name]) if bracket.champion else []
        return replace(screen, lines=lines, picture=_bracket(board), tone=Tone.GOOD)
    if not any(each.points for each in top):
        return replace(
            screen, lines=[say("Nobody scored in {rounds}, so there is no winner.", rounds=rounds)]
        )
    first = [each.name for each in top if each.place == 1]
    values = {"names": words.winners(first), "rounds": rounds}
    is_level = any(each.place > 1 and each.points == top[0].points for each in top)
    places = [
        (each.place, each.name, say("{points:,.0f} points", points=each.points), each.username)
        for each in top
    ]
    return replace(
        screen,
        lines=[
            say_plural(
                "🏆 **{names}** won on the tie-break, after {rounds}.",
                "🏆 **{names}** won on the tie-break, after {rounds}.",
                len(first),
                **values,
            )
            if is_level
            else say_plural(
                "🏆 **{names}** won on points, after {rounds}.",
                "🏆 **{names}** won on points, after {rounds}.",
                len(first),
                **values,
            ),
            *_title_settled(board, first),
            *(_line(board, each) for each in top[:MOST_ON_THE_PODIUM]),
        ],
        footer=say(TIE_BREAK) * is_level,
        illustration=Picture.of(podium_picture, title(board), places),
        tone=Tone.GOOD,
    )


def state_now(board: Scoreboard, checked_in: bool = False) -> Section:
    night = board.night
    if night.is_over:
        return Section(
            say("Cancelled") if night.phase == Stage.CANCELLED else say("Over"),
            [say("Thanks for playing.")],
        )
    if night.phase == Stage.SIGN_UP:
        starts = say(
            "Starts {date} ({soon}), or when the host presses **Start**.",
            date=moment(night.starts_at, "F"),
            soon=moment(night.starts_at),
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
            if checked_in or night.round > 1 or board.bracket
            else words.spaced(say("Press **Check in** to play."), state)
        )
    else:
        return Section(heading, [say(game.pitch), *_under_way(board)])
    return Section(heading, [*words.rules(game), "", state])


def _round_name(board: Scoreboard) -> str:
    night, number, total = board.night, board.night.round, len(board.night.games)
    if not night.is_knockout:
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
    best = max((each.net or 0 for each in board.standings), default=0)
    if best > 0 and not board.bracket:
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
    lines = [_line(board, each) for each in board.standings[:MOST_SHOWN]]
    if more := len(board.standings) - len(lines):
        lines.append(
            say("…and {more:,} more. **My hand** shows your place between rounds.", more=more)
        )
    return Section(words.players(len(board.standings)), lines or [say("Nobody yet.")])


def _line(board: Scoreboard, each: Entrant) -> str:
    checking_in = board.night.phase == Stage.CHECK_IN
    return words.dotted(
        f"{words.rank(each.place) if board.rounds_scored else '▫️'} {words.plain(each.name, 20)}",
        say("**{points:,.0f}** points", points=each.points) if board.rounds_scored else "",
        "" if each.net is None else say("{chips} this round", chips=words.signed(each.net)),
        say("left") if not each.present else ("✅" if each.ready else "⏳") * checking_in,
    )


def _buttons(board: Scoreboard) -> list[list[Button]]:
    night = board.night
    joining = join_button(board, say("Check in") if night.phase == Stage.CHECK_IN else say("Join"))
    leaving = Button(say("Leave"), actions.LEAVE_NIGHT(night.id))
    if night.phase == Stage.SIGN_UP:
        start = Button(say("Start"), actions.NIGHT_ORDER(night.id, "start"), "primary")
        notify = [Button(say("Notify me"), actions.NOTIFY_ME(night.id))]
        return [[joining, leaving, start], notify if night.notifies else []]
    order = "resume" if night.paused else "pause"
    return [
        [joining, _my_hand(board), leaving],
        [
            Button(
                say("Resume") if night.paused else say("Pause"),
                actions.NIGHT_ORDER(night.id, order),
            )
        ],
    ]


def _download(board: Scoreboard) -> Button:
    return Button(say("Download data"), actions.NIGHT_DATA(board.night.guild_id, board.night.id))


def join_button(board: Scoreboard, label: str) -> Button:
    return Button(label, actions.JOIN_NIGHT(board.night.id), "success")


def _my_hand(board: Scoreboard) -> Button:
    return Button(say("My hand"), actions.NIGHT_SEAT(board.night.id), "primary")


def link_to(board: Scoreboard) -> Button:
    return link(say("Scoreboard"), board.night.guild_id, board.night.channel_id, board.message_id)
