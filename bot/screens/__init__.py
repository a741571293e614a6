"""What a table, a seat or a board says, for any front end. Text is Markdown."""
