"""The parts of the Games tab."""
