"""The coach's screens, which are always private: reviews, strategies, lessons and receipts."""

import json
from collections.abc import Mapping

from bot.screens import charts
from bot.screens.coach.strategy import mix_text
from bot.screens.core import words
from bot.screens.core.screen import Button, Document, Screen, Section, action, in_rows
from bot.services.records.reviews import Review
from engine import options
from engine.coach.decisions import Decision
from engine.coach.habits import FEWEST_HANDS
from engine.coach.lessons import LESSONS
from engine.family import advice_on
from engine.game import AnyGame
from engine.policy import Policy
from engine.receipt import Receipt, fingerprint


def review_screen(review: Review) -> Screen:
    game, at = review.game, review.numbers.index(review.number)
    decisions = [line for each in review.decisions for line in _decision_lines(game, each)]
    played = words.counted(len(review.numbers), "hand")
    lost = round(review.lost_by_play)
    play = (
        f"Your play: **{words.signed(-lost)}**, expected against equilibrium rivals."
        if lost
        else "Your play: **0**. It gave nothing away to equilibrium rivals."
    )
    luck = f"Luck: **{words.signed(review.net + lost)}**, from the deals and what the others chose."
    nearby = [
        Button(label, action("review", review.table_id, review.numbers[to]))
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
            Section("Your habits", _habit_lines(review)),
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


def _habit_lines(review: Review) -> list[str]:
    known = words.counted(review.hands_known, "hand")
    if review.hands_known < FEWEST_HANDS:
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


def strategy_screen(game: AnyGame, seats: int, policy: Policy, chart: str | None) -> Screen:
    """Draws a chart, so it belongs off the event loop."""
    names = charts.chart_names(game)
    chart = chart if chart in names else next(iter(names))
    chosen = options.values(game).values()
    buttons = [
        Button(
            label,
            action("chart", game.key, seats, name, ",".join(map(str, chosen))),
            disabled=name == chart,
        )
        for name, label in names.items()
    ]
    return Screen(
        title=f"{game.title}: how the equilibrium plays",
        lines=advice_on(game, seats, policy),
        footer=f"{seats} seats · {words.stakes(game)}",
        picture=charts.strategy_chart(game, seats, policy, chart),
        buttons=[buttons] if len(buttons) > 1 else [],
    )


def lessons_screen(progress: Mapping[str, bool]) -> Screen:
    marks = {True: "✅", False: "🔁", None: "▫️"}
    buttons = [
        Button(lesson.title, action("learn", key), "secondary" if progress.get(key) else "primary")
        for key, lesson in LESSONS.items()
    ]
    return Screen(
        title="Lessons",
        lines=[
            "Each is a short private table with a goal. Your choices count, not your luck.",
            *(
                f"{marks[progress.get(key)]} **{lesson.title}**: {lesson.hands} hands"
                for key, lesson in LESSONS.items()
            ),
        ],
        footer=f"{sum(progress.values())} of {len(LESSONS)} passed",
        buttons=in_rows(buttons, width=2),  # Three of these titles are too wide for a phone.
    )


def receipt_text(receipt: Receipt) -> str:
    return json.dumps(receipt, indent=1)


def receipt_screen(receipt: Receipt) -> Screen:
    name = f"nashville-table-{receipt['table']}.json"
    return Screen(
        title=f"Receipt for table {receipt['table']}",
        lines=[
            "It has the commitment that the lobby showed, the secret behind it, and every deal and "
            "move, folded hands included.",
            f"Check it on any computer with `nashville verify {name}`.",
            "It proves that the deals were fixed in advance. It cannot prove that the operator "
            "did not look at them.",
        ],
        footer=f"Fingerprint {fingerprint(receipt)}",
        document=Document(name, receipt_text(receipt).encode()),
    )
