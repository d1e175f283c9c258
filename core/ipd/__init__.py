"""The iterated prisoner's dilemma: strategies, games, the GA and PBIL."""
