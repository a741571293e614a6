"""A review of a finished hand, its table, and the player's habits."""

from collections.abc import Sequence

from bot.screens.coach.strategy import PERFECT_PLAY, mix_text
from bot.screens.core import actions, words
from bot.screens.core.language import say, say_as
from bot.screens.core.screen import Button, Screen, Section
from bot.services.records.reviews import Review
from engine.amounts import about
from engine.coach.decisions import Decision
from engine.coach.habits import FEWEST_HANDS, Leak
from engine.family import MoveValues, family_of, in_its_setting
from engine.game import AnyGame

# As shares of a counter's gain: when its range, and what its seat wins anyway, are worth the words.
WIDE, NOTABLE = 0.5, 0.2


def review_screen(review: Review) -> Screen:
    game, at = review.game, review.numbers.index(review.number)
    played = words.hands(review.scored_hands)
    if review.scored_hands < len(review.numbers):
        played = say("{played}, after a warm-up", played=played)
    nearby = [
        Button(label, actions.REVIEW_ANOTHER(review.table_id, review.numbers[to]))
        for label, to in ((say("Earlier hand"), at - 1), (say("Later hand"), at + 1))
        if 0 <= to < len(review.numbers)
    ]
    return Screen(
        title=say("Review · {game} · Table {table_id}", game=game.title, table_id=review.table_id),
        sections=[
            Section(
                say(
                    "Hand {number}: {chips}",
                    number=review.number,
                    chips=words.signed(review.payoff),
                ),
                _hand_lines(review),
            ),
            Section(
                say(
                    "This table: {chips} in {played}", chips=words.signed(review.net), played=played
                ),
                _table_lines(review),
            ),
            Section(say("Your habits"), _habit_lines(review)),
        ],
        footer=say(PERFECT_PLAY),
        buttons=[nearby],
    )


def _hand_lines(review: Review) -> list[str]:
    game, decisions = review.game, review.decisions
    if not decisions:
        return [say("You had no decision to make.")]
    if pages := family_of(game).pages:
        made = [(d.view, d.made, MoveValues(d.moves, d.mix, d.worth)) for d in decisions]
        return [*map(say, pages.review(made, review.end))]
    if family_of(game).stopping_point:
        return _clock_lines(game, decisions)
    return [line for each in decisions for line in _decision_lines(game, each)]


def _decision_lines(game: AnyGame, decision: Decision) -> list[str]:
    view, coaching = decision.view, family_of(game).coaching
    held = "" if view.hand is None else say("with {hand}", hand=game.hand_text(view.hand))
    after = say("after {moves}", moves=", ".join(view.line.split())) * bool(view.line)
    place = coaching.place(view.line) if coaching else after
    mix = mix_text(decision.moves, decision.mix)
    move = in_its_setting(say(game.move_text(decision.made)), held, place)
    return [
        say("**You {move}.**", move=move),
        say("Perfect play here: {mix}.", mix=mix),
        _verdict(game, decision, say(game.move_text(decision.ties[0]))),
    ]


def _clock_lines(game: AnyGame, decisions: Sequence[Decision]) -> list[str]:
    """The last price in full, and the choices to stay that led to it in one line."""
    *earlier, last = decisions
    price = last.moves[0]
    hand, has_dropped = say(game.hand_text(last.view.hand or 0)), last.made == price
    lines = [
        say("**You dropped at {price:,} with {hand}.**", price=price, hand=hand)
        if has_dropped
        else say("**You stayed in at {price:,} with {hand}.**", price=price, hand=hand),
        _verdict(game, last, say("stayed in") if has_dropped else say("dropped")),
    ]
    if not earlier:
        mix = mix_text((say_as("move", "drop"), say_as("move", "stay in")), last.mix)
        return [lines[0], say("Perfect play here: {mix}.", mix=mix), lines[1]]
    lost = game.unit * sum(each.loss for each in earlier)
    return [
        *lines,
        say("Staying in until then cost **{chips}**.", chips=about(lost))
        if lost
        else say("Staying in until then cost nothing."),
        say("I weigh each price as you met it, against a rival who was still in."),
    ]


