"""One player's private screen: the same by DM and behind the My hand button."""

from itertools import pairwise

from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Screen, Section, Tone, link
from bot.screens.play import buttons, following, labels, night_news, reveal
from bot.screens.play.illustrations import illustration
from bot.screens.play.summary import sitting
from bot.screens.play.table import drum_roll_screen
from bot.services.core.wording import restored
from bot.services.play import clock
from bot.services.play.dealer import MISSES_TO_SIT_OUT
from bot.services.play.seating import MOVES_STAND
from bot.services.play.tables import Ending, Phase, Status
from bot.services.views.hand_views import HandView, Offer
from bot.services.views.table_views import SeatView, TableView
from engine.circuit.stages import STAGES
from engine.game import AnyGame
from engine.phrases import phrase
from engine.stories import hidden_bluff

METER = 10
_NO_POINTS = phrase("You can play on, but this table now gives you no points.")

Part = tuple[list[Section], list[list[Button]]]


def seat_screen(table: TableView, seat: SeatView) -> Screen:
    is_brief = is_beside_the_table(table)
    if table.is_drum_roll and not is_brief:
        return drum_roll_screen(table)
    if table.is_drum_roll:
        return Screen(title=labels.title(table), lines=[say("🥁 A shoot-out…")], tone=Tone.ACT)
    # The newest part comes last, beside its buttons, where a phone's screen is.
    now, rows = _now(table, seat)
    rows[-1] += bluff_button(table, seat)
    sections = []
    if not is_brief:
        rows[-1] += buttons.review(table, seat.last)
        if _is_host(table, seat):
            rows[-1].append(buttons.host(table))
        elif seat.hand and seat.sitter.status != Status.LEFT and not table.contest:
            rows[-1] += buttons.leave_or_stay(table, seat)
        if table.is_public:
            rows[-1].append(link(say("Table"), table.guild_id, table.channel_id, table.message_id))
        if last := seat.last or table.last:
            is_pictured = table.has_pictures and table.phase != Phase.CLOSED
            sections.append(reveal.reveal(table.terms.game, last, table.story, is_pictured))
    if seat.sitter.remark and not table.terms.lesson:
        sections.append(Section(say("The shark says"), [say(restored(seat.sitter.remark))]))
    has_no_lobby = bool(table.contest or table.terms.lesson)
    if has_no_lobby and not is_brief and (table.last is None or table.phase == Phase.CLOSED):
        rows[-1].append(buttons.fair_deal(table))
    return Screen(
        title=labels.title(table),
        lines=_preamble(table, seat, is_brief),
        sections=[*sections, *now],
        footer="" if is_brief and seat.hand else _footer(table, seat),
        buttons=[*rows[:-1], rows[-1][:5], rows[-1][5:]][:5],
        tone=_tone(table, seat),
        illustration=None if is_brief else illustration(table),
        under_the_picture=len(now) if table.hand else 0,
    )


def is_beside_the_table(table: TableView) -> bool:
    """Whether the public table is in the same channel, so that its reveal need not be repeated."""
    is_in_a_thread = table.contest and table.contest.channel_id != table.channel_id
    is_shown = table.is_public and not table.missing_permissions
    return table.terms.in_room and is_shown and not is_in_a_thread


def _is_host(table: TableView, seat: SeatView) -> bool:
    is_casual = not (table.contest or table.terms.lesson)
    return is_casual and table.phase != Phase.CLOSED and table.host_id == seat.sitter.member_id


def bluff_button(table: TableView, seat: SeatView) -> list[Button]:
    own, public = seat.last, table.last
    if not (own and public and own.result) or table.terms.lesson:
        return []
    is_bluff = bool(hidden_bluff(table.terms.game, own.view, public.view, own.result))
    return [
        Button(say("Show my bluff"), actions.SHOW_BLUFF(table.id, own.number), "danger")
    ] * is_bluff


