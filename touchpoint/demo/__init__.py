"""A simulated history, made by running invented invoices through the real pipeline."""
