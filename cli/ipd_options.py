"""The rules of the prisoner's dilemma, as options that its three commands share."""

from dataclasses import asdict, dataclass
from typing import Annotated

from cyclopts import Parameter

from evolab.core.ipd.rules import Rules
from evolab.core.lab.ipd.settings import GameSettings
from evolab.core.settings import read_settings

_PAPER = GameSettings()

GamesOption = Annotated[
    int | None, Parameter(help="Games for each pair when there is noise. Default: 1,000.")
]


@Parameter(name="*", group="Rules")
@dataclass(frozen=True)
class RuleOptions:
    rounds: int = _PAPER.rounds
    """Rounds in a game."""
    noise: float = _PAPER.noise
    """The chance that a move comes out reversed."""
    reward: float = _PAPER.reward
    """The payoff when both cooperate."""
    sucker: float = _PAPER.sucker
    """The payoff for cooperating alone."""
    temptation: float = _PAPER.temptation
    """The payoff for defecting alone."""
    punishment: float = _PAPER.punishment
    """The payoff when both defect."""

    def checked(self) -> Rules:
        return read_settings(GameSettings, asdict(self)).rules


PAPER_RULES = RuleOptions()
