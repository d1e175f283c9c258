from collections.abc import Sequence

from evolab.tui.widgets.rows import RowList
from tests.tui.driving import HOSTILE, SHOWN, alone, press, running, screen_text, settle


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
