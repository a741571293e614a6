"""Turns screens and forms into what discord.py sends."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any

import discord

from bot.screens.screen import Form, Screen

FIELD_LIMIT = 1_024
PICTURE = "chart.png"


def message_parts(screen: Screen) -> dict[str, Any]:
    """Each part is given, so that an edit leaves nothing of the last screen. Files are apart."""
    pinged = [discord.Object(screen.pings)] if screen.pings else []
    return {
        "content": screen.note or None,
        "embeds": [_embed(screen)] if screen.title else [],
        "view": _view(screen),
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=False, replied_user=False, users=pinged
        ),
    }


def files(screen: Screen) -> list[discord.File]:
    attached = []
    if picture := screen.picture:
        attached.append(discord.File(BytesIO(picture.png), PICTURE, description=picture.alt))
    if document := screen.document:
        attached.append(discord.File(BytesIO(document.content), document.name))
    return attached


def modal(form: Form) -> discord.ui.Modal:
    shown = discord.ui.Modal(title=form.title, custom_id=form.action, timeout=None)
    for field in form.fields:
        shown.add_item(
            discord.ui.TextInput(
                custom_id=field.name,
                label=field.label,
                placeholder=field.hint[:100] or None,
                default=field.value or None,
                required=field.required,
            )
        )
    shown.stop()
    return shown


def form_answers(component: Any) -> dict[str, str]:
    """What was typed into a form, by field name, however Discord has nested it."""
    if "value" in component:
        return {component["custom_id"]: component["value"] or ""}
    children = component.get("components") or filter(None, [component.get("component")])
    return {name: text for child in children for name, text in form_answers(child).items()}


def _embed(screen: Screen) -> discord.Embed:
    embed = discord.Embed(
        title=screen.title, description="\n".join(screen.lines) or None, colour=int(screen.tone)
    )
    for heading, lines in screen.sections:
        for part, text in enumerate(_within_field_limit(lines)):
            embed.add_field(name="\u200b" if part else heading, value=text, inline=False)
    if screen.picture:
        embed.set_image(url=f"attachment://{PICTURE}")
    return embed.set_footer(text=screen.footer) if screen.footer else embed


def _within_field_limit(lines: Sequence[str]) -> Iterator[str]:
    text = ""
    for line in lines:
        if text and len(text) + len(line) >= FIELD_LIMIT - 64:  # Some emoji count twice.
            yield text
            text = ""
        text = f"{text}\n{line}" if text else line
    yield text


def _view(screen: Screen) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for row, buttons in enumerate(screen.buttons):
        for label, action, style, disabled in buttons:
            view.add_item(
                discord.ui.Button(
                    label=label,
                    style=discord.ButtonStyle[style],
                    url=action if style == "link" else None,
                    custom_id=None if style == "link" else action,
                    disabled=disabled,
                    row=row,
                )
            )
    # A stopped view is not kept by discord.py. Presses go to our router, even after a restart.
    view.stop()
    return view
