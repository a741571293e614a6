"""The house bots' names, faces and remarks. Commands and exports use their keys instead."""

from typing import NamedTuple

from engine.opponents import MANIAC, NASH, PARTNER, RANDOM, ROCK, SHARK, TEXTBOOK


class Character(NamedTuple):
    name: str
    face: str = ""
    on_a_feat: str = ""
    """Said of its own."""
    on_a_rivals: str = ""


_OF_NASH = [
    Character("Hoot", "🦉", "I only do what the sums say.", "The sums allowed for that. Just."),
    Character("Vix", "🦊", "Who, me?", "Oh, that was good."),
    Character("Otto", "🐙", "All eight arms agreed.", "Eight thumbs up."),
    Character("Pip", "🐧", "Cool as ice.", "That one made my feathers stand up."),
    Character("Moss", "🐢", "All in good time.", "I shall be thinking about that all week."),
    Character("Bix", "🐝", "Sweet.", "Now that has the hive talking."),
    Character("Juno", "🦩", "On one leg, too.", "Beautifully done."),
    Character("Kit", "🦝", "Finders keepers.", "I wish I had thought of that."),
]
_OTHERS = {
    SHARK: Character("Finn", "🦈", "Just a nibble.", "Noted. Carefully noted."),
    TEXTBOOK: Character("Page", "📘", "As in chapter three.", "That is not in my edition."),
    MANIAC: Character("Blaze", "🔥", "More!", "Yes! That is the spirit."),
    ROCK: Character("Pebble", "🗿", "Worth the wait.", "I nearly moved."),
    PARTNER: Character("Wink", "🤝", "A team effort.", "We did not plan for that."),
    RANDOM: Character("Dice", "🎲", "I meant to do that.", "What are the odds?"),
    "eager": Character("Dash", "🐇", "First!", "So quick!"),
    "patient": Character("Amble", "🐌", "No hurry.", "Well worth waiting for."),
    "crowd": Character("Flock", "🐑", "We all thought so.", "We shall all do that next time."),
}


def character(key: str, number: int) -> Character:
    """`number` tells a table's bots apart, and is 0 for the only one."""
    if key == NASH:
        lap, nth = divmod(max(number, 1) - 1, len(_OF_NASH))
        known, number = _OF_NASH[nth], lap and lap + 1
    else:
        known = _OTHERS.get(key, Character(key))
    return known._replace(name=f"{known.name} {number}") if number else known
