"""Reads a PostgreSQL URL as hosts hand it out. No error here shows any part of a password."""

import os
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote, urlencode

from engine.reading import BadInput

CONNECT_SECONDS = 10
_DRIVER_KEYS = {
    *("host", "port", "dbname", "user", "password", "passfile", "target_session_attrs"),
    *("sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword", "sslcrl", "sslnegotiation"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version", "application_name", "options"),
}
# The driver has neither feature, so only a URL that requires one is refused.
_NEVER_USED = ("channel_binding", "gssencmode")
_KEYS = {*_DRIVER_KEYS, *_NEVER_USED, "connect_timeout", "ssl"}
_PLACE = re.compile(
    r"(?:(?P<host>[\w.%-]+)|\[(?P<ipv6>[\da-fA-F:.]+)\])?(?::(?P<port>\d{1,5}))?"
    r"(?:/(?P<dbname>[^?]*))?\??"
)
_UNCLEAR = (
    "The PostgreSQL URL must be like postgresql://user:password@host:5432/name?key=value. In a "
    "password or a value, write @ as %40, ? as %3F, & as %26 and % as %25. Or leave the password "
    "out, and set PGPASSWORD."
)


@dataclass(frozen=True)
class Address:
    name: str
    shown: str
    """The host, port and name, which are safe to print."""
    arguments: dict[str, Any] = field(repr=False)
    """For `asyncpg.connect`."""


def address_in(url: str) -> Address:
    keys = _keys_in(url.partition("://")[2])
    for key in _NEVER_USED:
        if keys.pop(key, "disable") not in ("disable", "prefer"):
            raise BadInput(
                f"Nashville's PostgreSQL driver cannot honour `{key}`, so take it out of the URL. "
                "To be sure of the server, use sslmode=verify-full&sslrootcert=system."
            )
    timeout = keys.pop("connect_timeout", str(CONNECT_SECONDS))
    if not re.fullmatch(r"[0-9]{1,6}", timeout):
        raise BadInput("`connect_timeout` in the PostgreSQL URL takes a whole number of seconds.")
    if not re.fullmatch(r"[0-9]{1,5}", port := keys.get("port", "5432")) or int(port) > 65_535:
        raise BadInput(_UNCLEAR)
    arguments: dict[str, Any] = {"timeout": int(timeout) or None}
    if mode := keys.pop("ssl", None):
        keys.setdefault("sslmode", "require" if mode == "true" else mode)
    if keys.get("sslrootcert") == "system":
        if keys.keys() & {"sslcert", "sslcrl"}:
            raise BadInput("With `sslcert` or `sslcrl`, `sslrootcert` must name a file.")
        arguments["ssl"] = True  # Verifies the host against the system's authorities.
    elif keys.get("sslmode") != "disable":
        for key in ("sslrootcert", "sslcert", "sslkey", "sslcrl"):
            if key in keys and not os.access(keys[key], os.R_OK):
                raise BadInput(f"Cannot read the file that `{key}` names in the PostgreSQL URL.")
    name, host = keys.get("dbname", "postgresql"), keys.get("host", "")
    dsn = f"postgresql://?{urlencode(keys)}"
    return Address(name, f"{host}:{port}/{name}", arguments | {"dsn": dsn})


def _keys_in(rest: str) -> dict[str, str]:
    """Every part of the URL, under libpq's name for it. A password runs to the last `@`."""
    front, query = [*re.split(r"\?(?=\w+=)", rest, maxsplit=1), ""][:2]
    login, _, place = front.rpartition("@")
    user, _, password = login.partition(":")
    found = _PLACE.fullmatch(place)
    if not found or ("/" in login and "/" not in place):  # That `@` may be in the database's name.
        raise BadInput(_UNCLEAR)
    keys = {"user": user, "password": password, **found.groupdict("")}
    if ipv6 := keys.pop("ipv6"):
        keys["host"] = f"[{ipv6}]"
    may_be_password = "@" in query
    for pair in filter(None, query.split("&")):
        key, equals, value = pair.partition("=")
        if not equals or (key not in _KEYS and may_be_password):
            raise BadInput(_UNCLEAR)
        if key not in _KEYS:
            raise BadInput(f"Nashville cannot honour `{key}` in the PostgreSQL URL. Take it out.")
        may_be_password |= key.endswith("password")
        keys[key] = value
    try:
        return {key: unquote(value, errors="strict") for key, value in keys.items() if value}
    except UnicodeDecodeError:
        raise BadInput(_UNCLEAR) from None
