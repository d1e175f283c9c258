"""A `display.Table`, drawn to the width that there is."""

import re
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from evolab.core.display import Table
from evolab.core.text import printable

_NUMBER = re.compile(r"[-+−]?[\d.,]+( ?(%|s|ms))?|[-–—]?")


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether a column should be set flush right."""
    return all(len(cell) < 20 and _NUMBER.fullmatch(cell) for cell in cells)


def fitted_widths(wanted: Sequence[int], room: int) -> list[int]:
    """The widest columns give way first, so that numbers and names stay whole."""
    cap = max(wanted, default=0)
    for place, width in enumerate(sorted(wanted)):
        if width * (len(wanted) - place) > room:
            cap = max(room // (len(wanted) - place), 1)
            break
        room -= width
    return [min(width, cap) for width in wanted]


class TableView(Widget):
    """Title, header, rows and note. Cells wrap, so nothing is cut off."""

    COMPONENT_CLASSES = {"table--title", "table--header", "table--note", "table--stripe"}

    def __init__(self, table: Table | None = None, id: str | None = None) -> None:
        super().__init__(id=id)
        self.table = table
        self._lines: dict[int, list[tuple[str, str]]] = {}

    def show(self, table: Table | None) -> None:
        if table != self.table:
            self.table = table
            self._lines.clear()
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._laid_out(width))

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        lines = self._laid_out(width)
        text, part = lines[y] if y < len(lines) else ("", "")
        style = self.get_component_rich_style(f"table--{part}") if part else self.rich_style
        return Strip([Segment(set_cell_size(text, width), style)], width)

    def _laid_out(self, width: int) -> list[tuple[str, str]]:
        if width not in self._lines:
            self._lines[width] = _lay_out(self.table, max(width, 8)) if self.table else []
        return self._lines[width]


def _lay_out(table: Table, width: int) -> list[tuple[str, str]]:
    """Each line's text, and the part of the table that it belongs to."""
    lines = [(line, "title") for line in _wrap(table.title, width)]
    for block in _blocks(table, width):
        columns = [[row[place] for row in table.rows] for place in block]
        numeric = [is_numeric(column) for column in columns]
        widths = _widths(table, block, width)
        header = [table.columns[place] for place in block]
        rows = [(header, "header")] if any(header) else []
        rows += [
            (list(row), "stripe" if number % 2 and any(header) else "")
            for number, row in enumerate(zip(*columns, strict=True))
        ]
        for row, part in rows:
            for cells in zip_longest(*map(_wrap, row, widths), fillvalue=""):
                padded = (
                    cell.rjust(room) if right else set_cell_size(cell, room)
                    for cell, room, right in zip(cells, widths, numeric, strict=True)
                )
                lines.append(("  ".join(padded), part))
    return lines + [(line, "note") for line in _wrap(table.note, width)]


def _needs(table: Table, place: int) -> int:
    """The width of a column's cells. Its heading may wrap between words."""
    cells = [*(row[place] for row in table.rows), *table.columns[place].split()]
    return max((cell_len(printable(cell)) for cell in cells), default=0) or 1


def _widths(table: Table, block: list[int], width: int) -> list[int]:
    room = width - 2 * (len(block) - 1)
    needed = [_needs(table, place) for place in block]
    whole = [max(n, cell_len(table.columns[p])) for n, p in zip(needed, block, strict=True)]
    return whole if sum(whole) <= room else fitted_widths(needed, room)


def _blocks(table: Table, width: int) -> list[list[int]]:
    """The columns in groups that fit, one below the other. Each repeats the first column."""
    least = [min(_needs(table, place), 14) + 2 for place in range(len(table.columns))]
    blocks = [[0]] if least else []
    for place in range(1, len(least)):
        if len(blocks[-1]) > 1 and sum(least[p] for p in (*blocks[-1], place)) - 2 > width:
            blocks.append([0])
        blocks[-1].append(place)
    return blocks


def _wrap(text: str, width: int) -> list[str]:
    lines = []
    for line in printable(text).splitlines():
        lines += [line] if cell_len(line) <= width else textwrap.wrap(line, width)
    return lines
