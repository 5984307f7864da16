"""The `napsi` command."""
