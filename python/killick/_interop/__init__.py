"""Models from other tools, and results for them."""
