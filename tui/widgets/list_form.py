"""A dialog with a line of text above a list, which the arrows move through while one types."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Button, Input, Static

from evolab.core.errors import EvolabError
from evolab.core.text import printable
from evolab.tui.widgets.dialogs import Dialog
from evolab.tui.widgets.rows import RowList


class ListForm(Dialog):
    """A subclass gives `fields`, `fill` and `accept`. A refusal leaves the form open."""

    VERB = "OK"
    BINDINGS = [
        Binding("enter", "accept", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
    ]

    def __init__(self, title: str, placeholder: str, empty: str = "") -> None:
        super().__init__(title)
        self.text = Input(placeholder=placeholder, compact=True)
        self.rows = RowList(empty=empty)
        self.rows.can_focus = False

    def fields(self) -> ComposeResult:
        """What lies below the list."""
        raise NotImplementedError

    def fill(self) -> None:
        """Fills the list to suit the text."""
        raise NotImplementedError

    def accept(self) -> None:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield from (self.text, self.rows, *self.fields(), Static(classes="problem"))
        with Horizontal(classes="buttons"):
            yield Button(self.VERB, "primary", id="yes", compact=True)
            yield Button("Cancel", id="no", compact=True)

    def on_mount(self) -> None:
        self.fill()

    def on_input_changed(self) -> None:
        self.fill()

    def action_move(self, step: int) -> None:
        self.rows.cursor += step

    def on_input_submitted(self) -> None:
        self.action_accept()

    def on_row_list_selected(self) -> None:
        self.action_accept()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "yes":
            self.action_accept()
        else:
            self.close()

    def action_accept(self) -> None:
        try:
            if self.app.screen is self:  # and not a second Enter
                self.accept()
                self.close()
        except EvolabError as error:
            self.query_one(".problem", Static).update(Content(printable(str(error))))
