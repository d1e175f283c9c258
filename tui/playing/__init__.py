"""The parts of the Play tab."""
