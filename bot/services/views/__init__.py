"""What each person may see of a table, and where its messages are."""
