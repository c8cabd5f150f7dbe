"""Reads documents and counts from the files that people have."""