def elsewhere_screen(table: TableView) -> Screen:
    return Screen(
        note=say(
            "Your hand at {title} is now in my reply to your last move.", title=labels.title(table)
        ),
        buttons=[[Button(say("Show it here"), actions.SEAT_HERE(table.id), "primary")]],
    )


def holding(game: AnyGame, hand: HandView) -> list[str]:
    """What a seat is, what it holds, and where the hand stands."""
    return [*_own_part(game, hand), *reveal.situation(game, hand)]


def _own_part(game: AnyGame, hand: HandView) -> list[str]:
    held, seat, lines = hand.view.hand, hand.view.seat, []
    if game.roles and seat is not None:
        role = say(game.roles[seat])
        lines.append(say("You are the **{role}**.", role=role))
    if held is not None:
        hint = say(game.hand_hint(held))
        shown = say("Your hand: **{hand}**", hand=game.held_text(held))
        lines.append(words.spaced(shown, _gauge(game, held), hint and f"({hint})"))
    return lines


def _gauge(game: AnyGame, hand: int) -> str:
    look = game.hand_look(hand)
    full = round(METER * look.strength)
    marks = {"meter": "▰▱", "bullets": "●○"}.get(look.kind)
    return marks[0] * full + marks[1] * (METER - full) if marks else "♥️" * (look.kind == "card")


def _preamble(table: TableView, seat: SeatView, is_brief: bool) -> list[str]:
    if table.terms.lesson:
        clue = STAGES[table.terms.lesson].clue
        return [] if table.phase == Phase.CLOSED else [f"🔍 {say(clue)}"]
    lines = (
        [] if table.terms.in_room else [f"{words.plain(table.guild_name)} · <#{table.channel_id}>"]
    )
    was_refused = seat.sitter.wants_dms and seat.sitter.member_id in table.without_dms
    if was_refused and not table.terms.in_room and table.hand_number == 1:
        lines.append(say("Discord would not let me DM you, so your hand comes here."))
    if table.missing_permissions and table.host_id == seat.sitter.member_id:
        lines.append(
            say(
                "⚠️ I cannot update the table there. Ask a moderator for: {missing_permissions}.",
                missing_permissions=table.missing_permissions,
            )
        )
    return lines if is_brief else lines + reveal.rivalry(table, seat.sitter.member_id)


def _now(table: TableView, seat: SeatView) -> Part:
    if table.phase == Phase.CLOSED:
        return _at_the_end(table, seat)
    if seat.hand and seat.sitter.status != Status.LEFT:
        return _in_hand(table, seat, seat.hand)
    if seat.sitter.status != Status.SEATED:
        return _sitting_out(table, seat)
    leave = buttons.leave(table)
    if table.phase == Phase.LOBBY:
        hosting = table.host_id == seat.sitter.member_id and table.guest is None
        advice = (
            say("Press **Start** when all are in.") if hosting else say("The host will start it.")
        )
        row = [buttons.start(table), leave] if hosting else [leave]
        return [Section(say("You are in the lobby"), [advice])], [row]
    if table.phase == Phase.HAND:
        return [Section(say("You have a seat"), [say("You will be dealt in next.")])], [[leave]]
    if table.phase == Phase.IDLE:
        return [Section(say("Paused"), [say("The next hand comes when the night goes on.")])], [
            [leave]
        ]
    return [Section(say("Up next"), [say(labels.NEXT_HAND)])], [[leave]]


def _own_result(seat: SeatView) -> list[str]:
    if not (seat.last and seat.last.result and seat.last.view.seat is not None):
        return []
    if seat.last.is_warm_up:
        return []
    chips = words.signed(seat.last.result.payoffs[seat.last.view.seat])
    return [say("Last hand: **{chips}**", chips=chips)]


