"""The shared widgets, each alone on the app's screen."""

from collections.abc import Sequence

from textual.screen import Screen

from evolab.core.display import Plot, Series, Table
from evolab.core.errors import InputError
from evolab.tui.widgets.dialogs import Confirm, Pick, Prompt
from evolab.tui.widgets.plot import PlotView
from evolab.tui.widgets.rows import RowList
from evolab.tui.widgets.tables import TableView, fitted_widths
from tests.tui.driving import answer, press, running, screen_text, settle

HOSTILE = "[bold]x\x1b[2J"
SHOWN = r"[bold]x\x1b[2J"


async def alone(pilot, widget):
    await pilot.app.push_screen(Screen())
    await pilot.app.screen.mount(widget)
    await settle(pilot)
    return widget


def test_the_widest_columns_give_way():
    assert fitted_widths([4, 50, 8], 100) == [4, 50, 8]
    assert fitted_widths([4, 50, 8], 32) == [4, 20, 8]
    assert fitted_widths([4, 50, 30], 24) == [4, 10, 10]


async def test_a_table_wider_than_the_screen_loses_no_cell(saves):
    cells = [HOSTILE, *(f"0.{n}00 [1, 2]" for n in range(12))]
    table = Table("Wide", ["Name", *(f"C{n}" for n in range(12))], [cells], "The note.")
    async with running(saves, "curves") as pilot:
        await alone(pilot, TableView(table))
        text = screen_text(pilot.app)
    assert all(cell in text for cell in [SHOWN, *cells[1:], "C11", "The note."])


async def test_a_plot_has_axes_a_legend_and_a_reading_under_the_mouse(saves):
    series = [Series(HOSTILE, [0, 50, 100], [1, 2.25, 3]), Series("b", [0, 100], [3, 1])]
    plot = Plot("p", "Title", "Generation", "Points a round", series, marks=[(25, "+1")])
    async with running(saves, "curves") as pilot:
        view = await alone(pilot, PlotView())
        view.show(plot, ["b", HOSTILE])
        await settle(pilot)
        text = screen_text(pilot.app)
        assert all(part in text for part in ("Title", "↑ Points a round", "Generation →", "+1"))
        assert f"▲ {SHOWN}  ● b" in text  # by their places in the experiment
        await pilot.hover(view, (42, 10))
        assert f"{SHOWN} 2.25  ● b 2" in screen_text(pilot.app)


async def test_a_list_reads_only_a_few_of_a_million_rows(saves):
    read = set()

    class Rows(Sequence):
        def __len__(self):
            return 1_000_000

        def __getitem__(self, index):
            read.add(index)
            return [f"row {index}", HOSTILE]

    async with running(saves, "curves") as pilot:
        rows = await alone(pilot, RowList())
        rows.show(["Name", "Text"], Rows())
        rows.focus()
        await settle(pilot)
        await press(pilot, "end", "up")
        assert f"▸row 999998  {SHOWN}" in screen_text(pilot.app)
        await pilot.click(rows, (5, 1))
        assert rows.cursor == 1_000_000 - 23
    assert len(read) < 400


async def test_only_a_yes_confirms(saves):
    done = []
    async with running(saves, "curves") as pilot:
        for key in ("enter", "escape", "n", "y"):
            await pilot.app.push_screen(Confirm(HOSTILE, lambda key=key: done.append(key)))
            await settle(pilot)
            assert SHOWN in screen_text(pilot.app)
            await press(pilot, key)
            assert pilot.app.screen is pilot.app.main
    assert done == ["y"]


async def test_a_refused_answer_is_asked_again_with_the_reason(saves):
    def accept(text):
        if text != "good":
            raise InputError(f"'{text}' will not do.")

    async with running(saves, "curves") as pilot:
        await pilot.app.push_screen(Prompt("Name", accept))
        await answer(pilot, "[b]ad")
        assert "'[b]ad' will not do." in screen_text(pilot.app)
        await answer(pilot, " good ")
        assert pilot.app.screen is pilot.app.main


async def test_typing_narrows_a_pick_and_an_exact_name_comes_first(saves):
    picked = []
    async with running(saves, "curves") as pilot:
        await pilot.app.push_screen(Pick("Which", ["bigger", "small", "big"], picked.append))
        await press(pilot, "z", "enter")
        assert "Nothing matches." in screen_text(pilot.app)
        await answer(pilot, "BIG")
    assert picked == ["big"]
