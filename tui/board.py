"""The Othello board, drawn as large as its room allows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Offset, Size
from textual.message import Message
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget

from evolab.core.othello.board import SQUARE_NAMES
from evolab.core.othello.game import START, Game, Position
from evolab.tui.discs import plain_disc, round_disc

BLACK, WHITE = "#14161a", "#f6f4ec"
FELT = ("#2f8558", "#287a4f")
FRAME, LETTERS = "#1c4532", "#b9d8c4"
LAST, TURNED, CURSOR, HINT = "#d9a62e", "#62994a", "#3d8fd1", "#b45a9b"
SIDE = 3  # columns of frame on each side


class Scale(NamedTuple):
    """A square in cells, and the columns that its disc takes."""

    width: int
    height: int
    disc: int

    @property
    def board(self) -> Size:
        return Size(8 * self.width + 2 * SIDE, 8 * self.height + 2)


SCALES = (Scale(5, 2, 4), Scale(7, 3, 5), Scale(9, 4, 7), Scale(10, 5, 8), Scale(12, 6, 10))


@dataclass(frozen=True)
class Scene:
    """What a board shows. `labels` go on empty squares, and hold up to four characters."""

    position: Position = START
    last: int | None = None
    turned: int = 0  # the discs that the last move turned, as a bitboard
    labels: Mapping[int, str] = field(default_factory=dict)
    hint: int | None = None

    @classmethod
    def of(
        cls, game: Game, labels: Mapping[int, str] | None = None, hint: int | None = None
    ) -> "Scene":
        """The end of `game`. Unless `labels` are given, each legal square shows its name."""
        now = game.position
        if labels is None:
            labels = {square: SQUARE_NAMES[square] for square in now.moves}
        if not game.moves:
            return cls(now, labels=labels, hint=hint)
        before = game.positions[-2]
        turned = before.black & now.white | before.white & now.black
        return cls(now, game.moves[-1], turned, labels, hint)


class Board(Widget):
    """Shows a `Scene` and a cursor, and reports clicks. It knows no rules and takes no keys."""

    ALLOW_SELECT = False

    scene: reactive[Scene] = reactive(Scene())
    cursor: reactive[int | None] = reactive(None)

    class Clicked(Message):
        def __init__(self, square: int) -> None:
            super().__init__()
            self.square = square

    class Hovered(Message):
        def __init__(self, square: int | None) -> None:
            super().__init__()
            self.square = square

    def get_content_width(self, container: Size, viewport: Size) -> int:
        """With `width: auto`, the board leaves two fifths of its container to its neighbour."""
        return board_size(Size(container.width * 3 // 5, container.height)).width

    def offset_of(self, square: int) -> Offset:
        """A cell near the middle of a square."""
        width, height, _ = _fitting(self.size)
        row, column = divmod(square, 8)
        return self._corner() + Offset(
            SIDE + column * width + width // 2, 1 + row * height + height // 2
        )

    def on_click(self, event: events.Click) -> None:
        if (square := self._square_at(event.offset)) is not None:
            self.post_message(self.Clicked(square))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if (square := self._square_at(event.offset)) != self.cursor:
            self.post_message(self.Hovered(square))

    def on_leave(self) -> None:
        self.post_message(self.Hovered(None))

    def render_line(self, y: int) -> Strip:
        scale, (left, top) = _fitting(self.size), self._corner()
        row, line = divmod(y - top - 1, scale.height)
        frame = Style(color=LETTERS, bgcolor=FRAME)
        if y - top in (0, scale.board.height - 1):
            letters = "".join(letter.center(scale.width) for letter in "abcdefgh")
            segments = [Segment(letters.center(scale.board.width), frame)]
        elif 0 <= row < 8:
            number = str(row + 1) if line == (scale.height - 1) // 2 else ""
            rim = Segment(number.center(SIDE), frame)
            squares = (self._square(8 * row + column, scale)[line] for column in range(8))
            segments = [rim, *(segment for square in squares for segment in square), rim]
        else:
            segments = []
        strip = Strip([Segment(" " * left, self.rich_style), *segments])
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def _corner(self) -> Offset:
        spare = self.size - board_size(self.size)
        return Offset(spare.width // 2, spare.height // 2)

    def _square_at(self, offset: Offset) -> int | None:
        scale, (x, y) = _fitting(self.size), offset - self._corner()
        column, row = (x - SIDE) // scale.width, (y - 1) // scale.height
        return 8 * row + column if 0 <= column < 8 and 0 <= row < 8 else None

    def _square(self, square: int, scale: Scale) -> list[list[Segment]]:
        scene, position = self.scene, self.scene.position
        disc = BLACK if position.black >> square & 1 else WHITE * (position.white >> square & 1)
        if square == self.cursor:
            paper = CURSOR
        elif square == scene.hint:
            paper = HINT
        elif square == scene.last:
            paper = LAST
        elif scene.turned >> square & 1:
            paper = TURNED
        else:
            paper = FELT[(square + square // 8) % 2]
        return _drawn(scale, disc, paper, scene.labels.get(square, ""), self.app.no_color)


def board_size(room: Size) -> Size:
    """The largest board that fits in `room`, or else the smallest of all."""
    return _fitting(room).board


def _fitting(room: Size) -> Scale:
    fit = (s for s in SCALES if s.board.width <= room.width and s.board.height <= room.height)
    return max(fit, default=SCALES[0])


# Without colour, marks at a square's sides say what its shade would: top pair, then bottom pair.
_MARKS = {CURSOR: "┏┓┗┛", HINT: "????", LAST: "****"}


@lru_cache(1024)
def _drawn(scale: Scale, disc: str, paper: str, label: str, plain: bool) -> list[list[Segment]]:
    width, height, _ = scale
    if disc:
        cells = plain_disc(width, height, disc == BLACK) if plain else round_disc(*scale)
    else:
        cells = [[(" ", False)] * width for _ in range(height)]
        text = f"{label[:4] or '·' * plain:^{width}}"
        cells[(height - 1) // 2] = [(character, False) for character in text]
    if plain and paper in _MARKS:
        for (row, column), mark in zip(
            ((0, 0), (0, -1), (-1, 0), (-1, -1)), _MARKS[paper], strict=True
        ):
            cells[row][column] = (mark, False)
    ink = disc or (WHITE if label else LETTERS)
    styles = Style(color=ink, bgcolor=paper, bold=not disc), Style(color=paper, bgcolor=ink)
    return [
        list(Segment.simplify(Segment(character, styles[swapped]) for character, swapped in row))
        for row in cells
    ]