def _verdict(game: AnyGame, decision: Decision, better: str) -> str:
    if decision.loss:
        cost = say(about(decision.loss * game.unit))
        return say(
            "Against perfect play, you would average **{cost}** more had you {better}.",
            cost=cost,
            better=better,
        )
    if (ties := len(decision.ties)) > 1:
        return say("✅ A sound move: one of {ties:,} that are equally good.", ties=ties)
    return say("✅ A sound move.")


def _table_lines(review: Review) -> list[str]:
    split, game = review.split, review.game
    play = words.spaced(
        say("Against perfect play: **{chips}**.", chips=words.signed(split.nash)), _on_play(review)
    )
    luck = f"**{words.signed(split.luck)}**"
    if split.read is None:
        return [
            play,
            say("Luck and your rivals: {luck}. I cannot tell them apart in this game.", luck=luck),
        ]
    if family_of(game).earned:
        chance = say("Nothing is dealt here, so only odd chips are luck.")
    elif game.hand_values > 1:
        chance = say("That is the deals, and which move met which.")
    else:
        chance = say("That is which move met which.")
    return [
        play,
        words.spaced(
            say("Against these rivals: **{chips}**.", chips=words.signed(split.read)),
            _on_rivals(review, split.read),
        ),
        words.spaced(say("Luck: {luck}.", luck=luck), chance),
    ]


def _on_play(review: Review) -> str:
    split = review.split
    cost = split.par - split.nash
    if split.par and cost:
        return say(
            "The best play expects {chips} from your seat, and your moves cost {cost:,}.",
            chips=words.signed(split.par),
            cost=cost,
        )
    if split.par:
        return say(
            "The best play expects {chips} from your seat, and you matched it.",
            chips=words.signed(split.par),
        )
    if cost:
        return say("That is what your moves cost on average.")
    price = say_as("cost", "nothing") if split.flawless else say_as("cost", "under a chip")
    if review.leak and review.leak.counter:
        return say(
            "Your moves gave away {price}, but you have a habit that a rival could use: see below.",
            price=price,
        )
    return say("Your moves gave away {price}.", price=price)


def _on_rivals(review: Review, read: int) -> str:
    if review.only_nash:
        return say("They were all bots with no habit to spot.")
    if not read:
        return say("The way they played made no difference that I can see.")
    if read < 0:
        return say("Your moves did that much worse against the way they played.")
    praise = say("Well read.") * (review.split.nash + read > review.split.par)
    return words.spaced(say("Your moves did that much better against the way they played."), praise)


def _habit_lines(review: Review) -> list[str]:
    if review.hands_known is None:
        return [say("I cannot look for habits in this game.")]
    known = words.hands(review.hands_known)
    if review.hands_known < FEWEST_HANDS:
        return [
            say(
                "I need {fewest_hands} hands like this to find a pattern, and have {known}.",
                fewest_hands=FEWEST_HANDS,
                known=known,
            )
        ]
    if review.leak is None:
        return [say("Over {known} like this, nothing stands out from chance.", known=known)]
    if family_of(review.game).learner:
        return [say(review.leak.habit)]
    if review.leak.counter is None:
        return [
            say(review.leak.habit),
            say("From {known}, I cannot yet see a simple way to punish that.", known=known),
        ]
    return [say(review.leak.habit), say(review.leak.counter), _gain_line(review, review.leak)]


def _gain_line(review: Review, leak: Leak) -> str:
    gain, low, high, par = (each * review.game.unit for each in leak[2:])
    amount = say("**{chips}** a hand", chips=about(gain))
    if high - low > WIDE * (gain - par):
        amount = say(
            "**{chips}** a hand, give or take {error}",
            chips=about(gain),
            error=about((high - low) / 2),
        )
    lines = [
        say("If you keep it up, that wins about {amount}.", amount=amount)
        if gain >= 0
        else say("If you keep it up, that loses only about {amount}.", amount=amount)
    ]
    if abs(par) > NOTABLE * abs(gain):
        lines.append(
            say("Their seat usually wins {chips}.", chips=about(par))
            if par > 0
            else say("Their seat usually loses {chips}.", chips=about(par))
        )
    return words.spaced(
        *lines, say("That is with perfect play in the other seats.") * (review.seats > 2)
    )
