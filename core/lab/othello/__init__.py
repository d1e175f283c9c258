"""Othello in the lab: genetic programming of one-ply players."""
