"""Text that names keys, where a click on one presses it."""

from collections.abc import Iterable

from textual import events
from textual.content import Content
from textual.style import Style
from textual.widgets import Static


def pressing(key: str, *parts: str | tuple[str, str]) -> Content:
    """The parts as one label. In a `KeyLabels`, a click on it stands for `key`."""
    return Content.assemble(*parts).stylize(Style.from_meta({"key": key}))


def with_keys(lead: Content, keys: Iterable[tuple[str, str]]) -> Content:
    """Some words, if any, and then each key with what it does."""
    labels = [pressing(key, (key, "bold $text-accent"), f" {effect}") for key, effect in keys]
    return Content("   ").join([lead, *labels] if lead else labels)


class KeyLabels(Static):
    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)
