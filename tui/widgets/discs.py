"""Pictures of discs in character cells, for a square of any size."""

import math

# A cell of a picture: its character, and whether ink and paper change places. Swapping them
# turns a block that grows from the bottom of its cell into one that hangs from the top.
Cell = tuple[str, bool]
Picture = list[list[Cell]]

_EIGHTHS = " ▁▂▃▄▅▆▇"
# By height: squares with too few bars to look round. The last row's bars are swapped.
_SMALL = {2: ("▗▆▇▆▖", "▝▂▁▂▘"), 3: (" ▄▆▇▆▄ ", "▐█████▌", " ▄▂▁▂▄ ")}


def round_disc(width: int, height: int) -> Picture:
    """A disc of upright bars, with a free column on each side. A cell is twice as tall as wide."""
    if rows := _SMALL.get(height):
        return [
            [(block, row is rows[-1] and block in _EIGHTHS[1:]) for block in row] for row in rows
        ]

    def cell(column: int, row: int) -> Cell:
        x = (2 * column + 1 - width) / (width - 2)
        reach = (width - 2) / 4 * math.sqrt(max(1 - x * x, 0))  # rows above and below the middle
        eighths = int(8 * (reach + 0.5 - abs(row + 0.5 - height / 2)))
        if abs(x) > 1 or eighths <= 0:
            return " ", False
        if eighths >= 8:
            return " ", True  # as a background, which fills the cell in every font
        return (_EIGHTHS[eighths], False) if 2 * row < height else (_EIGHTHS[8 - eighths], True)

    return [[cell(column, row) for column in range(width)] for row in range(height)]


def plain_disc(width: int, height: int, solid: bool) -> Picture:
    """A solid or a hollow disc that needs no colour, with a free column on each side."""
    top, middle, bottom = ("▗▄▖", "▐█▌", "▝▀▘") if solid else ("╭─╮", "│ │", "╰─╯")
    rows = (top, *[middle] * (height - 2), bottom)
    lines = (f" {row[0]}{row[1] * (width - 4)}{row[2]} " for row in rows)
    return [[(character, False) for character in line] for line in lines]
