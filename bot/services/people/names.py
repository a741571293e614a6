"""What members are called. Those whose names look alike are told apart by their usernames."""

import re
import unicodedata
from typing import Any

from sqlalchemy import bindparam, select, update

from bot.services.core.transaction import Tx
from bot.storage.prepared import Prepared
from bot.storage.schema import members

_TOLD_APART = re.compile(r"(.*?)(?: \((@[^\s()]+)\))?", re.DOTALL)
# The other Hangul fillers are normalised to these two. The robot is taken out of people's names.
_BLANK_LETTERS = "\u115f\u1160\u2800🤖"
_SAVE = Prepared(update(members).where(members.c.id == bindparam("member")))
# Where three or more are alike, all are marked already. So two others are enough to look at.
_ALIKE = Prepared(
    select(members.c.id, members.c.name, members.c.username)
    .where(members.c.guild_id == bindparam("guild"), members.c.name_key == bindparam("key"))
    .where(members.c.id != bindparam("member"))
    .limit(2)
)


def split(label: str) -> tuple[str, str | None]:
    """`Sam (@sam_k)` as `Sam` and `@sam_k`. A name that only poses as one loses that ending."""
    name, username = _TOLD_APART.fullmatch(label).groups()  # type: ignore[union-attr]
    return name, username


def is_current(stored: Any, name: str, username: str | None) -> bool:
    """Whether a row of `members` has these names already."""
    same = (split(stored.name)[0], stored.username) == (_visible(name, username), username)
    return same and stored.name_key is not None


def give(
    tx: Tx, guild_id: int, member_id: int, name: str, username: str | None, old_key: str | None
) -> str:
    """Names a member, and marks or unmarks their namesakes. Returns how they are now shown."""
    name = _visible(name, username)
    key, label = _key(name), name
    for each in dict.fromkeys(filter(None, (key, old_key))):
        others = tx.rows(_ALIKE, {"guild": guild_id, "key": each, "member": member_id})
        if others and each == key:
            label = _marked(name, username)
        for row in others:
            plain = split(row.name)[0]
            shown = _marked(plain, row.username) if each == key or len(others) > 1 else plain
            if shown != row.name:
                tx.rows(_SAVE, {"member": row.id, "name": shown})
    tx.rows(_SAVE, {"member": member_id, "name": label, "username": username, "name_key": key})
    return label


def _marked(name: str, username: str | None) -> str:
    return f"{name} (@{username})" if username else name


def _visible(name: str, username: str | None) -> str:
    while (shorter := split(name)[0]) != name:
        name = shorter
    return name if _key(name) else username or "?"


def _key(name: str) -> str:
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(
        letter
        for letter in letters
        if unicodedata.category(letter) not in ("Cc", "Cf", "Mn", "Me", "Zs", "Zl", "Zp")
        and letter not in _BLANK_LETTERS
    )
