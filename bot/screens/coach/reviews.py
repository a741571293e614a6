"""A review of a finished hand, its table, and the player's habits."""

from collections.abc import Sequence

from bot.screens.coach.strategy import mix_text
from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Screen, Section
from bot.services.records.reviews import Review
from engine.amounts import about
from engine.coach.decisions import Decision
from engine.coach.habits import FEWEST_HANDS, Leak
from engine.family import family_of
from engine.game import AnyGame

# As shares of a counter's gain: when its range, and what its seat wins anyway, are worth the words.
WIDE, NOTABLE = 0.5, 0.2


def review_screen(review: Review) -> Screen:
    game, at = review.game, review.numbers.index(review.number)
    played = words.counted(review.scored_hands, "hand")
    played += ", after a warm-up" * (review.scored_hands < len(review.numbers))
    nearby = [
        Button(label, actions.REVIEW_ANOTHER(review.table_id, review.numbers[to]))
        for label, to in (("Earlier hand", at - 1), ("Later hand", at + 1))
        if 0 <= to < len(review.numbers)
    ]
    return Screen(
        title=f"Review · {game.title} · Table {review.table_id}",
        sections=[
            Section(
                f"Hand {review.number}: {words.signed(review.payoff)}",
                _hand_lines(game, review.decisions),
            ),
            Section(f"This table: {words.signed(review.net)} in {played}", _table_lines(review)),
            Section("Your habits", _habit_lines(review)),
        ],
        footer=f"The bot nash plays the equilibrium. {words.EQUILIBRIUM}",
        buttons=[nearby],
    )


def _hand_lines(game: AnyGame, decisions: Sequence[Decision]) -> list[str]:
    if not decisions:
        return ["You had no decision to make."]
    if family_of(game).stopping_point:
        return _clock_lines(game, decisions)
    return [line for each in decisions for line in _decision_lines(game, each)]


def _decision_lines(game: AnyGame, decision: Decision) -> list[str]:
    view, coaching = decision.view, family_of(game).coaching
    held = "" if view.hand is None else f"with {game.hand_text(view.hand)}"
    after = f"after {', '.join(view.line.split())}" * bool(view.line)
    setting = filter(None, [held, coaching.place(view.line) if coaching else after])
    return [
        f"**You {' '.join([game.move_text(decision.made), *setting])}.**",
        f"`nash` here: {mix_text(decision.moves, decision.mix)}.",
        _verdict(game, decision, game.move_text(decision.ties[0])),
    ]


def _clock_lines(game: AnyGame, decisions: Sequence[Decision]) -> list[str]:
    """The last price in full, and the choices to stay that led to it in one line."""
    *earlier, last = decisions
    price = last.moves[0]
    made, other = ("dropped", "stayed in") if last.made == price else ("stayed in", "dropped")
    lines = [
        f"**You {made} at {price:,} with {game.hand_text(last.view.hand or 0)}.**",
        _verdict(game, last, other),
    ]
    if not earlier:
        return [lines[0], f"`nash` here: {mix_text(('drop', 'stay in'), last.mix)}.", lines[1]]
    lost = game.unit * sum(each.loss for each in earlier)
    return [
        *lines,
        f"Staying in until then cost {f'**{about(lost)}**' if lost else 'nothing'}.",
        "I weigh each price as you met it, against a rival who was still in.",
    ]


def _verdict(game: AnyGame, decision: Decision, better: str) -> str:
    if decision.loss:
        cost = about(decision.loss * game.unit)
        return f"Against `nash`, you would average **{cost}** more had you {better}."
    ties = len(decision.ties)
    return f"✅ That costs nothing against `nash`{f': {ties:,} moves tie' * (ties > 1)}."


def _table_lines(review: Review) -> list[str]:
    split, game = review.split, review.game
    play = f"Against `nash`: **{words.signed(split.nash)}**. {_on_play(review)}"
    luck = f"**{words.signed(split.luck)}**"
    if split.read is None:
        return [play, f"Luck and your rivals: {luck}. I cannot tell them apart in this game."]
    if family_of(game).earned:
        chance = "Nothing is dealt here, so only odd chips are luck."
    else:
        chance = f"That is {'the deals, and ' * (game.hand_values > 1)}which move met which."
    return [
        play,
        f"Against these rivals: **{words.signed(split.read)}**. {_on_rivals(review, split.read)}",
        f"Luck: {luck}. {chance}",
    ]


def _on_play(review: Review) -> str:
    split = review.split
    cost = split.par - split.nash
    if split.par:
        yours = f"your moves cost {cost:,}" if cost else "you matched it"
        return f"The best play expects {words.signed(split.par)} from your seat, and {yours}."
    if cost:
        return "That is what your moves cost on average."
    free = f"Your moves cost {'nothing' if split.flawless else 'under a chip'} there"
    if review.leak and review.leak.counter:
        return f"{free}, but a rival who adapts would punish them: see below."
    return f"{free}, though it never punishes a habit."


def _on_rivals(review: Review, read: int) -> str:
    if review.only_nash:
        return "They were all `nash`, so there was nothing to read."
    if not read:
        return "The way they played made no difference that I can see."
    how, is_ahead = "better" if read > 0 else "worse", review.split.nash + read > review.split.par
    praise = " Well read." * (read > 0 and is_ahead)
    return f"Your moves did that much {how} against the way they played.{praise}"


def _habit_lines(review: Review) -> list[str]:
    if review.hands_known is None:
        return ["I cannot look for habits in this game."]
    known = words.counted(review.hands_known, "hand")
    if review.hands_known < FEWEST_HANDS:
        return [f"I need {FEWEST_HANDS} hands like this to find a pattern, and have {known}."]
    if review.leak is None:
        return [f"Over {known} like this, nothing stands out from chance."]
    if review.leak.counter is None:
        return [review.leak.habit, f"From {known}, I cannot yet see a simple way to punish that."]
    return [review.leak.habit, review.leak.counter, _gain_line(review, review.leak)]


def _gain_line(review: Review, leak: Leak) -> str:
    gain, low, high, par = (each * review.game.unit for each in leak[2:])
    line = (
        f"If you keep it up, that {'wins' if gain >= 0 else 'loses only'} about **{about(gain)}**"
    )
    line += " a hand"
    if high - low > WIDE * (gain - par):
        line += f", give or take {about((high - low) / 2)}"
    if abs(par) > NOTABLE * abs(gain):
        line += f", where their seat usually {'wins' if par > 0 else 'loses'} {about(par)}"
    return line + ", with `nash` in the other seats" * (review.seats > 2) + "."
