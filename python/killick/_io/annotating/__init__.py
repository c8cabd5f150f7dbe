"""Writes a user's table back with more columns: as it was, or in another format."""
