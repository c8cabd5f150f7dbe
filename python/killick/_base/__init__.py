"""What every layer needs: checks of arguments, and the memory budget."""
