"""Reads a table that a user has defined, which may hold anything and need not add up."""
