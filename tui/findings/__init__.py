"""The parts of the Features tab."""
