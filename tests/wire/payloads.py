"""The shapes of what Discord sends, with only the fields that discord.py needs."""

import json

from aiohttp import web

TOKEN = "stand-in.token"
APPLICATION = 1000
EPHEMERAL = 64
PERMISSIONS = str(52224 | 1 << 35 | 1 << 38)
LARGEST_FILE = 10 * 2**20


class Refused(Exception):
    def __init__(self, status, code):
        self.status, self.code = status, code


class Message(dict):
    """As Discord would send it. An edit changes it in place, so it can be kept and watched."""

    __slots__ = ("cached_text", "reached_at", "watchers")

    def __init__(self, message_id, channel, flags):
        super().__init__(
            **{"id": str(message_id), "channel_id": str(channel), "type": 0, "flags": flags},
            **{"content": "", "embeds": [], "components": [], "attachments": []},
            **{"edited_timestamp": None, "tts": False, "pinned": False, "mention_everyone": False},
            author=user_payload(APPLICATION),
        )
        self.cached_text, self.reached_at, self.watchers = None, 0, []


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


def member_payload(user):
    return {"user": user_payload(user), "roles": [], "flags": 0, "permissions": "0"}


def application_payload():
    about = {"id": str(APPLICATION), "name": "Nashville", "description": "", "icon": None}
    flags = {"bot_public": True, "bot_require_code_grant": False, "verify_key": ""}
    return about | flags | {"owner": user_payload(1)}


def attachment_payload(attachment_id, name, size):
    address = f"attachment://{name}"
    about = {"id": str(attachment_id), "filename": name, "size": size}
    return about | {"url": address, "proxy_url": address}


def guild_payload(guild):
    everyone = {"id": str(guild), "name": "@everyone", "permissions": PERMISSIONS}
    return {
        **{"id": str(guild), "name": f"Server {guild}", "unavailable": False, "owner_id": "1"},
        **{"roles": [everyone], "members": [member_payload(APPLICATION)], "member_count": 2},
    }


def ready_payload(session_id, shard, guilds, address):
    return {
        **{"user": user_payload(APPLICATION), "session_id": session_id, "shard": shard},
        "guilds": [{"id": str(guild), "unavailable": True} for guild in guilds],
        "resume_gateway_url": address,
        "application": {"id": str(APPLICATION), "flags": 0},
    }


def interaction_payload(sent, permissions):
    payload = {
        **{"id": str(sent.id), "token": sent.token, "type": sent.kind, "data": sent.data},
        **{"application_id": str(APPLICATION), "app_permissions": permissions, "version": 1},
        "channel": {"id": str(sent.channel), "type": 1},
        "attachment_size_limit": LARGEST_FILE,
        **({"message": sent.pressed} if sent.pressed else {}),
    }
    if not sent.guild:
        return payload | {"user": user_payload(sent.user)}
    payload["channel"] |= {"type": 0, "name": "games", "position": 0}
    return payload | {"guild_id": str(sent.guild), "member": member_payload(sent.user)}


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
