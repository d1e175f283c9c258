"""Slow work, kept off the UI thread, and errors, turned into notices."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from textual.dom import DOMNode

from evolab.core.errors import EvolabError

T = TypeVar("T")
_NAME = "evolab-work"


@contextmanager
def reporting(node: DOMNode) -> Iterator[None]:
    """Shows an `EvolabError` as a notice, and goes on after the block."""
    try:
        yield
    except EvolabError as error:
        node.app.notify(str(error), severity="error")


def work(
    node: DOMNode,
    job: Callable[[], T],
    done: Callable[[T], object] | None = None,
    *,
    group: str = "default",
    busy: str = "",
    failed: Callable[[EvolabError], object] | None = None,
) -> None:
    """Runs `job` on a thread, then `done` with its result on the UI thread.

    A later job of the same node and `group` supersedes this one: it still runs to its end, but its
    result is dropped. The status bar shows `busy` meanwhile. An `EvolabError` goes to `failed`,
    or else becomes a notice.
    """

    async def run() -> None:
        with reporting(node):
            try:
                result = await asyncio.to_thread(job)
            except EvolabError as error:
                if failed is None:
                    raise
                failed(error)
            else:
                if done is not None and node.is_attached:
                    done(result)

    node.run_worker(partial(run), _NAME, group, description=busy, exclusive=True)


def busy_with(node: DOMNode) -> list[str]:
    """The `busy` text of every job that the app is waiting for."""
    return [job.description for job in node.workers if job.name == _NAME and job.description]
