from evolab.core.display import Table
from evolab.tui.widgets.tables import TableView, fitted_widths
from tests.tui.driving import HOSTILE, SHOWN, alone, running, screen_text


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
