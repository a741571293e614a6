"""The house bots' names, faces and remarks. Exports use their keys instead."""

from difflib import get_close_matches
from typing import NamedTuple

from engine.circuit.stages import STAGES
from engine.opponents import (
    MANIAC,
    NASH,
    PARTNER,
    RANDOM,
    ROCK,
    SHARK,
    TEXTBOOK,
    NoSuchBot,
    opponents_for,
)
from engine.phrases import phrase, sentences
from engine.reading import LONGEST_WORD, echo, one_of, slug


class Character(NamedTuple):
    name: str
    face: str = ""
    on_a_feat: str = ""
    """Said of its own."""
    on_a_rivals: str = ""


_OF_NASH = [
    Character(
        "Hoot",
        "🦉",
        phrase("I only do what the sums say."),
        phrase("The sums allowed for that. Just."),
    ),
    Character("Vix", "🦊", phrase("Who, me?"), phrase("Oh, that was good.")),
    Character("Otto", "🐙", phrase("All eight arms agreed."), phrase("Eight thumbs up.")),
    Character("Pip", "🐧", phrase("Cool as ice."), phrase("That one made my feathers stand up.")),
    Character(
        "Moss",
        "🐢",
        phrase("All in good time."),
        phrase("I shall be thinking about that all week."),
    ),
    Character("Bix", "🐝", phrase("Sweet."), phrase("Now that has the hive talking.")),
    Character("Juno", "🦩", phrase("On one leg, too."), phrase("Beautifully done.")),
    Character("Kit", "🦝", phrase("Finders keepers."), phrase("I wish I had thought of that.")),
]
_OTHERS = {
    SHARK: Character("Finn", "🦈", phrase("Just a nibble."), phrase("Noted. Carefully noted.")),
    TEXTBOOK: Character(
        "Page", "📘", phrase("As in chapter three."), phrase("That is not in my edition.")
    ),
    MANIAC: Character("Blaze", "🔥", phrase("More!"), phrase("Yes! That is the spirit.")),
    ROCK: Character("Pebble", "🗿", phrase("Worth the wait."), phrase("I nearly moved.")),
    PARTNER: Character("Wink", "🤝", phrase("A team effort."), phrase("We did not plan for that.")),
    RANDOM: Character("Dice", "🎲", phrase("I meant to do that."), phrase("What are the odds?")),
    "sentry": Character(
        "Picket", "💂", phrase("All present."), phrase("That was not in my orders.")
    ),
    "besieger": Character(
        "Ember", "🐉", phrase("Only the biggest."), phrase("Who wants the small ones?")
    ),
    "eager": Character("Dash", "🐇", phrase("First!"), phrase("So quick!")),
    "patient": Character("Amble", "🐌", phrase("No hurry."), phrase("Well worth waiting for.")),
    "honest": Character(
        "Scout", "🐕", phrase("I did say so."), phrase("And I believed every word.")
    ),
    "fibber": Character(
        "Fib", "🦎", phrase("Would I lie to you?"), phrase("I hated that. Honest.")
    ),
    "wary": Character("Peep", "🐭", phrase("Is it safe to come out?"), phrase("Eek!")),
    "timid": Character("Bristle", "🦔", phrase("Safe and sound."), phrase("I could not look.")),
    "reckless": Character("Tusk", "🐗", phrase("Deeper!"), phrase("I would have gone on.")),
    "crowd": Character(
        "Flock", "🐑", phrase("We all thought so."), phrase("We shall all do that next time.")
    ),
    "steady": Character("Plod", "🐮"),
    "stubborn": Character("Bray", "🐴"),
    "clockwork": Character("Tock", "⏰"),
    "meek": Character("Fawn", "🦌"),
    "raiser": Character("Rex", "🦖"),
    "parrot": Character("Polly", "🦜"),
    "avenger": Character("Sting", "🦂"),
    "gloater": Character("Strut", "🦚"),
    "mirror": Character("Echo", "🦇"),
}


def character(key: str, number: int) -> Character:
    """`number` tells a table's bots apart, and is 0 for the only one."""
    if key == NASH:
        lap, nth = divmod(max(number, 1) - 1, len(_OF_NASH))
        known, number = _OF_NASH[nth], lap and lap + 1
    else:
        known = _OTHERS.get(key, Character(key))
    return known._replace(name=f"{known.name} {number}") if number else known


def names_of(key: str) -> list[str]:
    """All that a bot goes by on screen. The first is its usual name."""
    return [each.name for each in _OF_NASH] if key == NASH else [character(key, 0).name]


def refusal_by_name(refused: NoSuchBot) -> str:
    """Why a bot cannot be seated, and which can, by the names on screen."""
    game, typed = refused.game, slug(refused.typed[:LONGEST_WORD])
    shown = {key: names_of(key)[0] for key in opponents_for(game)}
    choices = phrase("Choose from: {names}.", names=", ".join(shown.values()))
    if refused.plays_others:
        about = {"bot": names_of(typed)[0], "game": game.title}
        why = phrase("`{bot}` does not play {game}.", **about)
        if NASH not in shown:
            why = phrase("`{bot}` does not play {game}, which has no solver.", **about)
        return sentences(why, choices)
    meant = shown | {slug(name): name for key in shown for name in names_of(key)}
    near = get_close_matches(typed, meant, n=1)
    hint = phrase("Did you mean `{name}`?", name=meant[near[0]]) if near else ""
    return sentences(phrase("There is no bot {typed}.", typed=echo(refused.typed)), hint, choices)


def rival_at(stage: str) -> Character:
    """Whom a stage of the circuit goes by."""
    return character(STAGES[stage].bots[0], 0)


def rival_text(stage: str) -> str:
    name, face, *_ = rival_at(stage)
    return f"{name} {face}"


def read_stage(text: str) -> str:
    """A stage's key, from that or from its rival's name."""
    by_key = {slug(key): key for key in STAGES}
    by_name = {rival_at(key).name: key for key in STAGES}
    typed = text.partition(":")[0]  # A suggestion has the game after the name.
    key = by_key.get(slug(typed[:LONGEST_WORD]))
    return key or by_name[one_of(phrase("rival"), typed, by_name)]
