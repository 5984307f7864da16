"""The Telegram side: intake, conversations and delivery."""
