"""Keeps parameters out of PostgreSQL's log. They include sealed moves, seeds and tokens."""

from engine.reading import BadInput

# Only a superuser, or a role that was granted it, may change the second setting.
HIDE_PARAMETERS = """
    DO $$ BEGIN
        SET log_parameter_max_length_on_error = 0;
        BEGIN
            SET log_parameter_max_length = 0;
        EXCEPTION WHEN insufficient_privilege THEN NULL;
        END;
    EXCEPTION WHEN undefined_object THEN NULL;
    END $$
"""
WHAT_LOGS_PARAMETERS = """
    SELECT name FROM (VALUES
        ('log_statement', ARRAY['none', 'ddl']),
        ('log_min_duration_statement', ARRAY['-1']),
        ('log_min_duration_sample', ARRAY['-1']),
        ('log_transaction_sample_rate', ARRAY['0'])
    ) AS logs (name, harmless)
    WHERE current_setting(name, true) != ALL(harmless)
    AND current_setting('log_parameter_max_length', true) IS DISTINCT FROM '0'
"""


def refuse_logging(setting: str | None) -> None:
    """`setting` is the answer to `WHAT_LOGS_PARAMETERS`."""
    if setting:
        raise BadInput(
            f"PostgreSQL's `{setting}` would write sealed moves and tokens to its log, and this "
            "user may not prevent that. Turn it off, or have an administrator run: "
            "ALTER ROLE the_bots_user SET log_parameter_max_length = 0;"
        )
