"""The parts of the optimizer lab's page."""
