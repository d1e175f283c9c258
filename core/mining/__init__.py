"""From people's moves to a terminal set."""
