"""Makes databases for tests, on a thread with its own event loop, so any fixture can call it."""

import asyncio
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import asyncpg

from bot.config import Config
from bot.services.core.runner import running

POSTGRESQL = os.environ.get("NASHVILLE_TEST_POSTGRESQL")
"""A server on which tests may create databases, like postgresql://me@127.0.0.1:5432."""


def _on_thread(coroutine):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def migrate(url):
    async def open_once():
        async with running(Config(database={"url": url})):
            pass

    _on_thread(open_once())


async def _on_server(statement):
    connection = await asyncpg.connect(f"{POSTGRESQL}/postgres")
    await connection.execute(statement)
    await connection.close()


@contextmanager
def postgresql_database(template="template1"):
    name = f"nashville_test_{secrets.token_hex(6)}"
    _on_thread(_on_server(f"CREATE DATABASE {name} TEMPLATE {template}"))
    try:
        yield f"{POSTGRESQL}/{name}"
    finally:
        _on_thread(_on_server(f"DROP DATABASE {name} WITH (FORCE)"))
