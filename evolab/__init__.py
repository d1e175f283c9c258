"""evolab: a terminal lab for evolving game players. docs/python.md describes these functions."""

from importlib import import_module
from typing import TYPE_CHECKING

from evolab.core import __version__
from evolab.core.errors import EvolabError, InputError

__all__ = [
    "EvolabError",
    "InputError",
    "__version__",
    "add_feature",
    "import_games",
    "match_ipd",
    "match_othello",
    "mine",
    "report",
    "resume",
    "run",
    "start",
]

if TYPE_CHECKING:
    from evolab.core.lab.api import (
        add_feature,
        import_games,
        match_ipd,
        match_othello,
        mine,
        report,
        resume,
        run,
        start,
    )
else:

    def __getattr__(name):
        """Imports the lab on first use, so that `evolab --help` does not wait for it."""
        if name not in __all__:
            raise AttributeError(f"module 'evolab' has no attribute '{name}'")
        return getattr(import_module("evolab.core.lab.api"), name)

    def __dir__():
        return __all__
