"""evolab: a terminal lab for evolving game players."""

__version__ = "0.1.0"
