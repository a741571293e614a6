"""What the bot does, as plain functions of a transaction. No front end, and no network."""
