"""Spreads kernel calls over the cores. Kernels release the GIL, so threads are enough."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(function: Callable[[T], R], items: Iterable[T], threads: int) -> list[R]:
    """`map` in order, on `threads` threads. `function` must not call `parallel_map` on several."""
    return list(map(function, items) if threads <= 1 else _pool(threads).map(function, items))


def split(count: int, parts: int) -> list[slice]:
    """At most `parts` even, non-empty slices that cover `range(count)`."""
    parts = max(1, min(parts, count))
    return [slice(*ends) for ends in pairwise(count * i // parts for i in range(parts + 1))]


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, "evolab-kernel")
