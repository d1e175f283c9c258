from evolab.core.display import Plot, Series
from evolab.tui.widgets.plot import PlotView
from tests.tui.driving import HOSTILE, SHOWN, alone, running, screen_text, settle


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
