"""Keeps analyses in SQLite, and makes the missing ones on an executor."""
