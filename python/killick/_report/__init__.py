"""The report: one HTML file that holds its data, its script and its charting library."""
