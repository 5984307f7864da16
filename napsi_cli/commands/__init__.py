"""What each command of `napsi` does."""
