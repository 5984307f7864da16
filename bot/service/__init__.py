"""The loops that move messages between Telegram, the records and the queue."""
