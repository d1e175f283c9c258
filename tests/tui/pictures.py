"""The app's screen as a PNG: `python -m tests.tui.pictures OUT.png TAB 80x24 [KEY]...`."""

import asyncio
import re
import sys
from pathlib import Path

import resvg_py

from evolab.core.store.saves import Saves
from tests.tui.driving import press, running


def save_picture(app, path):
    """Needs the fonts Fira Code and DejaVu."""
    svg = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.S)
    Path(path).write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))


async def _main(path, tab, size, *keys):
    columns, rows = map(int, size.split("x"))
    async with running(Saves(), tab, (columns, rows), notices=True) as pilot:
        for key in keys:
            if seconds := re.fullmatch(r"([\d.]+)s", key):
                await pilot.pause(float(seconds[1]))
            else:
                await press(pilot, key)
        await pilot.pause(0.2)
        save_picture(pilot.app, path)


if __name__ == "__main__":
    asyncio.run(_main(*sys.argv[1:]))
