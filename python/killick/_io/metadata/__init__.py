"""Columns that lie outside an input, and conditions on columns."""
