"""What to do with each hand, or with one, in words that a new player can follow."""

from collections.abc import Iterator, Sequence

from bot.screens.core import words
from bot.screens.core.language import figure, say, say_as
from bot.screens.core.screen import Section
from engine.amounts import ALWAYS
from engine.coach import guide
from engine.family import family_of
from engine.game import AnyGame, Move, TurnBased
from engine.phrases import either, joined, opening, phrase
from engine.policy import Node, Policy
from engine.solvers.tree import public_tree

MOST_POINTS = 16
_ANY_DIGIT = phrase(
    "To choose, take a random digit, such as the last of a clock's seconds. Count down the list "
    "from 0, a digit for each 10%."
)


def table_sections(game: AnyGame, seats: int, policy: Policy) -> list[Section]:
    """A few ranges of hands for each point of the game, and how to follow a mix."""
    if pages := family_of(game).pages:
        parts = pages.strategy(seats, policy).items()
        return [Section(say(heading), [*map(say, lines)]) for heading, lines in parts]
    if len(policy) > MOST_POINTS:
        return [Section(say("What to do"), [say("This game has too many turns to list here.")])]
    sections, is_mixed, has_runs = [], False, False
    for heading, node in _points(game, policy):
        bands = guide.bands(game, node)
        is_mixed |= any(len(band.options) > 1 for band in bands)
        has_runs |= any(first != last for band in bands for _, first, last in band.options)
        sections += _band_sections(game, heading, bands, len(policy) == 1)
    notes = []
    if is_mixed:
        own = say(
            "Let your hand's last digit choose: count down the list from 0, a digit for each 10%."
        )
        notes.append(own if guide.has_digits(game) else say(_ANY_DIGIT))
    if has_runs:
        notes.append(say("Where that is a range, take any in it, and vary it."))
    if is_mixed and game.hand_values > 2:
        notes.append(
            say("This is rounded, which gives a little away. Add `hand` for one hand's own play.")
        )
    elif is_mixed:
        notes.append(say("The chances are rounded to tenths."))
    return sections + [Section(say("How to follow it"), notes)] * bool(notes)


def _band_sections(
    game: AnyGame, heading: str, bands: Sequence[guide.Band], is_only_point: bool
) -> list[Section]:
    """A line for each range of hands if that fits a phone, or else a section with a move a line."""
    plays = [(span(game, band.hands), _options(game, band.options)) for band in bands]
    if len(plays) == 1:
        return [Section(heading, plays[0][1])]
    if is_only_point and max(len(play) for _, play in plays) > 2:
        return [Section(say("With {hands}", hands=hands), play) for hands, play in plays]
    return [Section(heading, [f"**{hands}** → {', '.join(play)}" for hands, play in plays])]


def hand_sections(game: AnyGame, policy: Policy, hand: int) -> list[Section]:
    """The play for one hand, at each point where it may be held."""
    sections, is_mixed = [], False
    for heading, node in _points(game, policy):
        if len(node.rows) == 1:
            continue  # This seat holds no hand.
        mix = node.mix(hand, game.hand_values)
        if guide.has_digits(game):
            move = guide.move_by_digits(game, node, hand)
            lines, mixes = [f"**{words.opening(_name(game, move))}.**"], float(mix.max()) < ALWAYS
        else:
            options = guide.by_digit(node.actions, mix, guide.DIGITS)
            lines, mixes = _options(game, options), len(options) > 1
        is_mixed |= mixes
        sections.append(Section(heading, lines))
    note = (
        say("Hands like this mix their moves, so I drew one by your hand's last two digits.")
        if guide.has_digits(game)
        else say(_ANY_DIGIT)
    )
    return sections[:MOST_POINTS] + [Section(say("Keep them guessing"), [note])] * is_mixed


def _points(game: AnyGame, policy: Policy) -> Iterator[tuple[str, Node]]:
    """Each point's heading and play, one role after the other."""
    coaching, movers = family_of(game).coaching, {}
    if isinstance(game, TurnBased) and game.roles:
        movers = {point.line: point.mover for point in public_tree(game).points()}
    for line in sorted(policy, key=lambda line: (movers.get(line, 0), len(line.split()))):
        place = coaching.place(line) if coaching else say("after {moves}", moves=line) * bool(line)
        role = say(game.roles[movers[line]]) if movers else ""
        yield say(opening(joined(", ", [role, place]))) or say("What to do"), policy[line]


def span(game: AnyGame, hands: range) -> str:
    first, last = say(game.hand_text(hands[0])), say(game.hand_text(hands[-1]))
    if first == last:
        return first
    return (
        say(either([first, last]))
        if len(hands) == 2
        else say("{first} to {last}", first=first, last=last)
    )


def _options(game: AnyGame, options: Sequence[guide.Option]) -> list[str]:
    parts = []
    for digits, first, last in options:
        chance = figure(len(digits) / guide.DIGITS, ".0%")
        move = _name(game, first)
        if last != first:
            move = say_as("a range of bets", "{move} to {last:,}", move=move, last=last)
        parts.append(f"{chance} {move}" if len(options) > 1 else move)
    return parts


def _name(game: AnyGame, move: Move) -> str:
    coaching = family_of(game).coaching
    return say(coaching.name(move)) if coaching else str(move)