def _at_the_end(table: TableView, seat: SeatView) -> Part:
    if table.terms.lesson:
        return _after_a_stage(table, seat, table.terms.lesson)
    ending, totals = (
        say(labels.ENDINGS[table.ending]),
        reveal.standings(table, seat.sitter.member_id),
    )
    sections = [Section(say("Table closed"), [ending, *totals.lines]), *reveal.awards(table)]
    sections += sitting(table)
    if is_beside_the_table(table):
        own = [line for line in totals.lines if line.endswith(words.own_row(" ", True)[1:])]
        sections = [Section(say("Table closed"), own or [ending])]
    if table.contest:
        sections += night_news.sections(table.contest, seat.sitter)
        if table.glimpse and table.glimpse.table_id != table.id:
            sections += following.sections(table.terms.game, table.glimpse)
    return sections, [
        [*buttons.play_again(table), *night_news.check_in(table.contest, seat.sitter)]
    ]


def _after_a_stage(table: TableView, seat: SeatView, key: str) -> Part:
    debrief = seat.sitter.remark if table.ending == Ending.FINISHED else None
    said = restored(debrief) if debrief else labels.ENDINGS[table.ending]
    row = [Button(say("Try again"), actions.LEARN(key), "primary")]
    if following := dict(pairwise(STAGES)).get(key):
        row.insert(0, Button(say("Next rival"), actions.LEARN(following), "success"))
    return [Section(say("Debrief"), say(said).splitlines())], [
        row,
        [Button(say("All rivals"), actions.CIRCUIT())],
    ]


def _in_hand(table: TableView, seat: SeatView, hand: HandView) -> Part:
    game, ask = table.terms.game, hand.ask
    if is_beside_the_table(table) and table.hand and table.hand.offer:
        return _under_the_moves(table, seat, hand)
    heading = labels.hand_heading(table)
    lines, rules = holding(game, hand), [buttons.rules(table)] * (not is_beside_the_table(table))
    if hand.number <= table.warm_up and hand.step == 0:
        lines = [*words.rules(game), "", *lines]
    if seat.sitter.is_going or table.ending:
        lines += _last_call(table, seat, hand)
    deadline = labels.deadline(table)
    if ask is None:
        awaited = [name for at, name in enumerate(reveal.names(hand)) if at in hand.waiting]
        if len(awaited) == 1:
            lines.append(
                say(
                    "Waiting for {others}: time runs out {deadline}.",
                    others=awaited[0],
                    deadline=deadline,
                )
            )
        else:
            lines.append(say("The others play on.") if awaited else say("The bots play on…"))
        return [Section(heading, lines)], [rules]
    chosen = ask.default if hand.move is None and ask.standing else hand.move
    if chosen is None:
        lines += [say(game.pitch)] if (hand.number, hand.step, table.warm_up) == (1, 0, 0) else []
        lines += [say(ask.prompt), say("Time runs out {deadline}.", deadline=deadline)]
    elif hand.paced:
        lines += [say("✅ You {move}.", move=game.answer_text(hand.view, chosen)), say(ask.prompt)]
    else:
        lines.append(say("✅ You {move}.", move=game.answer_text(hand.view, chosen)))
        lines.append(
            say(
                "You can change it until all have moved, or time runs out {deadline}.",
                deadline=deadline,
            )
        )
    quick, other = buttons.moves(table, hand, Offer.of(ask), chosen)
    return [Section(heading, lines)], [*quick, [*other, *rules]]


def _under_the_moves(table: TableView, seat: SeatView, hand: HandView) -> Part:
    """Only what is the seat's own. The table just above has the moves, the clock and the score."""
    game, ask = table.terms.game, hand.ask
    result = _own_result(seat) if hand.follows_a_reveal and hand.move is None else []
    lines, row = [*result, *_own_part(game, hand)], []
    chosen = ask.default if ask and ask.standing and hand.move is None else hand.move
    is_first = (hand.number, hand.step) == (1, 0)
    if is_first:
        lines.append(say(game.pitch))
        row.append(buttons.rules(table))
    elif not clock.is_live(table.terms.timer) and not bluff_button(table, seat):
        row.append(link(say("Table"), table.guild_id, table.channel_id, table.message_id))
    if ask is None:
        lines.append(say("The others play on."))
    elif chosen is not None:
        lines.append(say("✅ You {move}.", move=game.answer_text(hand.view, chosen)))
    elif not result:  # Whoever has just played a hand knows where its buttons are.
        if is_first and ask.verb == "pick" and not reveal.situation(game, hand):
            lines.append(say(ask.prompt))  # Otherwise the table says what may be played.
        lines.append(say("Choose on the table."))
    if seat.sitter.is_going:
        lines += _last_call(table, seat, hand)
    return [Section(labels.hand_heading(table), lines)], [row]


