"""Choosing among a field's candidates, and saying how sure the choice is."""
