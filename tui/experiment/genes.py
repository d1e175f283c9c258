"""A bar for each gene: how likely it is to say "defect"."""

from collections.abc import Sequence
from itertools import groupby

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from evolab.tui.widgets.plot import series_look

EIGHTHS = " ▁▂▃▄▅▆▇█"


def gene_meaning(gene: int, genes: int) -> str:
    """`after CC CD DD`: own move, then the opponent's, oldest round first."""
    memory = {6: 1, 20: 2, 70: 3}[genes]
    if (start := gene - 4**memory) >= 0:
        return f"starting memory, {('own', 'opponent')[start % 2]} move {start // 2 + 1}"
    moves = f"{gene:0{2 * memory}b}".replace("0", "C").replace("1", "D")
    return "reply to " + " ".join(moves[place : place + 2] for place in range(0, len(moves), 2))


class Genes(Widget):
    """Under the mouse, the lower border says what a gene is for."""

    ALLOW_SELECT = False
    LEGEND = "high = defect, low = cooperate"

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.values: Sequence[float] = ()
        self._pointer: int | None = None

    def show(self, probabilities: Sequence[float]) -> None:
        self.values = probabilities
        self._explain()
        self.refresh()

    def _genes(self) -> list[int | None]:
        """The gene in each column."""
        count, width = len(self.values), self.size.width
        if count == 0 or width < count:
            return [column * count // width if count else None for column in range(width)]
        starts = [gene * width // count for gene in range(count + 1)]
        bar = max(width // count - (width >= 3 * count), 1)
        if width < 2 * count - 8:
            starts = [gene + (width - count) // 2 for gene in range(count + 1)]
        elif width < 2 * count:
            bar = 2
        genes: list[int | None] = [None] * width
        for gene in range(count):
            for column in range(starts[gene], min(starts[gene] + bar, starts[gene + 1])):
                genes[column] = gene
        return genes

    def on_mouse_move(self, event: events.MouseMove) -> None:
        place = event.get_content_offset(self)
        self._pointer = None if place is None else self._genes()[place.x]
        self._explain()

    def on_leave(self) -> None:
        self._pointer = None
        self._explain()

    def _explain(self) -> None:
        text, gene = self.LEGEND, self._pointer
        if gene is not None and gene < len(self.values):
            meaning = gene_meaning(gene, len(self.values))
            text = f"gene {gene}, {meaning}: defects {self.values[gene]:.0%}"
        if self.border_subtitle != text:
            self.border_subtitle = Content(text)

    def render_line(self, y: int) -> Strip:
        base, height = self.rich_style, self.size.height
        cooperate, defect = (
            Color.parse(series_look(n, self.app.current_theme.dark)[1]) for n in (4, 5)
        )
        track = self.background_colors[1].blend(cooperate, 0.1).rich_color
        segments = []
        for gene, run in groupby(self._genes()):
            width = len(list(run))
            if gene is None:
                segments.append(Segment(" " * width, base))
                continue
            value = self.values[gene]
            level = 1 + round(value * (8 * height - 1)) - 8 * (height - 1 - y)
            colour = cooperate.blend(defect, round(value * 8) / 8).rich_color
            style = base + Style(color=colour, bgcolor=track)
            segments.append(Segment(EIGHTHS[min(max(level, 0), 8)] * width, style))
        return Strip(segments)
