"""Othello game files: a module for each format."""
