"""Taking documents in, and following their batches."""
