"""Genetic programming on expression trees. Knows nothing of Othello."""
