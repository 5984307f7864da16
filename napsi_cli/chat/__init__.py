"""The chat page that stands in for the Telegram app when there is no token."""
