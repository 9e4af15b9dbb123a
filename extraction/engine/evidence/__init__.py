"""What speaks for a candidate: its labels, its place, the sums and the sender's past."""
