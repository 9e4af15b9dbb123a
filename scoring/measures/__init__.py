"""Every measure, computed from counts. docs/reference/measures.md defines them."""
