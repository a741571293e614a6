"""What the messages of a table or a bulletin should be, at one revision."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from bot.screens.core.wanted import Wanted
from bot.services.core.fair_queue import Asker
from bot.services.people.members import Recipient
from bot.services.posts.messages import Message, Place, Subject


@dataclass
class Plan:
    subject: Subject
    revision: int
    guild_id: int
    channel_id: int
    placed: Mapping[Place, Message]
    """Those that are not wanted are removed."""
    wanted: Mapping[Place, Wanted]
    people: Mapping[int, Recipient]
    """By member."""
    is_at_rest: bool
    """Whether no change is expected soon, so that what it shows is not worth remembering."""
    can_wait: bool = False
    """Whether it is an announcement, which gives way to play."""
    salt: str = ""
    """Keeps its nonces apart from those of an earlier subject with its id."""
    is_barred: bool = False
    """Whether its channel is known to refuse it, so that no ping is tried there."""
    timer_waits: bool = False
    """Whether a timer starts once its prompts are delivered."""
    is_its_title: Callable[[str], bool] = lambda title: False
    """Tells a response with its screen from any other answer to the same command."""
    lasting_tokens: Mapping[int, Message] = field(default_factory=dict)
    """By member: final messages whose tokens will be needed after it."""
    is_overdue: bool = False
    """Whether its minor news has waited long enough."""

    @property
    def asker(self) -> Asker:
        return Asker(self.guild_id, self.subject, self.can_wait)

    def is_outdated(self, place: Place, message: Message) -> bool:
        """Whether a message is to be replaced, although it could be edited."""
        has_moved = not place.member_id and message.channel_id != self.channel_id
        return has_moved or message.edition < self.wanted[place].edition
