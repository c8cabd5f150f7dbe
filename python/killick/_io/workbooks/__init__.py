"""Reads the table in an xlsx, xls or ods workbook as its sheet shows it, and labels xlsx."""
