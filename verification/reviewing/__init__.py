"""One person's review: the queue, the claim, the draft and its approval."""
