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
    return Snapshot(progress, metric_plots(experiment, progress.runs))
