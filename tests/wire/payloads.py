"""The shapes of what Discord sends, with only the fields that discord.py needs."""

import json
import re
from datetime import UTC, datetime

from aiohttp import web

from tests.wire.servers import Member
from tests.wire.typed import Channel, Role, User

TOKEN = "stand-in.token"
APPLICATION = 1000
EPHEMERAL = 64
PERMISSIONS = str(52224 | 1 << 35 | 1 << 38)
MANAGE_SERVER = str(1 << 5)
LARGEST_FILE = 10 * 2**20
EPOCH = 1_420_070_400


class Refused(Exception):
    def __init__(self, status, code):
        self.status, self.code = status, code


class Message(dict):
    """As Discord would send it. An edit changes it in place, so it can be kept and watched."""

    __slots__ = ("cached_text", "late_edits", "owner", "pinged", "reached_at", "watchers")

    def __init__(self, message_id, channel, flags):
        super().__init__(
            **{"id": str(message_id), "channel_id": str(channel), "type": 0, "flags": flags},
            **{"content": "", "embeds": [], "components": [], "attachments": []},
            **{"edited_timestamp": None, "tts": False, "pinned": False, "mention_everyone": False},
            author=user_payload(APPLICATION),
        )
        self.cached_text, self.reached_at, self.watchers = None, 0, []
        self.owner = None  # Whose interaction made it. Nobody else sees a private one.
        self.pinged = set()  # Whom it notified, which only a new message does.
        self.late_edits = 0

    @property
    def created_at(self):
        return (int(self["id"]) >> 22) / 1000 + EPOCH


def pinged(body):
    """A mention notifies only if it is in the content, and is allowed to."""
    named = set(map(int, re.findall(r"<@!?(\d+)>", body.get("content") or "")))
    allowed = body.get("allowed_mentions") or {"parse": ["users"]}
    if "users" in allowed.get("parse", ()):
        return named
    return named & set(map(int, allowed.get("users", ())))


def buttons(message):
    return [button for row in message["components"] for button in row["components"]]


def text(message):
    """Its content and embeds as JSON, made at most once for each edit."""
    if message.cached_text is None:
        parts = [message["content"], message["embeds"]]
        message.cached_text = json.dumps(parts, ensure_ascii=False)
    return message.cached_text


def reply(body, status=200, **headers):
    # discord.py parses JSON only when the content type has no charset after it.
    return web.Response(
        body=json.dumps(body).encode(),
        status=status,
        headers={"Content-Type": "application/json", **headers},
    )


def user_payload(user):
    return {"id": str(user), "username": f"user{user}", "discriminator": "0", "avatar": None}


def _stamp(seconds):
    return seconds and datetime.fromtimestamp(seconds, UTC).isoformat()


def member_payload(user, member):
    return {
        **{"user": user_payload(user), "nick": member.nick, "flags": 0},
        **{"roles": list(map(str, member.roles)), "joined_at": _stamp(member.joined_at)},
        "communication_disabled_until": _stamp(member.timed_out_until),
    }


def role_payload(role):
    return {"id": str(role), "name": f"role{role}", "permissions": "0"}


def channel_payload(channel, guild, parent=None):
    """With a parent, it is a public thread."""
    payload = {"id": str(channel), "guild_id": str(guild), "name": "games", "position": 0}
    if parent is None:
        return payload | {"type": 0}
    state = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _stamp(EPOCH)}
    return payload | {
        **{"type": 11, "parent_id": str(parent), "owner_id": str(APPLICATION)},
        **{"message_count": 0, "member_count": 1, "thread_metadata": state},
    }


def resolved_payload(options, guild, server):
    """The users, channels and roles that were picked for a command's options."""
    users, channels, roles = (
        [each for each in options.values() if isinstance(each, kind)]
        for kind in (User, Channel, Role)
    )
    present = [user for user in users if guild and server.members[user].is_present]
    return {
        "users": {user: user_payload(user) for user in users},
        "members": {user: member_payload(user, server.members[user]) for user in present},
        "channels": {
            channel: channel_payload(channel, guild) | {"permissions": PERMISSIONS}
            for channel in channels
        },
        "roles": {role: role_payload(role) for role in roles},
    }


def application_payload():
    about = {"id": str(APPLICATION), "name": "Nashville", "description": "", "icon": None}
    flags = {"bot_public": True, "bot_require_code_grant": False, "verify_key": ""}
    return about | flags | {"owner": user_payload(1)}


def attachment_payload(attachment_id, name, size):
    address = f"attachment://{name}"
    about = {"id": str(attachment_id), "filename": name, "size": size}
    return about | {"url": address, "proxy_url": address}


def guild_payload(guild, server):
    everyone = {"id": str(guild), "name": "@everyone", "permissions": PERMISSIONS}
    return {
        **{"id": str(guild), "name": f"Server {guild}", "unavailable": False, "owner_id": "1"},
        **{"members": [member_payload(APPLICATION, Member())], "member_count": 2},
        "roles": [everyone, *map(role_payload, server.roles)],
        "channels": [channel_payload(channel, guild) for channel in server.channels],
        "preferred_locale": server.locale,
    }


def ready_payload(session_id, shard, guilds, address):
    return {
        **{"user": user_payload(APPLICATION), "session_id": session_id, "shard": shard},
        "guilds": [{"id": str(guild), "unavailable": True} for guild in guilds],
        "resume_gateway_url": address,
        "application": {"id": str(APPLICATION), "flags": 0},
    }


def interaction_payload(sent, permissions, locale, server, parent):
    payload = {
        **{"id": str(sent.id), "token": sent.token, "type": sent.kind, "data": sent.data},
        **{"application_id": str(APPLICATION), "app_permissions": permissions, "version": 1},
        "channel": {"id": str(sent.channel), "type": 1},
        **{"attachment_size_limit": LARGEST_FILE, "locale": locale, "context": int(not sent.guild)},
        **({"message": sent.pressed} if sent.pressed else {}),
    }
    if not sent.guild:
        return payload | {"user": user_payload(sent.user)}
    member = server.members[sent.user]
    powers = {"permissions": MANAGE_SERVER if member.is_moderator else "0"}
    return payload | {
        **{"guild_id": str(sent.guild), "guild_locale": server.locale},
        "channel": channel_payload(sent.channel, sent.guild, parent),
        "member": member_payload(sent.user, member) | powers,
    }


def callback_payload(sent, kind):
    """Only a response that shows something brings the message back."""
    about, resource = {"id": str(sent.id), "type": sent.kind}, {"type": kind}
    if message := sent.original:
        about["response_message_id"] = message["id"]
        about["response_message_loading"] = kind == 5
        about["response_message_ephemeral"] = bool(message["flags"] & EPHEMERAL)
        if kind in (4, 7):
            resource["message"] = message
    return {"interaction": about, "resource": resource}
