"""The prisoner's dilemma in the lab: settings, runs, and the comparison of arms."""
