"""Pictures of discs in character cells, for a square of any size."""

import math

# A cell of a picture: its character, and whether ink and paper change places. Swapping them
# turns a block that grows from the bottom of its cell into one that hangs from the top.
Cell = tuple[str, bool]
Picture = list[list[Cell]]

_EIGHTHS = " ▁▂▃▄▅▆▇"


def round_disc(width: int, height: int, columns: int) -> Picture:
    """A disc `columns` wide, built of upright bars. A cell is twice as tall as it is wide."""
    left, radius = (width - columns) // 2, min(columns / 4, height / 2 - 1 / 16)

    def cell(column: int, row: int) -> Cell:
        x = (2 * (column - left) + 1) / columns - 1
        reach = radius * math.sqrt(max(1 - x * x, 0))  # rows above and below the middle
        eighths = int(8 * (reach + 0.5 - abs(row + 0.5 - height / 2)))
        if abs(x) > 1 or eighths <= 0:
            return " ", False
        if eighths >= 8:
            return " ", True  # as a background, which fills the cell in every font
        return (_EIGHTHS[eighths], False) if 2 * row < height else (_EIGHTHS[8 - eighths], True)

    return [[cell(column, row) for column in range(width)] for row in range(height)]


def plain_disc(width: int, height: int, solid: bool) -> Picture:
    """A solid or a hollow disc that needs no colour, with a free column on each side."""
    top, middle, bottom = ("▟█▙", "███", "▜█▛") if solid else ("╭─╮", "│ │", "╰─╯")
    if solid and height > 2:
        top, bottom = "▗▄▖", "▝▀▘"
    rows = (top, *[middle] * (height - 2), bottom)
    lines = (f" {row[0]}{row[1] * (width - 4)}{row[2]} " for row in rows)
    return [[(character, False) for character in line] for line in lines]
