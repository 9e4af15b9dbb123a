"""Every measure, computed from counts. docs/measures.md defines them."""
