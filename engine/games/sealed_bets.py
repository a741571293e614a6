"""What sealed poker and the duel share: one secret bet each, from a ladder."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from engine import amounts
from engine.chance import Chance
from engine.drama import Feat, MoveLook, Story
from engine.game import Ask, Game, Move, Result, Step, View
from engine.games import pots
from engine.moves import as_number
from engine.phrases import figure, listed, phrase, phrase_as, plural, sentences


class Deal(NamedTuple):
    hands: tuple[int, ...]
    luck: int
    bets: tuple[int, ...] = ()


class SealedBets(Game[Deal]):
    ante: int
    stack: int

    seat_range = range(2, 11)
    default_seats = 4
    kind = "bluff"
    crowd_seats = 5
    unit_name = "ante"
    family = "engine.families.ladders:sealed_bets"
    asks_are_public = True
    only_in_a_tie: ClassVar[str]
    """Said when the best hand has lost, which surprises anyone who knows poker."""

    def __post_init__(self) -> None:
        _ = self.ladder  # Refuses options that make no game.

    @cached_property
    @abstractmethod
    def ladder(self) -> tuple[int, ...]: ...

    @abstractmethod
    def break_tie(self, tied: list[int], state: Deal) -> list[int]:
        """Who shares the pot, among the seats with the highest bet."""

    @abstractmethod
    def tie_verdict(
        self, view: View, tied: list[int], winners: Sequence[int], names: Sequence[str]
    ) -> str:
        """A sentence on the tie and how it was settled, to follow the one on who won."""

    def tie_story(self, view: View, tied: list[int], winners: Sequence[int]) -> Story | None:
        return None

    @cached_property
    def ask(self) -> Ask:
        ladder = self.ladder
        between = [ladder[len(ladder) * sixths // 6] for sixths in (1, 2, 3)]
        round_bets = [bet for bet in (2 * self.ante, 4 * self.ante, 7 * self.ante) if bet in ladder]
        if len(round_bets) == len(between) and self.stack <= 20 * self.ante:
            between = round_bets
        return Ask(
            verb="bet",
            moves=ladder,
            default=self.ante,
            quick={
                phrase("Ante {ante:,}", ante=self.ante): self.ante,
                **{figure(bet): bet for bet in between if self.ante < bet < self.stack},
                phrase("All-in {stack:,}", stack=self.stack): self.stack,
            },
            prompt=phrase(
                "Bet from {ante:,} (the ante) to {stack:,} (all-in), in steps of {step:,}.",
                ante=self.ante,
                stack=self.stack,
                step=step,
            )
            if (step := ladder[1] - ladder[0]) > 1
            else phrase(
                "Bet from {ante:,} (the ante) to {stack:,} (all-in).",
                ante=self.ante,
                stack=self.stack,
            ),
            words=pots.end_words(ladder) | {"ante": self.ante},
        )

    @cached_property
    def _steps(self) -> dict[int, Step]:
        """By the number of seats. They are the same for every hand."""
        return {seats: Step(dict.fromkeys(range(seats), self.ask)) for seats in self.seat_range}

    @property
    def unit(self) -> int:
        return self.ante

    def most_at_stake(self) -> int:
        return self.stack

    def deal(self, seats: int, chance: Chance) -> Deal:
        return Deal(pots.deal_hands(seats, self.hand_values, chance), chance.draw("luck"))

    def next_step(self, state: Deal) -> Step | Result:
        hands, luck, bets = state
        if not bets:
            return self._steps[len(hands)]
        tied = highest(bets)
        return pots.award(bets, self.break_tie(tied, state) if len(tied) > 1 else tied, luck)

    def advance(self, state: Deal, moves: Mapping[int, Move]) -> Deal:
        hands, luck, _ = state
        bets = []
        for seat in range(len(hands)):  # For so few, a loop is quicker than a comprehension.
            bets.append(as_number(moves[seat]))
        return Deal(hands, luck, tuple(bets))

    def view(self, state: Deal, seat: int | None) -> View:
        if state.bets:
            return View(seat, state.hands, tuple(enumerate(state.bets)))
        return View(seat, pots.own_hand(state.hands, seat))

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        bets = [as_number(bet) for _, bet in view.actions]
        name, pot, tied = listed(names[seat] for seat in result.winners), sum(bets), highest(bets)
        if len(tied) == 1:
            upset = any((hand or 0) > (view.hands[tied[0]] or 0) for hand in view.hands)
            why = phrase(
                "{name} wins the pot of {pot:,} with the highest bet, {bet:,}.",
                name=name,
                pot=pot,
                bet=max(bets),
            )
            return sentences(why, self.only_in_a_tie if upset else "")
        return plural(
            "{name} wins the pot of {pot:,}: {why}",
            "{name} split the pot of {pot:,}: {why}",
            len(result.winners),
            name=name,
            pot=pot,
            why=self.tie_verdict(view, tied, result.winners, names),
        )

    def story(self, view: View, result: Result) -> Story | None:
        bets = [as_number(bet) for _, bet in view.actions]
        tied = highest(bets)
        if len(tied) == 1:
            return self._outright_story(view, bets, tied[0])
        story = self.tie_story(view, tied, result.winners)
        if story or len(tied) < 3 or max(bets) < self.stack:
            return story
        hero = None if result.winners[1:] else result.winners[0]
        headline, pot = phrase("{count} go all-in at once", count=len(tied)), sum(bets)
        return Story(
            Feat.COLLISION,
            hero,
            headline,
            phrase("The pot swelled to {pot:,} chips", pot=pot),
        )

    def _outright_story(self, view: View, bets: Sequence[int], winner: int) -> Story | None:
        top, second = sorted(bets, reverse=True)[:2]
        held, best = view.hands[winner] or 0, max(hand or 0 for hand in view.hands)
        if 4 * (best - held) >= self.hand_values and 3 * top >= self.ante + self.stack:
            look, better = self.hand_look(held), self.hand_look(best).name
            if story := pots.bluff(
                winner,
                look,
                sum(bets),
                lambda hand: phrase("{hand} outbet {better}", hand=hand, better=better),
            ):
                return story
        if second >= 2 * self.ante and 30 * (top - second) <= self.stack:
            headline = phrase("Won by {chips}", chips=amounts.whole(top - second))
            return Story(
                Feat.PHOTO_FINISH,
                winner,
                headline,
                phrase("A bet of {top:,} edged {second:,}", top=top, second=second),
            )
        return None

    def move_look(self, view: View, seat: int) -> MoveLook:
        bet = as_number(view.actions[seat][1])
        return MoveLook("bet", figure(bet), bet / self.stack)

    def options_text(self) -> str:
        return phrase("Bets {span}", span=pots.span(self.ladder))

    def move_text(self, move: Move) -> str:
        return phrase_as("done", "bet {bet:,}", bet=move)


def highest(bets: Sequence[int]) -> list[int]:
    top = max(bets)
    if bets.count(top) == 1:
        return [bets.index(top)]
    return [seat for seat, bet in enumerate(bets) if bet == top]
