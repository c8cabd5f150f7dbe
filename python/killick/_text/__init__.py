"""What the engine borrows from Python to read text: Unicode, stop lists and stemmers."""
