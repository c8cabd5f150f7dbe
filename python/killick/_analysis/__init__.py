"""From topics to answers: their number, labels, comparisons and the report."""
