"""The cave: card after card, all who are inside choose at once to go deeper or to go home."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine import options
from engine.chance import Chance, Deck
from engine.drama import Feat, Story
from engine.game import Ask, Game, Move, Result, Step, View
from engine.games.cave_trail import (
    ALL_GEMS,
    CARDS,
    DANGERS,
    DEEPER,
    HOME,
    MOVES,
    Card,
    Trail,
    trail_of,
)
from engine.phrases import either, joined, listed, phrase, plural, sentences

# The gems that make a story: saved at the last moment, brought home, and lost among all caught.
WORTH_SAVING, BIG_HAUL, BIG_LOSS = 8, 25, 30

_FACES = dict(zip(DANGERS, ("🐍", "👻", "🔥"), strict=True))
_DISASTERS = {
    "snake": phrase("A second snake!"),
    "ghost": phrase("A second ghost!"),
    "fire": phrase("A second fire!"),
}
_ASK = Ask(
    verb="pick",
    moves=MOVES,
    default=HOME,
    quick={phrase("Go deeper"): DEEPER, phrase("Go home"): HOME},
    prompt=phrase("Go `deeper` for more gems, or `home` to keep yours."),
    words={"stay": DEEPER, "drop": HOME},
)


class Expedition(NamedTuple):
    deck: Deck[Card]
    seats: int
    leavers: tuple[tuple[int, ...], ...] = ()
    """The seats that went home in each step."""
    actions: tuple[tuple[int, Move], ...] = ()

    @property
    def trail(self) -> Trail:
        return trail_of(self.seats, self.deck.shown, self.leavers)


@dataclass(frozen=True)
class Cave(Game[Expedition]):
    gem: int = options.number(1, phrase("the chips that each rival pays for a gem"), most=10_000)

    key = "cave"
    title = phrase("The cave")
    pitch = phrase("Push your luck together, and get out before disaster strikes.")
    seat_range = range(2, 13)
    default_seats = 4
    night_hands = 10
    kind = "nerve"
    usual_hands = 4
    crowd_seats = 6
    unit_name = "gem"
    family = "engine.families.cave:family"
    asks_are_public = True
    usual_seconds = 35

    @property
    def unit(self) -> int:
        return self.gem

    def most_at_stake(self) -> int:
        """A seat pays once for each gem that a rival banks, so the number of seats is no matter."""
        return ALL_GEMS * self.gem

    def deal(self, seats: int, chance: Chance) -> Expedition:
        state = Expedition(chance.shuffled(CARDS, "card").turn(), seats)
        while not (state.trail.points or state.trail.is_over):
            state = state._replace(deck=state.deck.turn())
        return state

    def next_step(self, state: Expedition) -> Step | Result:
        trail = state.trail
        if not trail.is_over:
            out = frozenset(each.seat for each in trail.exits)
            return Step(dict.fromkeys(trail.inside, _ASK), out=out)
        banked = {each.seat: each.gems for each in trail.exits}
        seats, total = range(state.seats), sum(banked.values())
        payoffs = tuple(self.gem * (state.seats * banked.get(seat, 0) - total) for seat in seats)
        return Result(payoffs, tuple(seat for seat in seats if payoffs[seat] == max(payoffs) > 0))

    def advance(self, state: Expedition, moves: Mapping[int, Move]) -> Expedition:
        made = sorted(moves.items())
        leaving = tuple(seat for seat, move in made if move == HOME)
        deck = state.deck.turn() if len(leaving) < len(made) else state.deck
        return Expedition(deck, state.seats, (*state.leavers, leaving), (*state.actions, *made))

    def view(self, state: Expedition, seat: int | None) -> View:
        trail = state.trail
        point = "" if trail.is_over else trail.points[-1].line
        return View(seat, (None,) * state.seats, state.actions, facts=trail, point=point)

    def rules(self) -> tuple[str, str, str]:
        return (
            phrase(
                "Cards turn one by one: nine treasures, shared by all inside, and three each of "
                "🐍 👻 🔥. Odd gems fall to the floor."
            ),
            phrase(
                "After each card, choose in secret: go **deeper**, or go **home** with your gems. "
                "Those who leave together share the floor."
            ),
            plural(
                "The **second danger of a kind** costs all inside their gems. Each gem that you "
                "bring home wins {n:,} chip from every rival.",
                "The **second danger of a kind** costs all inside their gems. Each gem that you "
                "bring home wins {n:,} chips from every rival.",
                self.gem,
            ),
        )

    def example(self) -> str:
        return phrase(
            "Four players find 11 gems: 2 each, and 3 on the floor. A snake comes. You alone go "
            "home, with 2 + 3 = 5. A second snake catches the rest, and each pays you {chips:,}.",
            chips=5 * self.gem,
        )

    def situation(self, view: View, names: Sequence[str]) -> list[str]:
        trail: Trail = view.facts
        lines = [
            path(trail.cards),
            phrase(
                "💰 **{carried}** in each hand · **{floor}** on the floor",
                carried=trail.carried,
                floor=trail.floor,
            ),
        ]
        if trail.exits:
            inside = listed(names[seat] for seat in trail.inside)
            lines.append(phrase("🔦 Inside: {who}.", who=inside))
            safe = joined(
                ", ", (joined(" ", [names[seat], f"**{gems}**"]) for seat, _, gems in trail.exits)
            )
            lines.append(phrase("🏠 Home: {who}.", who=safe))
        if seen := [_FACES[card] for card in trail.cards if isinstance(card, str)]:
            risk = phrase(
                "⚠️ **{risk:.0%}** risk of disaster: another {dangers}.",
                risk=trail.points[-1].risk,
                dangers=either(seen),
            )
            return [*lines, risk]
        return [*lines, phrase("The next card cannot be a disaster.")]

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        trail: Trail = view.facts
        if result.winners:
            outcome = plural(
                "{winners} brought home the most: {gems}.",
                "{winners} brought home the most: {gems} each.",
                len(result.winners),
                winners=listed(names[seat] for seat in result.winners),
                gems=gems_text(max(each.gems for each in trail.exits)),
            )
        elif any(each.gems for each in trail.exits):
            outcome = phrase("All brought home the same, so no chips move.")
        else:
            outcome = phrase("Nobody brought a gem home, so no chips move.")
        disaster = _DISASTERS[str(trail.cards[-1])] if trail.is_disaster else ""
        return joined("\n", [path(trail.cards), sentences(disaster, outcome)])

    def story(self, view: View, result: Result) -> Story | None:
        trail: Trail = view.facts
        best = trail.exit_of(result.winners[0]) if len(result.winners) == 1 else None
        last_safe_card = len(trail.cards) - 1 if trail.is_disaster else None
        if best and best.turned == last_safe_card and best.gems >= WORTH_SAVING:
            detail = phrase("Home with {gems}, one card before disaster", gems=gems_text(best.gems))
            return Story(Feat.ESCAPE, best.seat, phrase("A narrow escape"), detail)
        if best and best.gems >= BIG_HAUL:
            detail = phrase("Home with {gems}", gems=gems_text(best.gems))
            return Story(Feat.HAUL, best.seat, phrase("What a haul"), detail)
        lost = trail.carried * len(trail.inside)
        if trail.is_disaster and lost >= BIG_LOSS:
            detail = phrase("The cave took back {gems}", gems=gems_text(lost))
            return Story(Feat.DISASTER, None, phrase("One card too many"), detail)
        return None

    def options_text(self) -> str:
        return plural(
            "A gem wins {n:,} chip from each rival",
            "A gem wins {n:,} chips from each rival",
            self.gem,
        )

    def move_text(self, move: Move) -> str:
        return phrase("went home") if move == HOME else phrase("went deeper")

    def answer_text(self, view: View, move: Move) -> str:
        return phrase("chose to go home") if move == HOME else phrase("chose to go deeper")

    def seat_text(self, view: View, seat: int) -> str:
        trail: Trail = view.facts
        if left := trail.exit_of(seat):
            return phrase("banked {gems}", gems=gems_text(left.gems))
        if trail.carried:
            return phrase("lost {gems}", gems=gems_text(trail.carried))
        return phrase("found nothing")


def path(cards: Sequence[Card]) -> str:
    return " › ".join(f"💎{card}" if isinstance(card, int) else _FACES[card] for card in cards)


def gems_text(gems: int) -> str:
    return plural("{n} gem", "{n} gems", gems)
