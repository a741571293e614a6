"""Discord's limits on size, rate and time."""

import math
import time
from collections import deque

from tests.wire.parts.payloads import LARGEST_FILE, reply

FIRST_RESPONSE_SECONDS = 3
TOKEN_SECONDS = 15 * 60
NONCE_SECONDS = 5 * 60
GLOBAL_PER_SECOND = 50
CHANNEL_WRITES, CHANNEL_SECONDS = 5, 5
TOKEN_REQUESTS, TOKEN_WINDOW_SECONDS = 5, 2
DELAY = 0.15, 0.4
"""The least and the most seconds that a request takes."""
# Discord publishes no figures for these.
NEW_DMS_A_MINUTE = 100
OLD_MESSAGE_SECONDS, OLD_EDITS, OLD_EDIT_WAIT = 3600, 3, 2


def oversized(body):
    """What is too large in a message, a form or a list of suggestions."""
    return [f"{what}: {size} > {most}" for what, size, most in _sizes(body) if size > most]


def _length(words):
    """In UTF-16 units, the stricter way to count an emoji."""
    return len(words.encode("utf-16-le")) // 2 if words else 0


def _sizes(body):
    yield "content", _length(body.get("content")), 2000
    yield "nonce", len(str(body.get("nonce", ""))), 25
    yield "form title", _length(body.get("title")), 45
    yield "form id", _length(body.get("custom_id")), 100
    yield "suggestions", len(body.get("choices", ())), 25
    yield "pinged users", len((body.get("allowed_mentions") or {}).get("users", ())), 100
    yield "files", len(body.get("attachments") or ()), 10
    for attachment in body.get("attachments") or ():
        yield "file", attachment.get("size", 0), LARGEST_FILE
    embeds = body.get("embeds") or ()
    texts = [each for embed in embeds for each in _embed_texts(embed)]
    yield from texts
    yield "embeds", len(embeds), 10
    yield "embed text", sum(size for _, size, _ in texts), 6000
    for embed in embeds:
        yield "fields", len(embed.get("fields", ())), 25
    yield from _component_sizes(body.get("components") or ())


def _embed_texts(embed):
    yield "title", _length(embed.get("title")), 256
    yield "description", _length(embed.get("description")), 4096
    yield "footer", _length(embed.get("footer", {}).get("text")), 2048
    yield "author", _length(embed.get("author", {}).get("name")), 256
    for field in embed.get("fields", ()):
        yield "field name", _length(field["name"]), 256
        yield "field value", _length(field["value"]), 1024


def _component_sizes(rows):
    yield "rows", len(rows), 5
    ids = []
    for row in rows:
        children = row["components"] if "components" in row else [row["component"]]
        yield "row", len(children), 5
        yield "form label", _length(row.get("label")), 45
        yield "form hint", _length(row.get("description")), 100
        for child in children:
            yield "label", _length(child.get("label")), 80 if child["type"] == 2 else 45
            yield "placeholder", _length(child.get("placeholder")), 100
            yield "options", len(child.get("options", ())), 25
            for option in child.get("options", ()):
                yield "option", _length(option["label"]), 100
            if "custom_id" in child:
                ids.append(child["custom_id"])
                yield "custom_id", _length(ids[-1]), 100
    yield "repeats of a custom_id", len(ids) - len(set(ids)), 0


def too_fast(seconds, *, everywhere=False, code=0, **headers):
    """Without `Via`, discord.py would take a 429 for a ban."""
    headers |= {"Via": "1.1 stand-in", "Retry-After": str(math.ceil(seconds))}
    headers["X-RateLimit-Scope"] = "global" if everywhere else "user"
    if everywhere:
        headers["X-RateLimit-Global"] = "true"
    body = {"message": "You are being rate limited.", "retry_after": seconds, "global": everywhere}
    return reply(body | {"code": code}, 429, **headers)


class Bucket:
    """So many requests in each window, for each channel or each token."""

    def __init__(self, name, requests, seconds):
        self._name, self._requests, self._seconds = name, requests, seconds
        self._windows = {}  # Oldest first: when it ends, and the requests left in it.

    def admit(self, key):
        """Returns a 429 or None, and the headers for any other response."""
        now = time.time()
        forget_oldest(self._windows, lambda window: window[0] <= now)
        end, left = self._windows.get(key, (now + self._seconds, self._requests))
        self._windows[key] = end, max(left - 1, 0)
        headers = {
            "X-RateLimit-Bucket": self._name,
            "X-RateLimit-Limit": str(self._requests),
            "X-RateLimit-Remaining": str(max(left - 1, 0)),
            "X-RateLimit-Reset": f"{end:.3f}",
            "X-RateLimit-Reset-After": f"{end - now + 0.0005:.3f}",
        }
        return None if left else too_fast(end - now, **headers), headers


class Rates:
    def __init__(self):
        self.tokens = Bucket("token-requests", TOKEN_REQUESTS, TOKEN_WINDOW_SECONDS)
        self._channels = Bucket("channel-writes", CHANNEL_WRITES, CHANNEL_SECONDS)
        self._recent = deque(maxlen=GLOBAL_PER_SECOND)

    def admit(self, channel):
        """As `Bucket.admit`, for a request that counts against the global limit."""
        now = time.time()
        if len(self._recent) == GLOBAL_PER_SECOND and now < self._recent[0] + 1:
            return too_fast(self._recent[0] + 1 - now, everywhere=True), {}
        self._recent.append(now)
        return (None, {}) if channel is None else self._channels.admit(channel)


def forget_oldest(records, is_over):
    """Removes a dictionary's first values for as long as they are over, and returns them."""
    over = []
    for key, record in records.items():
        if not is_over(record):
            break
        over.append(key)
    return [records.pop(key) for key in over]
