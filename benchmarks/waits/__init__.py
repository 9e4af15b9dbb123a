"""The parts of `python -m benchmarks`. Each drives real processes as a user would."""
