"""The embedded store: a memory in one SQLite file."""
