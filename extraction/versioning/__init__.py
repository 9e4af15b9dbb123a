"""Trained versions of a model: sampling, training, testing, comparing and publishing."""
