"""An experiment at one moment, ready to draw."""

from typing import NamedTuple

from evolab.core.display import Plot
from evolab.core.lab.model import Experiment
from evolab.core.lab.saved import Progress


class Snapshot(NamedTuple):
    progress: Progress
    plots: list[Plot]

    def plots_of(self, game: str) -> list[Plot]:
        return [plot for plot in self.plots if plot.name.startswith(f"{game}-")]


def snapshot(experiment: Experiment, progress: Progress, last: Snapshot | None) -> Snapshot:
    """The plots are those of `last` if no run has moved since."""
    from evolab.core.lab.curves import metric_plots

    if last is not None and last.progress.arms == progress.arms:
        return Snapshot(progress, last.plots)
    plots = metric_plots(experiment, progress.runs)
    # In the middle of a paced round only some runs have the newest point, and its mean would jump.
    for line in (line for plot in plots for line in plot.series):
        lengths = {len(run.curve) for run in progress.runs[line.name] if run.outcome is None}
        if len(line.x) > 1 and lengths and max(lengths) - min(lengths) == 1:
            for values in (line.x, line.y, line.low, line.high):
                del values[-1:]
    return Snapshot(progress, plots)
