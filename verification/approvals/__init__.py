"""The second approval: a manager, who is not the reviewer, approves before delivery."""
