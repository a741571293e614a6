"""The HTTP session for requests by interaction token, which are nearly all that play makes.

pyreqwest sends them from a thread of its own, outside Python's lock, which spares the event loop an
eighth of its work. discord.py still makes each request, with its retries and rate limits.
"""

import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import cached_property
from http.client import responses
from typing import NamedTuple

import aiohttp
from pyreqwest.client import Client, ClientBuilder
from pyreqwest.exceptions import RequestError

LONGEST_REQUEST, LONGEST_IDLE = timedelta(minutes=5), timedelta(seconds=15)


class Reply(NamedTuple):
    """As much of aiohttp's response as discord.py reads."""

    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def reason(self) -> str:
        return responses.get(self.status, "")

    async def text(self, encoding: str) -> str:
        return self.body.decode(encoding)


class TokenSession:
    """Stands in for aiohttp's `ClientSession`, and fails as that does."""

    def __init__(self, user_agent: str) -> None:
        self._user_agent = user_agent

    @cached_property
    def _client(self) -> Client:
        builder = ClientBuilder().user_agent(self._user_agent).no_proxy().follow_redirects(False)
        # Also trusts what the login does, since some Pythons bring their own certificates.
        for certificate in ssl.create_default_context().get_ca_certs(binary_form=True):
            builder = builder.add_root_certificate_der(certificate)
        return builder.timeout(LONGEST_REQUEST).pool_idle_timeout(LONGEST_IDLE).build()

    @asynccontextmanager
    async def request(
        self,
        method: str,
        url: str,
        *,
        data: str | aiohttp.FormData | None,
        headers: Mapping[str, str],
        params: Mapping[str, str] | None,
        **_proxy: None,
    ) -> AsyncIterator[Reply]:
        request = self._client.request(method, url).headers(headers)
        if params:
            request = request.query(params)
        if isinstance(data, str):
            request = request.body_text(data)
        elif data is not None:
            form = data()
            request = request.header("Content-Type", form.content_type)
            request = request.body_bytes(await form.as_bytes())
        try:
            response = await request.build().send()
            body = bytes(await response.bytes())
        except RequestError as error:  # Its own text may have the address, and so the token.
            raise aiohttp.ClientConnectionError(type(error).__name__) from None
        yield Reply(response.status, response.headers, body)