def _last_call(table: TableView, seat: SeatView, hand: HandView) -> list[str]:
    if hand.number % table.terms.game.round_hands:
        lines = [say("You play on until everyone has had each role.")]
    else:
        lines = [say("This is your last hand at this table.")]
    is_to_move = hand.ask and hand.move is None and not hand.paced
    if seat.sitter.leaving and is_to_move and not table.ending:  # Ending has cut the timer already.
        length = words.duration(clock.LAST_CALL_SECONDS)
        lines.append(say("Once the others have moved, you have {length} at most.", length=length))
    return lines


def _sitting_out(table: TableView, seat: SeatView) -> Part:
    terms, status, leave = table.terms, seat.sitter.status, buttons.leave(table)
    if status == Status.LEFT and seat.sitter.kicked:
        return [
            Section(say("You were removed from this table"), [say("Open your own with `/play`.")])
        ], [[]]
    if status == Status.LEFT:
        line = say(MOVES_STAND) if seat.hand else say("Come again!")
        return [Section(say("You have left"), [line])], [[]]
    back = buttons.back(table)
    if status == Status.AWAY:
        lines = [
            say(
                "You missed {misses_to_sit_out} moves in a row, so you are not being dealt in.",
                misses_to_sit_out=MISSES_TO_SIT_OUT,
            )
        ]
        lines += [say(_NO_POINTS)] if table.contest else [say("Press **I'm back** to play on.")]
        return [Section(say("You are sitting out"), lines)], [[back, leave]]
    if status == Status.UNAGREED:
        lines = [
            say(terms.game.options_text()),
            words.schedule(terms),
            say("Press **Join** to accept them."),
        ]
        return [Section(say("The settings have changed"), lines)], [[buttons.join(table), leave]]
    lines = [
        say(
            "A hand needs {round_stake:,} chips, and you have {balance:,}.",
            round_stake=terms.game.round_stake(),
            balance=seat.balance,
        )
    ]
    if seat.rebuy_would_cover:
        back = Button(say("Rebuy"), actions.REBUY_AND_RETURN(table.id), "success")
        lines.append(say("Press **Rebuy** for free chips, and play on."))
    else:
        lines.append(say("See `/balance` for ways to get more, then press **I'm back**."))
    return [Section(say("You are short of chips"), lines)], [[back, leave]]


def _footer(table: TableView, seat: SeatView) -> str:
    mine = (net for who, net in table.totals.items() if who.member_id == seat.sitter.member_id)
    total = say("This table: {chips}", chips=words.signed(sum(mine)))
    if table.practice:
        return words.dotted(total, say("Practice: your balance is not touched"))
    if table.contest:
        return words.dotted(total, say("Played with the event's own chips"))
    if not seat.hand:
        return words.dotted(total, say("Balance: {balance:,}", balance=seat.balance))
    game = table.terms.game
    staked = game.most_at_stake() * (1 + -table.hand_number % game.round_hands)
    return words.dotted(
        total,
        say("Balance: {balance:,}, and {staked:,} in play", balance=seat.balance, staked=staked),
    )


def _tone(table: TableView, seat: SeatView) -> Tone:
    if table.phase == Phase.CLOSED or seat.sitter.status != Status.SEATED:
        return Tone.OVER
    if seat.hand and seat.hand.ask:
        return Tone.ACT if seat.hand.move is None else Tone.GOOD
    return Tone.CALM
