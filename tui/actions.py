"""The app's own key bindings, as the palette, the help and the key bar list them."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode


class Action(NamedTuple):
    node: DOMNode
    binding: Binding

    @property
    def title(self) -> str:
        return self.binding.tooltip or self.binding.description

    @property
    def key(self) -> str:
        return self.node.app.get_key_display(self.binding)

    @property
    def enabled(self) -> bool:
        return self.node.app._check_action_state(self.binding.action, self.node) is True

    async def run(self) -> None:
        await self.node.app.run_action(self.binding.action, self.node)


def actions(root: DOMNode) -> Iterator[Action]:
    """The described bindings that evolab's classes declare, on `root` and on what it shows."""
    seen = set()
    for node in _displayed(root):
        for kind in reversed(type(node).__mro__):
            if kind.__module__.startswith("evolab."):
                for binding in Binding.make_bindings(vars(kind).get("BINDINGS", [])):
                    action = Action(node, binding)
                    if binding.description and (action.title, binding.action) not in seen:
                        seen.add((action.title, binding.action))
                        yield action


def _displayed(node: DOMNode) -> Iterator[DOMNode]:
    yield node
    if not isinstance(node, App):
        for child in node.displayed_children:
            yield from _displayed(child)
