"""A screen: words and buttons, with nothing of any one front end."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache, partial
from typing import Literal, NamedTuple, ParamSpec

from bot.screens.core.catalogues import Language
from bot.screens.core.language import SPOKEN, say, speaking

P = ParamSpec("P")


class Tone(IntEnum):
    """A screen's colour. The words always say the same thing too."""

    CALM = 0x5865F2
    ACT = 0xF0B232
    GOOD = 0x23A55A
    OVER = 0x80848E


class Button(NamedTuple):
    label: str
    action: str
    """A link, or the id that one of `actions` has made."""
    style: Literal["primary", "secondary", "success", "danger", "link"] = "secondary"
    disabled: bool = False


class Section(NamedTuple):
    heading: str
    lines: Sequence[str]


class Image(NamedTuple):
    png: bytes
    alt: str
    """What it shows, in words: at most 1,024 characters."""


@dataclass(frozen=True)
class Picture:
    """A description of an image, which is drawn when a message that has it is sent."""

    key: Hashable
    """Pictures with equal keys look the same, so one drawing serves them all."""
    draw: Callable[[], Image] = field(compare=False)
    language: Language = field(default_factory=SPOKEN.get)
    """That of the screen which it is on."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", (self.language.code, self.key))

    def drawn(self) -> Image:
        with speaking(self.language.code):
            return self.draw()

    @staticmethod
    def of(draw: Callable[P, Image], *args: P.args, **kwargs: P.kwargs) -> "Picture":
        return Picture((draw, repr((args, kwargs))), partial(draw, *args, **kwargs))


class Document(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Screen:
    title: str = ""
    lines: Sequence[str] = ()
    sections: Sequence[Section] = ()
    footer: str = ""
    buttons: Sequence[Sequence[Button]] = ()
    tone: Tone = Tone.CALM
    note: str = ""
    """A plain sentence above the rest, or by itself."""
    pings: Sequence[str] = ()
    """The only users whom this may notify."""
    role_pings: Sequence[int] = ()
    """The only roles that this may notify."""
    picture: Picture | None = None
    document: Document | None = None
    illustration: Picture | None = None
    """A picture that the words can do without. It goes with them if it is ready in time."""
    under_the_picture: int = 0
    """How many of the last sections come after it, because it shows what went before them."""
    keeps_files: bool = False
    """Whether an edit leaves the message's files as they are."""

    def calling(self, *users: str) -> "Screen":
        """Its note and buttons alone, addressed to those users."""
        mentions = " ".join(f"<@{user}>" for user in users)
        return Screen(note=f"{mentions} {self.note}", buttons=self.buttons, pings=users)

    def without_files(self) -> "Screen":
        """For a server that takes no uploads. The words say so if a document is missing."""
        lost = say("Discord takes no files in this server just now, so I cannot attach this one.")
        note = f"{self.note}\n⚠️ {lost}".strip() if self.document else self.note
        return replace(self, note=note, picture=None, document=None)


class Field(NamedTuple):
    name: str
    label: str
    hint: str = ""
    value: str = ""
    required: bool = False
    choices: Sequence[tuple[str, str]] = ()
    """Values and their labels, for a select in place of typing."""
    most: int = 1
    """How many may be chosen. Commas divide them, in `value` and in the answer."""


class Form(NamedTuple):
    title: str
    action: str
    fields: Sequence[Field]


def in_rows(buttons: Iterable[Button], width: int = 3) -> list[list[Button]]:
    """Lays buttons out in rows of `width`, or wider ones if Discord's five rows need that."""
    listed = list(buttons)
    width = max(width, -(-len(listed) // 5))
    return [listed[first : first + width] for first in range(0, len(listed), width)]


def paging(
    to_page: Callable[[int], str], page: int, more: bool, by_date: bool = False
) -> list[list[Button]]:
    """A row to turn pages with, unless there is only one. `by_date` lists have the newest first."""
    back, on = (say("Newer"), say("Older")) if by_date else (say("Previous"), say("Next"))
    buttons = [
        Button(back, to_page(page - 1), disabled=page == 0),
        Button(on, to_page(page + 1), disabled=not more),
    ]
    return [buttons] if page or more else []


@lru_cache(maxsize=4_096)
def link(label: str, *ids: int | None) -> Button:
    """To a server's channel, or to a message in it."""
    path = "/".join(str(each) for each in ids if each)
    return Button(label, f"https://discord.com/channels/{path}", "link")
