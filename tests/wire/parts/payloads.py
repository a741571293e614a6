"""The shapes of what Discord sends, with only the fields that discord.py needs."""

import json
import re
from dataclasses import asdict
from datetime import UTC, datetime

from aiohttp import web

from tests.wire.parts.servers import APPLICATION, EVERYONE, VIEW, ServerChannel, ServerRole
from tests.wire.typed import Channel, Role, User

TOKEN = "stand-in.token"
EPHEMERAL = 64
PERMISSIONS = str(EVERYONE)
MANAGE_SERVER = 1 << 5
HIDDEN = 1 << 17
NO_BOT = {"scopes": ["applications.commands"], "permissions": "0"}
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


def role_payload(role, server):
    found = server.roles.get(role) or ServerRole(f"role{role}")
    return asdict(found) | {"id": str(role), "permissions": str(found.permissions)}


def channel_payload(channel, server):
    """Or a thread's. Of a channel that the bot cannot view, Discord hides all but its place."""
    about = {"id": str(channel), "guild_id": str(server.id), "position": 0}
    if channel in server.threads:
        return about | _thread_fields(channel, server.threads[channel])
    found = server.channels.get(channel) or ServerChannel()
    if not server.bot_sees(channel):
        found = ServerChannel("___hidden___", found.kind, deny={server.id: VIEW})
        about["flags"] = HIDDEN
    overwrites = [
        {"id": str(target), "type": int(target != server.id and target not in server.roles)}
        | {"allow": str(found.allow.get(target, 0)), "deny": str(found.deny.get(target, 0))}
        for target in found.allow | found.deny
    ]
    return about | {"name": found.name, "type": found.kind, "permission_overwrites": overwrites}


def _thread_fields(thread_id, thread):
    state = {"archived": thread.archived, "locked": thread.locked, "auto_archive_duration": 60}
    joined = {"id": str(thread_id), "join_timestamp": _stamp(EPOCH), "flags": 0}
    return {
        **{"name": thread.name, "type": thread.kind, "parent_id": str(thread.parent)},
        **{"owner_id": str(APPLICATION), "message_count": 0, "member_count": 1},
        **({"member": joined} if thread.has_bot else {}),
        "thread_metadata": state | {"archive_timestamp": _stamp(EPOCH)},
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
            channel: channel_payload(channel, server) | {"permissions": PERMISSIONS}
            for channel in channels
        },
        "roles": {role: role_payload(role, server) for role in roles},
    }


def application_payload():
    about = {"id": str(APPLICATION), "name": "Nashville", "description": "", "icon": None}
    flags = {"bot_public": True, "bot_require_code_grant": False, "verify_key": ""}
    installs = {"0": {"oauth2_install_params": NO_BOT}, "1": {"oauth2_install_params": NO_BOT}}
    return about | flags | {"owner": user_payload(1), "integration_types_config": installs}


def command_payload(command, is_translated):
    """A command as Discord gives it back: with no empty or false field, and permissions as text."""

    def stored(part):
        if isinstance(part, list):
            return list(map(stored, part))
        if not isinstance(part, dict):
            return part
        return {
            key: stored(value)
            for key, value in part.items()
            if value is not False and value not in (None, [], {})
            if is_translated or not key.endswith("_localizations")
        }

    needed = command.get("default_member_permissions")
    about = {"id": "1", "application_id": str(APPLICATION), "version": "1", "description": ""}
    return (about | {"nsfw": False, "dm_permission": True} | stored(command)) | {
        "default_member_permissions": None if needed is None else str(needed)
    }


def attachment_payload(attachment_id, name, size):
    address = f"attachment://{name}"
    about = {"id": str(attachment_id), "filename": name, "size": size}
    return about | {"url": address, "proxy_url": address}


def guild_payload(server):
    everyone = {"id": str(server.id), "name": "@everyone", "permissions": str(server.everyone)}
    active = [key for key, thread in server.threads.items() if not thread.archived]
    return {
        **{"id": str(server.id), "name": f"Server {server.id}", "owner_id": "1", "member_count": 2},
        "members": [member_payload(APPLICATION, server.members[APPLICATION])],
        "roles": [everyone, *(role_payload(role, server) for role in server.roles)],
        "channels": [channel_payload(channel, server) for channel in server.channels],
        "threads": [channel_payload(key, server) for key in active if server.bot_sees(key)],
        "preferred_locale": server.locale,
    }


def ready_payload(session_id, shard, guilds, address):
    return {
        **{"user": user_payload(APPLICATION), "session_id": session_id, "shard": shard},
        "guilds": [{"id": str(guild), "unavailable": True} for guild in guilds],
        "resume_gateway_url": address,
        "application": {"id": str(APPLICATION), "flags": 0},
    }


def interaction_payload(sent, permissions, locale, server):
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
    granted = server.granted(sent.user, sent.channel)
    powers = {"permissions": str(granted | MANAGE_SERVER if member.is_moderator else granted)}
    return payload | {
        **{"guild_id": str(sent.guild), "guild_locale": server.locale},
        "channel": channel_payload(sent.channel, server),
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
