"""Letting documents through unseen, where the evidence shows that to be safe."""
