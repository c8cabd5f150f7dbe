"""Takes the user's containers to the engine."""
