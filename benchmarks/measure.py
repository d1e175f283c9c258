"""What a benchmark reports, and how it is timed."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Ratio(NamedTuple):
    """Rates in the same unit: `ours / theirs` should reach `target`."""

    work: str
    peer: str
    unit: str
    ours: float
    theirs: float
    target: float


class Wait(NamedTuple):
    """A time or a size that should stay within `target`."""

    what: str
    unit: str
    measured: float
    target: float


def timed(work: Callable[[], T], repeats: int = 3) -> tuple[float, T]:
    """The fastest of a few runs, in seconds of wall time, and what `work` returned."""
    fastest = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        fastest = min(fastest, time.perf_counter() - start)
    return fastest, result


def run_evolab(*arguments: object, **environment: str) -> str:
    """Standard output of the command line, as a process of its own."""
    command = [sys.executable, "-m", "evolab", *map(str, arguments)]
    return subprocess.run(
        command, env=os.environ | environment, check=True, capture_output=True, text=True
    ).stdout


def require(same_work: bool, message: str) -> None:
    if not same_work:
        raise SystemExit(f"The two sides did not do the same work: {message}")
