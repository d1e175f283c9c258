"""Othello: rules, features, players and game records."""
