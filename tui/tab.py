"""What every tab has in common, and how tabs hand work to each other."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual.message import Message
from textual.widget import Widget

from evolab.core.store.saves import Saves
from evolab.tui.work import work

if TYPE_CHECKING:
    from evolab.tui.app import EvolabApp


@dataclass
class StartGP(Message):
    """Shows the GP tab and calls its `evolve`, with the name of a saved terminal set."""

    terminals: str


@dataclass
class PlayAgainst(Message):
    """Shows the Play tab and calls its `play_against`, with a player's name or a tree."""

    spec: str


@dataclass
class ShowFeatures(Message):
    """Shows the Features tab and calls its `show_players`. None stands for everyone."""

    players: list[str] | None


class Tab(Widget, can_focus=True):
    """A page of the app. Its bindings, and its widgets', fill the key bar, palette and help."""

    HELP: ClassVar[str] = ""  # plain paragraphs: what the tab is for, and what to do
    TERMS: ClassVar[dict[str, str]] = {}  # the words that a newcomer meets here
    FIRST_FOCUS: ClassVar[str] = "*"  # a selector
    FOCUS_ON_CLICK = False

    app: "EvolabApp"
    work = work
    _left_focus: Widget | None = None

    @property
    def saves(self) -> Saves:
        return self.app.saves

    @property
    def player(self) -> str:
        return self.app.player

    def shown(self) -> None:
        """Called each time the tab comes to the front, the first time too."""

    def player_changed(self) -> None:
        """Called when the current player's name has changed."""

    def enter(self) -> None:
        self.display = True
        self.focus_first(self._left_focus)
        self.shown()

    def leave(self) -> None:
        self._left_focus = self.screen.focused
        self.display = False

    def focus_first(self, preferred: Widget | None = None) -> None:
        """Focuses `preferred`, else the first widget that can take it, else the tab itself."""
        for widget in (preferred, *self.query(self.FIRST_FOCUS)):
            if widget is not None and widget.is_attached and widget.focusable and _shows(widget):
                self.screen.set_focus(widget, scroll_visible=False)
                return
        self.screen.set_focus(self, scroll_visible=False)


def _shows(widget: Widget) -> bool:
    return all(node.display for node in widget.ancestors_with_self)
