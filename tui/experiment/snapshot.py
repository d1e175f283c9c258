"""An experiment at one moment, ready to draw."""

from typing import NamedTuple

from evolab.core.display import Plot
from evolab.core.lab.model import Experiment, game_named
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


def axis_end(experiment: Experiment, game: str) -> float:
    """Where the x axis of a game's plots will end."""
    arms = [arm for arm in experiment.arms if arm.game == game]
    if arms[1:]:
        return max(game_named(game).games(arm.settings) for arm in arms)
    return float(getattr(arms[0].settings, "generations", 0) or 0)
