"""Turns screens and forms into what discord.py sends."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any
from zlib import crc32

import discord

from bot.screens.core.screen import Button, Field, Form, Image, Screen, Section

FIELD_LIMIT, LABEL_LIMIT, HINT_LIMIT = 1_024, 45, 100
PICTURE = "chart.png"
_STYLES = {"primary": 1, "secondary": 2, "success": 3, "danger": 4, "link": 5}


def payload(screen: Screen, ephemeral: bool = False) -> dict[str, Any]:
    """A screen as JSON, without its files. It has every part, so that an edit replaces them all."""
    roles = {"roles": list(map(str, screen.role_pings))} if screen.role_pings else {}
    return {
        "content": screen.note or None,
        "embeds": _embeds(screen) if screen.title else [],
        "components": [
            {"type": 1, "components": list(map(_button, row))} for row in screen.buttons if row
        ],
        "allowed_mentions": {"parse": [], "users": list(screen.pings)} | roles,
    } | ({"flags": discord.MessageFlags.ephemeral.flag} if ephemeral else {})


def shows(message: dict[str, Any], screen: Screen) -> bool:
    """Whether a message, as JSON, has the screen's embed, as far as its words go."""
    has_its_picture = bool(message.get("attachments") or _images(message)) or not screen.picture
    return has_its_picture and _words(message) == _words(payload(screen))


def words_hash(message: dict[str, Any]) -> int:
    """The same for a message that we send as for what Discord stores of it."""
    headings = [message["content"] or "", *(each.get("title", "") for each in message["embeds"])]
    return crc32(" ".join([*" ".join(headings).split(), *_words(message)]).encode())


def _words(message: dict[str, Any]) -> list[str]:
    embeds = message["embeds"]
    fields = [field for each in embeds for field in each.get("fields", ())]
    parts = [each.get("description") for each in embeds]
    parts += [field[part] for field in fields for part in ("name", "value")]
    parts += [each["footer"]["text"] for each in embeds if each.get("footer")]
    return " ".join(filter(None, parts)).split()  # Discord trims spaces.


def _images(message: dict[str, Any]) -> list[Any]:
    return [each["image"] for each in message["embeds"] if each.get("image")]


def files(screen: Screen, image: Image | None) -> list[discord.File]:
    attached = []
    if image:
        attached.append(discord.File(BytesIO(image.png), PICTURE, description=image.alt))
    if document := screen.document:
        attached.append(discord.File(BytesIO(document.content), document.name))
    return attached


def modal(form: Form) -> discord.ui.Modal:
    shown = discord.ui.Modal(title=form.title[:LABEL_LIMIT], custom_id=form.action, timeout=None)
    for field in form.fields:
        shown.add_item(discord.ui.Label(text=field.label, component=_input(field)))
    shown.stop()
    return shown


def _input(field: Field) -> discord.ui.Item[Any]:
    hint = field.hint[:HINT_LIMIT] or None
    if not field.choices:
        return discord.ui.TextInput(
            custom_id=field.name,
            placeholder=hint,
            default=field.value or None,
            required=field.required,
        )
    chosen = field.value.split(",")
    return discord.ui.Select(
        custom_id=field.name,
        placeholder=hint,
        options=[
            discord.SelectOption(label=label[:HINT_LIMIT], value=value, default=value in chosen)
            for value, label in field.choices
        ],
        min_values=int(field.required),
        max_values=field.most,
        required=field.required,
    )


def form_answers(component: Any) -> dict[str, str]:
    """What was typed or chosen in a form, by field name, however Discord has nested it."""
    if "value" in component:
        return {component["custom_id"]: component["value"] or ""}
    if "values" in component:
        return {component["custom_id"]: ",".join(component["values"] or ())}
    children = component.get("components") or filter(None, [component.get("component")])
    return {name: text for child in children for name, text in form_answers(child).items()}


def _embeds(screen: Screen) -> list[dict[str, Any]]:
    """A picture ends its embed, so any sections under it take a second one."""
    has_image = screen.picture or (screen.illustration and screen.keeps_files)
    cut = len(screen.sections) - (screen.under_the_picture if has_image else 0)
    embeds = [
        {
            "title": screen.title,
            "description": "\n".join(screen.lines),
            "fields": _fields(screen.sections[:cut]),
            "image": has_image and {"url": f"attachment://{PICTURE}"},
        }
    ]
    if under := screen.sections[cut:]:
        embeds.append({"fields": _fields(under)})
    embeds[-1]["footer"] = screen.footer and {"text": screen.footer}
    return [
        {"color": int(screen.tone), **{name: part for name, part in each.items() if part}}
        for each in embeds
    ]


def _fields(sections: Sequence[Section]) -> list[dict[str, Any]]:
    return [
        {"name": "\u200b" if part else heading, "value": text, "inline": False}
        for heading, lines in sections
        for part, text in enumerate(_within_field_limit(lines))
    ]


def _within_field_limit(lines: Sequence[str]) -> Iterator[str]:
    text = ""
    for line in lines:
        if text and len(text) + len(line) >= FIELD_LIMIT - 64:  # Some emoji count twice.
            yield text
            text = ""
        text = f"{text}\n{line}" if text else line
    yield text


def _button(button: Button) -> dict[str, Any]:
    return {
        "type": 2,
        "style": _STYLES[button.style],
        "label": button.label,
        "url" if button.style == "link" else "custom_id": button.action,
        "disabled": button.disabled,
    }
