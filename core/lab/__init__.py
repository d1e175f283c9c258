"""Experiments, the run loop and reports."""
