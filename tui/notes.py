"""A note that a player has begun, or stopped, looking at something."""

import re
from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Button, Input, Static

from evolab.core.errors import InputError
from evolab.core.mining.learning import looking_at
from evolab.core.othello.record import Note
from evolab.core.store.features import saved_registry
from evolab.core.store.games import load_notes
from evolab.core.store.saves import Saves
from evolab.tui.widgets.dialogs import Dialog
from evolab.tui.widgets.rows import RowList
from evolab.tui.work import work

WORDS_ONLY = ["(no feature)", "Keep my words alone."]


class NoteDialog(Dialog):
    """The features that the typed words seem to mean rise to the top of the list."""

    KEYS = "↑↓ feature · enter save · esc cancel"
    BINDINGS = [Binding("up", "move(-1)", show=False), Binding("down", "move(1)", show=False)]

    def __init__(
        self, saves: Saves, player: str, sign: str, then: Callable[[str, str], object]
    ) -> None:
        super().__init__(f"{sign} {player} has {'begun' if sign == '+' else 'stopped'} looking at…")
        self._saves, self._player, self._sign, self._then = saves, player, sign, then
        self._registry = saved_registry(saves)
        self._watched: list[str] = []
        self._names: list[str] = []
        self._words = Input(
            placeholder="In your own words, such as: corners are worth waiting for", compact=True
        )
        self._list = RowList()
        self._list.can_focus = False

    def body(self) -> ComposeResult:
        yield self._words
        yield Static(
            "Choose a feature too, and mining can check it against your moves.",
            classes="hint",
        )
        yield self._list
        yield Static(classes="problem")
        with Horizontal(classes="buttons"):
            yield Button("Save", "primary", id="yes", compact=True)
            yield Button("Cancel", id="no", compact=True)

    def on_mount(self) -> None:
        self._rank()
        if self._sign == "-":
            work(self, lambda: load_notes(self._saves, [self._player]), self._lead_with)

    def _lead_with(self, notes: list[Note]) -> None:
        self._watched = looking_at(notes)
        self._rank()

    def on_input_changed(self) -> None:
        self._rank()

    def _rank(self) -> None:
        typed, chosen = self._words.value, self._chosen()
        stems = _stems(typed)

        def distance(name: str) -> tuple[bool, int]:
            feature = self._registry[name]
            matches = 2 * len(stems & _stems(name)) + len(stems & _stems(feature.help))
            return name != chosen and name not in self._watched, -matches

        self._names = ["", *sorted(self._registry.names, key=distance)]
        rows = [[name, self._registry[name].help] if name else WORDS_ONLY for name in self._names]
        self._list.show([], rows, self._names.index(chosen))

    def _chosen(self) -> str:
        return self._names[self._list.cursor] if self._names else ""

    def action_move(self, step: int) -> None:
        self._list.cursor += step

    def on_input_submitted(self) -> None:
        self._save()

    def on_row_list_selected(self) -> None:
        self._save()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "yes":
            self._save()
        else:
            self.close()

    def _save(self) -> None:
        feature, text = self._chosen(), self._words.value
        if not feature and text in self._registry:
            feature, text = self._registry[text].name, ""
        try:
            if self.is_active:  # and not a second Enter
                self._then(feature, text)
                self.close()
        except InputError as error:
            self.query_one(".problem", Static).update(Content(str(error)))


def _stems(text: str) -> set[str]:
    return {word[:5].rstrip("s") for word in re.findall(r"[a-z]{4,}", text.lower())}
