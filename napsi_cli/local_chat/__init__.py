"""What stands in for Telegram when there is no token: a chat page, and the Bot API behind it."""
