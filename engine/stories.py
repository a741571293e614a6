"""The story of a finished hand, and the awards of a table. Each uses only the views it is given."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from typing import Generic, NamedTuple, TypeVar

from engine.drama import Feat, Story
from engine.game import AnyGame, Result, View
from engine.phrases import phrase

Who = TypeVar("Who", bound=Hashable)
MOST_AWARDS = 3
SHORTEST_STREAK = 3
LEAST_DEFICIT = 3
"""In the game's unit. To overcome less is no news."""

_TITLES = {
    Feat.BLUFF: phrase("Best bluff"),
    Feat.BETRAYAL: phrase("Silver tongue"),
    Feat.UPSET: phrase("Giant-killer"),
    Feat.ESCAPE: phrase("Just in time"),
    Feat.SWEEP: phrase("Conqueror"),
    Feat.CAUGHT_A_BLUFF: phrase("Best call"),
    Feat.PHOTO_FINISH: phrase("By a whisker"),
    Feat.BULLSEYE: phrase("Sharpshooter"),
    Feat.NERVE: phrase("Nerves of steel"),
    Feat.HAUL: phrase("Treasure hunter"),
    Feat.KEPT_FAITH: phrase("Good as their word"),
    Feat.COLLISION: phrase("Last one standing"),
}


class Finished(NamedTuple, Generic[Who]):
    number: int
    players: Sequence[Who]
    view: View
    result: Result


class Award(NamedTuple, Generic[Who]):
    title: str
    who: Who
    why: str


def story_of(game: AnyGame, hand: Finished[Who], totals: Mapping[Who, int]) -> Story | None:
    """None for a dull hand. `totals` include this hand, or are empty if it is not scored."""
    return game.story(hand.view, hand.result) or _new_leader(game, hand, totals)


def hidden_bluff(game: AnyGame, own: View, public: View, result: Result) -> Story | None:
    """The story that a seat's own view would add, if it won by a bluff that nobody else saw."""
    if own.seat is None or public.hands[own.seat] is not None:
        return None
    story = game.story(own, result)
    return story if story and (story.feat, story.hero) == (Feat.BLUFF, own.seat) else None


def race(hands: Sequence[Finished[Who]]) -> dict[Who, list[int]]:
    """Each player's total before the first hand, and after each."""
    payoffs = [dict(zip(hand.players, hand.result.payoffs, strict=True)) for hand in hands]
    return {
        who: list(accumulate((each.get(who, 0) for each in payoffs), initial=0))
        for who in dict.fromkeys(who for hand in hands for who in hand.players)
    }


def awards(
    game: AnyGame, hands: Sequence[Finished[Who]], is_person: Callable[[Who], bool]
) -> list[Award[Who]]:
    """The best few, spread around, and two at most to a player. People come before bots."""
    if len(hands) < 2:
        return []
    left = [*_feats(game, hands), *_records(game, hands)]
    chosen: list[Award[Who]] = []
    while left and len(chosen) < MOST_AWARDS:
        holders = [each.who for each in chosen]
        best = min(left, key=lambda each: holders.count(each.who) + 1.5 * (not is_person(each.who)))
        chosen.append(best)
        is_first = best.who not in holders
        left = [each for each in left if each != best and (each.who != best.who or is_first)]
    return chosen


def _new_leader(game: AnyGame, hand: Finished[Who], totals: Mapping[Who, int]) -> Story | None:
    payoffs = dict(zip(hand.players, hand.result.payoffs, strict=True))
    leader = _sole_best(totals)
    if leader is None or leader not in payoffs or payoffs[leader] <= 0:
        return None
    before = {who: net - payoffs.get(who, 0) for who, net in totals.items()}
    deficit = max(before.values()) - before[leader]
    if deficit < LEAST_DEFICIT * game.unit:
        return None
    lead = totals[leader] - max(net for who, net in totals.items() if who != leader)
    detail = phrase("From {deficit:,} behind to {lead:,} ahead", deficit=deficit, lead=lead)
    return Story(Feat.NEW_LEADER, hand.players.index(leader), phrase("A new leader"), detail)


def _feats(game: AnyGame, hands: Sequence[Finished[Who]]) -> Iterator[Award[Who]]:
    """For each kind of feat, the one that won the most."""
    told = [(hand, game.story(hand.view, hand.result)) for hand in hands]
    for feat, title in _TITLES.items():
        done = [
            (hand.result.payoffs[story.hero], hand.number, hand.players[story.hero], story.detail)
            for hand, story in told
            if story and story.feat == feat and story.hero is not None
        ]
        if done:
            _, number, who, detail = max(done, key=lambda each: each[:2])
            yield Award(
                title, who, phrase("{detail}, in hand {number}", detail=detail, number=number)
            )


def _records(game: AnyGame, hands: Sequence[Finished[Who]]) -> Iterator[Award[Who]]:
    """Each goes to one player alone, or to nobody."""
    totals = race(hands)
    gains = {
        who: [after - before for before, after in pairwise(line)] for who, line in totals.items()
    }
    depths = {who: -min(line) for who, line in totals.items() if line[-1] > 0}
    if (who := _sole_best(depths)) is not None and depths[who] >= LEAST_DEFICIT * game.unit:
        yield Award(
            phrase("Comeback"),
            who,
            phrase("From {depth:,} down to {total:,} up", depth=depths[who], total=totals[who][-1]),
        )
    streaks = {who: _longest_streak(each) for who, each in gains.items()}
    if (who := _sole_best(streaks)) is not None and streaks[who] >= SHORTEST_STREAK:
        yield Award(
            phrase("Hot streak"), who, phrase("{streak} hands in a row", streak=streaks[who])
        )
    biggest = {who: max(each) for who, each in gains.items()}
    if (who := _sole_best(biggest)) is not None and biggest[who] > 0:
        yield Award(
            phrase("Biggest win"), who, phrase("{biggest:,} in one hand", biggest=biggest[who])
        )
    wins = {who: sum(gain > 0 for gain in each) for who, each in gains.items()}
    if (who := _sole_best(wins)) is not None and wins[who] > 1:
        yield Award(
            phrase("Most wins"),
            who,
            phrase("{wins} of the {count} hands", wins=wins[who], count=len(hands)),
        )


def _longest_streak(gains: Sequence[int]) -> int:
    runs = groupby(gains, lambda gain: gain > 0)
    return max((len(list(run)) for won, run in runs if won), default=0)


def _sole_best(scores: Mapping[Who, int]) -> Who | None:
    top = max(scores.values(), default=0)
    best = [who for who, score in scores.items() if score == top]
    return best[0] if len(best) == 1 else None
