"""The clinical rules, pure: no files, no database, no pictures."""
