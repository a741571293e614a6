"""What has been played: history, leaderboards, reviews and receipts."""
