"""Drafts the next migration from the schema: `python -m migrations.draft 0002 "What it adds"`."""

import sys

from alembic import command
from sqlalchemy import create_engine

from bot.storage.migrate import alembic_config

if __name__ == "__main__":
    with create_engine("sqlite://").begin() as connection:
        config = alembic_config(connection)
        command.upgrade(config, "head")
        command.revision(config, sys.argv[2], autogenerate=True, rev_id=sys.argv[1])
