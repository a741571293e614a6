"""One table: its lobby, seats, hands, moves and stakes."""
