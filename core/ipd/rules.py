"""The rules of a game, and the scores that follow from what was played."""

from typing import Any, NamedTuple

from evolab.core.jit import inline

MAX_PAYOFF = 1_000_000


class Rules(NamedTuple):
    """The defaults are the paper's."""

    rounds: int = 150
    noise: float | None = None  # the chance that a move comes out reversed; None is the fast path
    reward: float = 3.0  # both cooperate
    sucker: float = 0.0  # to the one who cooperates alone
    temptation: float = 5.0  # to the one who defects alone
    punishment: float = 1.0  # both defect


@inline
def earnings(mine: Any, theirs: Any, both: Any, rounds: int, rules: Rules) -> Any:
    """A player's payoffs over `rounds` rounds, from the three counts of its tally. Takes arrays."""
    return (
        (rounds - mine - theirs + both) * rules.reward
        + (theirs - both) * rules.sucker
        + (mine - both) * rules.temptation
        + both * rules.punishment
    )


@inline
def origin(rules: Rules) -> float:
    """Where shares and ratios of payoffs are measured from: zero, or the lowest payoff below it."""
    return min(0.0, rules.reward, rules.sucker, rules.temptation, rules.punishment)
