"""A local stand-in for Telegram's Bot API, behind the chat page and the end-to-end tests."""
