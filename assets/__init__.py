"""What evolab ships: EDGAR's weights, experiments, terminal sets and champions."""

from pathlib import Path

ASSETS = Path(__file__).parent
