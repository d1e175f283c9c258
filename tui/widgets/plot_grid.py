"""As many plots side by side as there is room for."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.widget import Widget

from evolab.core.display import Plot
from evolab.tui.widgets.plot import PlotView

MOST = 6


class PlotGrid(Widget):
    def __init__(self, empty: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self._empty = empty
        self._plots: Sequence[Plot] = []
        self._order: Sequence[str] = ()
        self._x_end: float | None = None
        self._first = 0
        self._shape = (0, 0)

    def compose(self) -> ComposeResult:
        for _ in range(MOST):
            yield PlotView(empty=self._empty)

    def show(self, plots: Sequence[Plot], order: Sequence[str], x_end: float | None = None) -> None:
        self._plots, self._order, self._x_end = plots, order, x_end
        self._fill()

    def turn(self) -> None:
        """Brings the next plot to the front."""
        self._first += 1
        self._fill()

    def on_resize(self) -> None:
        self._fill()

    def _fill(self) -> None:
        width, height = self.size
        count = max(len(self._plots), 1)
        columns = min(1 if width < 72 else 2 if width < 180 else 3, count)
        rows = min(1 if height < 26 else 2, -(-count // columns))
        if columns * rows > count:  # no gaps
            columns = count // rows
        if self._shape != (columns, rows):
            self._shape = self.styles.grid_size_columns, self.styles.grid_size_rows = columns, rows
        for place, view in enumerate(self.query_children(PlotView)):
            view.display = place < columns * rows
            if view.display:
                plot = self._plots[(self._first + place) % count] if self._plots else None
                view.show(plot, self._order, x_end=self._x_end)
