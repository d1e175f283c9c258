"""What an empty tab says: what it is for, and which keys to press next."""

import textwrap
from collections.abc import Mapping

from textual import events
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

MEASURE = 64


class Welcome(Widget):
    """`keys` maps a key to what it does. A click on such a line presses the key."""

    def __init__(
        self,
        title: str,
        text: str,
        keys: Mapping[str, str],
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._title, self._text, self._keys = title, text, keys

    def render(self) -> Content:
        measure = max(min(MEASURE, self.size.width), 16)
        lines = [Content.styled(self._title, "bold $text-primary")]
        for paragraph in self._text.split("\n\n"):
            lines += map(Content, ["", *textwrap.wrap(" ".join(paragraph.split()), measure)])
        lines.append(Content())
        widest = max(map(len, self._keys), default=0) + 2
        for key, effect in self._keys.items():
            for row, text in enumerate(textwrap.wrap(effect, measure - widest - 1)):
                cap = " " * widest if row else (key.center(widest), "bold $text-accent on $panel")
                line = Content.assemble(cap, " ", text)
                lines.append(line.stylize(Style.from_meta({"key": key})))
        return Content("\n").join(lines)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)
