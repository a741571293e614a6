"""The stages, from the easiest. Their keys are stored with people's stars, so they never change."""

from engine.circuit import habits
from engine.circuit.habits import always, copycat, in_turn
from engine.circuit.rivals import Cavers, Habitual
from engine.circuit.stars import Stage
from engine.families.cave.styles import RECKLESS, TIMID
from engine.games import make_game
from engine.phrases import phrase

_CARDS = make_game("Thirteen cards")
_PROMISES = make_game("split-or-steal")
_CASTLES = make_game("castles", "troops=9 worth=2,3,4")
_CAVE = make_game("cave")
_THIRDS = make_game("two-thirds")

STAGES = {
    "first-hand": Stage(
        make_game("Thirteen cards", "stack=70"),
        ("steady",),
        Habitual(always(40)),
        12,
        phrase("**A bet that is outbid is lost**, whatever your card. Your rival always bets 40."),
        phrase("A bet that never changes can always be outbid. Bet more than 40 with any card."),
    ),
    "beat-the-maniac": Stage(
        _CARDS,
        ("maniac",),
        Habitual(always(100)),
        15,
        phrase(
            "This rival goes all-in every hand. Match it, and the higher card wins. Bet less, and "
            "you lose your bet."
        ),
        phrase("Its card is only average. Go all-in with an 8 or better. Otherwise bet the ante."),
    ),
    "take-their-word": Stage(
        _PROMISES,
        ("honest",) * 3,
        Habitual(habits.honest),
        11,
        phrase("These three always keep their promises. You need not."),
        phrase("Steal when all three promise to split. When two promise to steal, split."),
    ),
    "storm-the-walls": Stage(
        make_game("castles", "troops=6 worth=1,2,3"),
        ("sentry",),
        Habitual(always((2, 2, 2))),
        7,
        phrase("This rival guards every castle alike. Press **Make a plan** to do better."),
        phrase("Give up the cheapest castle, and win the other two by one troop: `0 3 3`."),
    ),
    "bluff-five-for-four": Stage(
        make_game("One street"),
        ("stubborn",),
        Habitual(habits.stubborn),
        16,
        phrase("This rival bets with any card, and calls every bet. Most cards are losers."),
        phrase("Never bluff someone who never folds. Bet only your winners, and always call."),
    ),
    "feel-a-collusion": Stage(
        make_game("smallest-number"),
        ("partner",) * 2,
        Habitual(in_turn((1, 2), (2, 3), (1, 1))),
        13,
        phrase(
            "These two work together. They pick 1 and 2, then 2 and 3, then both 1, and repeat."
        ),
        phrase(
            "Pick 1 under their 2 and 3, and anything else when both pick 1. Against 1 and 2 "
            "there is no way out."
        ),
    ),
    "outstay-the-timid": Stage(
        _CAVE,
        ("timid",),
        Cavers(TIMID),
        8,
        phrase(
            "This rival runs home at the first danger, and leaves you every gem. But at one "
            "danger about 25 is enough, and fewer with each after that."
        ),
        phrase(
            "Stay when it leaves. Counting the floor, go home with about 30 gems at no danger, 25 "
            "at one, 18 at two, and 12 at three."
        ),
    ),
    "find-the-target": Stage(
        _THIRDS,
        ("clockwork",) * 3,
        Habitual(always(20, 40, 90)),
        12,
        phrase("These three never change their picks. Work out where the target falls."),
        phrase("With their 20, 40 and 90, a pick of 30 is exactly two thirds of the average."),
    ),
    "make-a-threat": Stage(
        _PROMISES,
        ("wary",) * 3,
        Habitual(habits.wary),
        10,
        phrase("Two of these three steal, unless your promise frightens them."),
        phrase("Promise to steal, and they all split. Then keep your word."),
    ),
    "beat-the-rock": Stage(
        make_game("Thirteen cards", "step=90"),
        ("rock",),
        Habitual(habits.rock),
        17,
        phrase("This rival goes all-in with a 9 or better, and never bluffs."),
        phrase("Its all-in beats a good card. Go all-in only with a queen or better."),
    ),
    "lift-the-siege": Stage(
        _CASTLES,
        ("besieger",),
        Habitual(always((0, 4, 5))),
        7,
        phrase("This rival wants only the two richest castles, and never changes its plan."),
        phrase("One troop takes the empty castle, and six take the richest: `1 2 6`."),
    ),
    "catch-the-liars": Stage(
        _PROMISES,
        ("fibber",) * 3,
        Habitual(habits.fibber),
        11,
        phrase("Not one of these three has ever kept a promise."),
        phrase("Steal when all three promise to steal. Otherwise two of them will, so split."),
    ),
    "bully-the-meek": Stage(
        make_game("One street", "chance=1/2"),
        ("meek",),
        Habitual(habits.meek),
        20,
        phrase("This rival would never bluff, and thinks that you would not either."),
        phrase("It believes every bet, so bet every card. When it bets, fold."),
    ),
    "shake-them-off": Stage(
        make_game("unique-bid"),
        ("eager",) * 2,
        Habitual(habits.chasers),
        13,
        phrase("These two bid 2 and 3. But once you bid 1, both rush there for the next hand."),
        phrase("Bid 1 and 2 by turns, and they are always a step behind."),
    ),
    "defend-the-big-blind": Stage(
        make_game("Triple or fold"),
        ("raiser",),
        Habitual(habits.raiser),
        16,
        phrase("This rival raises with any hand, and never folds. Weigh what a fold costs you."),
        phrase(
            "Raise with a hand under about {raising:g}, and call under about {calling:g}.",
            raising=0.58,
            calling=0.67,
        ),
    ),
    "lead-the-parrot": Stage(
        _CARDS,
        ("parrot",),
        Habitual(copycat(20)),
        15,
        phrase("This rival bets whatever you bet in the hand before."),
        phrase(
            "Outbid your own last bet. After an all-in, go all-in with an 8 or better, and "
            "otherwise bet the ante."
        ),
    ),
    "halve-your-way-down": Stage(
        _THIRDS,
        ("crowd",) * 3,
        Habitual(in_turn((20, 60, 100), (10, 30, 50))),
        13,
        phrase("These three halve their first picks, then go back to them, and so on."),
        phrase("Pick 30 when they are due to go high, and 15 when they are due to halve."),
    ),
    "follow-the-march": Stage(
        _CASTLES,
        ("patient",),
        Habitual(in_turn(((5, 3, 1),), ((1, 5, 3),), ((3, 1, 5),))),
        7,
        phrase("After each hand, this rival's armies march one castle on. The last comes round."),
        phrase("Work out its next plan. Take the richest castle by one troop, and then another."),
    ),
    "dodge-the-revenge": Stage(
        _PROMISES,
        ("avenger",) * 3,
        Habitual(habits.avenger),
        11,
        phrase("These three split. But if you steal, two of them steal in the next hand."),
        phrase("Steal and split by turns. Their revenge pays whoever splits."),
    ),
    "leave-in-time": Stage(
        _CAVE,
        ("reckless",),
        Cavers(RECKLESS),
        8,
        phrase(
            "This rival stays until all three dangers show. Count the floor, and leave sooner "
            "with each danger. At one, about 20 gems is enough."
        ),
        phrase(
            "Leave first, and the floor is yours. Go with about 20 gems at one danger, 13 at two, "
            "and 10 at three."
        ),
    ),
    "prick-the-pride": Stage(
        _CARDS,
        ("gloater",),
        Habitual(habits.gloater),
        16,
        phrase("This rival goes all-in, except just after outbidding you. Then it bets only 20."),
        phrase(
            "Just after it outbids you, bet more than 20. Otherwise go all-in with an 8 or "
            "better, or bet the ante."
        ),
    ),
    "beat-yourself": Stage(
        _CASTLES,
        ("mirror",),
        Habitual(copycat((3, 3, 3))),
        7,
        phrase("This rival sends the plan that you sent in the hand before."),
        phrase(
            "Give up the cheapest castle that you can, and outnumber your last plan at the rest."
        ),
    ),
    "the-flush-threat": Stage(
        make_game("Flush threat", "chance=1/2"),
        ("textbook",),
        Habitual(habits.threatener),
        14,
        phrase(
            "This rival always bets. If called, it bets again with every winner and half its "
            "losers. It never calls. Ask yourself why."
        ),
        phrase(
            "There is none. The threat of a second bet wins the pot by itself, so always bet, and "
            "always fold."
        ),
    ),
    "face-the-shark": Stage(
        _CAVE,
        ("shark",),
        Cavers(None),
        8,
        phrase(
            "The shark has no habit, and is looking for yours. Leave a shade sooner than against "
            "Tusk, and give nothing away."
        ),
        phrase(
            "There is none. Counting the floor, go home with 28 gems at no danger, 19 at one, 13 "
            "at two, and 10 at three."
        ),
    ),
}
