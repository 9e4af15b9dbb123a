"""Cutting a file into its documents, and joining them again."""
