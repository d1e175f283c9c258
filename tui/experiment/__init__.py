"""What the IPD and GP tabs share: setting up an experiment, and watching it run."""
