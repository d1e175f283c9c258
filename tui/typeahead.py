"""Input that arrives faster than it takes effect, kept in order.

Textual sends a key to the focused widget at once, even while the key before it is still on its
way to opening a dialog. So keys typed ahead, or pasted, would reach the wrong widget.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from textual import events
from textual.app import App
from textual.dom import DOMNode

_ORDERED = (events.Key, events.Paste, events.MouseDown, events.MouseUp)


class TypeAhead:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._waiting: deque[events.Event] = deque()
        self._current: events.Event | None = None

    def holds(self, event: events.Event) -> bool:
        """Whether `event` must wait. If so, the app gets it again when its turn has come."""
        if not isinstance(event, _ORDERED) or event.is_forwarded or event is self._current:
            return False
        if self._current is None:
            self._current = event
            release: Callable[[], Any] = self._release
            self._app.run_worker(release, group="type-ahead")
            return False
        self._waiting.append(event)
        return True

    async def _release(self) -> None:
        while self._app.screen_stack:
            # Once for the key to bubble up, once for the message that its action may post.
            for _ in range(2):
                for node in (
                    self._app,
                    *(self._app.focused or self._app.screen).ancestors_with_self,
                ):
                    await _drained(node)
            if not self._waiting:
                self._current = None
                return
            self._current = self._waiting.popleft()
            self._app.post_message(self._current)


async def _drained(node: DOMNode) -> None:
    """Returns once `node` has handled the messages that it has now, or has been removed."""
    reached = asyncio.get_running_loop().create_future()
    if node.is_attached and node.call_later(lambda: reached.set_result(None)):
        ends = [reached] if isinstance(node, App) else [reached, node.task]
        await asyncio.wait(ends, timeout=1, return_when=asyncio.FIRST_COMPLETED)
