"""Short lessons: each a practice table with a goal, judged by choices and never by luck."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.coach.decisions import Decision, Judge, Side
from engine.game import AnyGame
from engine.games import make_game
from engine.moves import as_number
from engine.opponents import policy_of
from engine.phrases import figure, joined, listed, phrase, sentences
from engine.policy import Policy

SMALL_SLIP = 0.25  # In units: near a threshold, either side of it will do.
PASS_MARK = 0.8


class Debrief(NamedTuple):
    passed: bool
    lines: list[str]


@dataclass(frozen=True)
class Lesson:
    title: str
    game: AnyGame
    bots: tuple[str, ...]
    hands: int
    goal: str
    moral: str
    assess: Callable[["Lesson", Policy, Sequence[Side]], Debrief]

    def debrief(self, equilibrium: Policy, hands: Sequence[Side]) -> Debrief:
        passed, lines = self.assess(self, equilibrium, hands)
        return Debrief(passed, [*lines, self.moral])


def _against_the_bot(lesson: Lesson, equilibrium: Policy, hands: Sequence[Side]) -> list[Decision]:
    seats = len(lesson.bots) + 1
    judge = Judge(lesson.game, seats, policy_of(lesson.bots[0], lesson.game, seats, equilibrium))
    return [decision for hand in hands for decision in judge.decisions(hand)]


def _marked(game: AnyGame, decisions: Sequence[Decision], slip: float = SMALL_SLIP) -> Debrief:
    if not decisions:
        return Debrief(False, [phrase("The deals never put you to the test. Try it again.")])
    slips = sorted((each for each in decisions if each.loss > slip), key=lambda each: -each.loss)
    right = len(decisions) - len(slips)
    lines = [
        phrase(
            "You got {right} of {count} decisions right; {pass_mark:.0%} passes.",
            right=right,
            count=len(decisions),
            pass_mark=PASS_MARK,
        )
    ]
    for each in slips[:3]:
        made, best = each.made, each.moves[int(each.worth.argmax())]
        hand, move = each.view.hand, game.move_text(made)
        lines.append(
            sentences(
                phrase("You {move}.", move=move)
                if hand is None
                else phrase("You {move} with {hand}.", move=move, hand=game.hand_text(hand)),
                phrase(
                    "Had you {move}, you would expect {chips:.1f} chips more.",
                    move=game.move_text(best),
                    chips=each.loss * game.unit,
                ),
            )
        )
    return Debrief(right >= PASS_MARK * len(decisions), lines)


def _every_decision(lesson: Lesson, equilibrium: Policy, hands: Sequence[Side]) -> Debrief:
    return _marked(lesson.game, _against_the_bot(lesson, equilibrium, hands))


def _big_blind(lesson: Lesson, equilibrium: Policy, hands: Sequence[Side]) -> Debrief:
    defended = [hand for hand in hands if hand.end.seat == 1]
    return _marked(lesson.game, _against_the_bot(lesson, equilibrium, defended))


def _first_street(lesson: Lesson, equilibrium: Policy, hands: Sequence[Side]) -> Debrief:
    decisions = _against_the_bot(lesson, equilibrium, hands)
    return _marked(lesson.game, [each for each in decisions if each.view.line in ("", "bet")], 0)


def _halving(lesson: Lesson, equilibrium: Policy, hands: Sequence[Side]) -> Debrief:
    picks = Counter(min(as_number(hand.turns[0][1]), 3) for hand in hands)
    found, wanted = [picks[n] for n in (1, 2, 3)], [len(hands) // part for part in (2, 4, 4)]
    return Debrief(
        all(abs(got - aim) <= 2 for got, aim in zip(found, wanted, strict=True)),
        [
            phrase(
                "You picked 1, 2 and anything higher {counts} times.",
                counts=listed(map(str, found)),
            ),
            phrase("The aim was {counts}, each give or take two.", counts=listed(map(str, wanted))),
        ],
    )


def _no_way_out(lesson: Lesson, equilibrium: Policy, hands: Sequence[Side]) -> Debrief:
    tried = sorted({as_number(hand.turns[0][1]) for hand in hands})
    wins = sum(hand.payoff > 0 for hand in hands)
    numbers = joined(", ", map(figure, tried))
    return Debrief(
        len(tried) >= 3,
        [
            phrase(
                "You tried {numbers}, and won {wins} of {count} hands.",
                numbers=numbers,
                wins=wins,
                count=len(hands),
            )
        ],
    )


def _bluffing(lesson: Lesson, equilibrium: Policy, hands: Sequence[Side]) -> Debrief:
    firsts = Counter(
        (view.hand, move) for hand in hands for view, move in hand.turns if not view.line
    )
    bluffs, losers = firsts[0, "bet"], firsts[0, "bet"] + firsts[0, "check"]
    aim = losers * float(equilibrium[""].rows[0, 1])
    bets, winners = firsts[1, "bet"], firsts[1, "bet"] + firsts[1, "check"]
    return Debrief(
        not firsts[1, "check"] and abs(bluffs - aim) <= 1.5,
        [
            phrase(
                "On the first street you bet {bets} of your {winners} winners.",
                bets=bets,
                winners=winners,
            ),
            phrase(
                "You bluffed {bluffs} of your {losers} losers, where about {aim:.0f} is right.",
                bluffs=bluffs,
                losers=losers,
                aim=aim,
            ),
        ],
    )


LESSONS = {
    "beat-the-maniac": Lesson(
        phrase("Beat the maniac"),
        make_game("sealed-poker"),
        ("maniac",),
        10,
        phrase("This bot goes all-in every hand. Find the bets that punish it."),
        phrase(
            "Only two bets make sense here: the ante, to lose the least, and all-in, with any "
            "hand above {hand:g}.",
            hand=0.45,
        ),
        _every_decision,
    ),
    "beat-the-rock": Lesson(
        phrase("Beat the rock"),
        make_game("sealed-poker"),
        ("rock",),
        10,
        phrase(
            "This bot goes all-in with its best third of hands, and otherwise bets the ante. "
            "Steal its antes as cheaply as you can."
        ),
        phrase(
            "One chip over the ante steals as well as any bet. Go all-in only above about "
            "{hand:g}.",
            hand=0.82,
        ),
        _every_decision,
    ),
    "halve-your-way-down": Lesson(
        phrase("Halve your way down"),
        make_game("smallest-number"),
        ("shark", "shark"),
        16,
        phrase(
            "Two sharks are looking for your pattern. Pick 1 about half the time, 2 a quarter of "
            "the time, and higher the rest."
        ),
        phrase(
            "Toss a coin, and go up one for each tail. At three seats, no lone rival can beat it."
        ),
        _halving,
    ),
    "feel-a-collusion": Lesson(
        phrase("Feel a collusion"),
        make_game("smallest-number"),
        ("partner", "partner"),
        5,
        phrase(
            "These two are working together. Try at least three different numbers to find a way "
            "out."
        ),
        phrase(
            "There is none: they pick 1 and 2, so whichever you copy, the other wins. An "
            "equilibrium protects you only from players who act alone."
        ),
        _no_way_out,
    ),
    "defend-the-big-blind": Lesson(
        phrase("Defend the big blind"),
        make_game("blinds", "opens=min-raise reraise=false"),
        ("textbook",),
        20,
        phrase(
            "This bot raises its best two thirds of hands. As the big blind, work out which hands "
            "are worth a call. Low is good."
        ),
        phrase(
            "A call risks 10 to win 30, so it needs to win only one time in four: call up to "
            "{hand:g}.",
            hand=0.5,
        ),
        _big_blind,
    ),
    "bluff-five-for-four": Lesson(
        phrase("Bluff five for four"),
        make_game("clairvoyant"),
        ("shark",),
        24,
        phrase(
            "As the clairvoyant, on the first street: bet every winner, and about five of every "
            "twelve losers."
        ),
        phrase(
            "That makes five bluffs for every four winners, and leaves the defender no good answer."
        ),
        _bluffing,
    ),
    "the-flush-threat": Lesson(
        phrase("The flush threat"),
        make_game("Flush threat", "chance=1/2"),
        ("nash",),
        8,
        phrase(
            "The clairvoyant holds a winner half the time, with two bets to come. Find the right "
            "first move in each seat."
        ),
        phrase(
            "From four winners in nine, the threat of a second bet wins the pot by itself: the "
            "clairvoyant always bets, and the defender always folds."
        ),
        _first_street,
    ),
}
