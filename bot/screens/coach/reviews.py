"""A review of a finished hand, its table, and the player's habits."""

from bot.screens.coach.strategy import mix_text
from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Screen, Section
from bot.services.records.reviews import Review
from engine.coach.decisions import Decision
from engine.coach.habits import FEWEST_HANDS
from engine.game import AnyGame


def review_screen(review: Review) -> Screen:
    game, at = review.game, review.numbers.index(review.number)
    decisions = [line for each in review.decisions for line in _decision_lines(game, each)]
    played = words.counted(review.scored_hands, "hand")
    played += ", after a warm-up" * (review.scored_hands < len(review.numbers))
    lost = round(review.lost_by_play)
    play = (
        f"Your play: **{words.signed(-lost)}**, expected against equilibrium rivals."
        if lost
        else "Your play: **0**. It gave nothing away to equilibrium rivals."
    )
    luck = f"Luck: **{words.signed(review.net + lost)}**, from the deals and what the others chose."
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
                decisions or ["You had no decision to make."],
            ),
            Section(
                f"This table: {words.signed(review.net)} in {played}",
                [play, luck],
            ),
            *(
                []
                if review.hands_known is None
                else [Section("Your habits", _habit_lines(review, review.hands_known))]
            ),
        ],
        footer=words.EQUILIBRIUM,
        buttons=[nearby],
    )


def _decision_lines(game: AnyGame, decision: Decision) -> list[str]:
    view, ties = decision.view, decision.ties
    setting = [f"with {game.hand_text(view.hand)}"] if view.hand is not None else []
    setting += [f"after {', '.join(view.line.split())}"] if view.line else []
    made = (
        f"stayed in past {decision.moves[decision.moves.index(decision.made) - 1]:,}"
        if decision.open_ended
        else game.move_text(decision.made)
    )
    if decision.loss:
        verdict = (
            f"That expects **{decision.loss * game.unit:,.1f} chips** less than if you had "
            f"{game.move_text(ties[0])}."
        )
    elif len(ties) > 1:
        verdict = f"✅ That costs nothing: {len(ties):,} moves tie for best here."
    else:
        verdict = "✅ That costs nothing."
    return [
        f"**You {' '.join([made, *setting])}.**",
        f"The equilibrium: {mix_text(decision.moves, decision.mix)}.",
        verdict,
    ]


def _habit_lines(review: Review, hands: int) -> list[str]:
    known = words.counted(hands, "hand")
    if hands < FEWEST_HANDS:
        return [f"I need {FEWEST_HANDS} hands like this to find a pattern, and have {known}."]
    if review.leak is None:
        return [f"Over {known}, nothing stands out from chance."]
    habit, counter, *gains = review.leak
    gain, low, high = (each * review.game.unit for each in gains)
    size = (
        f"That would win about **{gain:,.1f} chips** a hand: "
        f"likely {low:,.1f} to {high:,.1f}, judging by {known}."
    )
    return [habit, counter, size]
